"""Computes the accuracy of people, the ideal learner and chance, by condition, device and trial."""

import pandas as pd

from causalcog.analyses.inputs import Inputs, Results
from causalcog.learning.measures.responses import edges_of
from causalcog.learning.measures.shares import ALL_DEVICES, POOLED, Bootstrap, by_source

SOURCES = {
    "people": "People",
    "model": "Ideal learner, sampling",
    "best_guess": "Ideal learner's best guess",
}


def analyse(inputs: Inputs) -> Results:
    """Return the tables of accuracy for a study's edge responses."""
    edges, bootstrap = inputs.shared(edges_of), Bootstrap.of(inputs)
    tables = accuracy_tables(edges, bootstrap)
    rows = by_source(edges, ["device", "trial"], ["people", "model", "chance"])
    shares = bootstrap.shares(rows, ["source", "condition", "device", "trial"])
    return tables | {"accuracy_by_device_and_trial": shares.table()}


def accuracy_tables(edges: pd.DataFrame, bootstrap: Bootstrap) -> dict[str, pd.DataFrame]:
    """Return the shares of edges, and of whole graphs, that each source got right."""
    rows = by_source(edges, ["device", "trial", "nodes", "last"], [*SOURCES, "chance"])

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
    whole = edges[edges["last"] & (edges["pair"] == "AB")].dropna(subset="people_graph")
    if len(whole):
        whole = whole.assign(
            **{source: whole[f"{source}_graph"] for source in (*SOURCES, "chance")}
        )
        graphs = by_source(whole, [], [*SOURCES, "chance"])
        tables["graph_accuracy"] = pd.concat(
            [by(graphs, "condition"), by(graphs).assign(condition=POOLED)]
        )
    people = edges.groupby(["condition", "device", "participant"])["people"].mean()
    return tables | {"accuracy_by_participant": people.rename("share").reset_index()}
