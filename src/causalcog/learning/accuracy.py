"""How often people, and the ideal learner in expectation, get an edge right."""

import numpy as np
import pandas as pd

from causalcog.learning.shares import POOLED, Bootstrap, people_and_model

ALL_DEVICES = "all"


def accuracy_tables(edges: pd.DataFrame, bootstrap: Bootstrap) -> dict[str, pd.DataFrame]:
    rows = people_and_model(edges, ["device", "trial", "nodes", "last"])

    def by(rows: pd.DataFrame, *columns: str) -> pd.DataFrame:
        return bootstrap.shares(rows, ["source", *columns]).table()

    overall = by(rows, "condition").assign(device=ALL_DEVICES)
    by_device = by(rows, "condition", "device")
    tables = {
        "accuracy": pd.concat([overall, by_device])[by_device.columns],
        "accuracy_by_trial": by(rows, "condition", "trial"),
    }
    if len(last := rows[rows["last"]]):
        final = [by(last, "condition", "nodes"), by(last, "nodes").assign(condition=POOLED)]
        tables["final_accuracy"] = pd.concat(final)
    people = edges.groupby(["condition", "device", "participant"])["people"].mean()
    return tables | {"accuracy_by_participant": people.rename("share").reset_index()}


def switch_tables(
    edges: pd.DataFrame, bootstrap: Bootstrap, conditions: list[str]
) -> dict[str, pd.DataFrame]:
    """Changes to and from the correct edge: among all responses, and among those that could."""
    edges = edges[edges["previous"] >= 0]
    was_right, is_right = edges["previous"] == edges["truth"], edges["people"] == 1
    switches = {
        "correct_to_incorrect": (was_right, was_right & ~is_right),
        "incorrect_to_correct": (~was_right, ~was_right & is_right),
    }
    parts = []
    for switch, (could, did) in switches.items():
        rows = edges[["participant", "condition"]].assign(switch=switch, hit=np.asarray(did, float))
        parts += [rows.assign(among="all"), rows[could].assign(among="could_switch")]
    shares = bootstrap.shares(pd.concat(parts, ignore_index=True), ["switch", "among", "condition"])
    return {
        "switches": shares.table(),
        "switch_differences": shares.differences("condition", conditions),
    }
