"""What people and the model make of a negative explanation: "Y, but not because of X"."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from causalcog.learning.learners.ideal import BELIEFS
from causalcog.learning.responses import NO_EDGE, belief_in
from causalcog.learning.shares import Bootstrap, Shares, people_and_model

TEMPLATES = ["factual", "counterfactual"]
REDRAW_Z = 2.576  # one sampled response an edge lands this near its expectation 99% of the time


def _after_negative(edges: pd.DataFrame) -> pd.DataFrame:
    """Responses on those trials, with whether X and Y are each in the pair, and first in it."""
    rows = edges[edges["explanation_positive"] == 0]
    first, second = rows["pair"].str[0], rows["pair"].str[1]
    x, y = rows["explanation_x"], rows["explanation_y"]
    return rows.assign(
        template=np.where(rows["explanation_active"] == 1, *TEMPLATES),
        has_x=(first == x) | (second == x),
        has_y=(first == y) | (second == y),
        x_first=first == x,
        y_first=first == y,
    )


def _answers(rows: pd.DataFrame, states: Mapping[str, Any]) -> pd.DataFrame:
    """For each named answer, whether the person gave it and how likely the model was to."""
    beliefs, parts = rows[BELIEFS].to_numpy(), []
    for answer, state in states.items():
        state = np.broadcast_to(state, len(rows))
        given = (rows["response"] == state).astype(float)
        parts.append(rows.assign(answer=answer, people=given, model=belief_in(beliefs, state)))
    return people_and_model(pd.concat(parts, ignore_index=True), ["answer", "template", "previous"])


def _from(is_first: pd.Series) -> np.ndarray:
    """The state of an edge that leaves a node: forward if the node is first in its pair."""
    return np.where(is_first, 0, 1)


def _with_redraws(shares: Shares, rows: pd.DataFrame, by: list[str]) -> pd.DataFrame:
    """Add the range in which one random sample of the model's responses would put each share."""
    table = shares.table()
    variance = (rows["hit"] * (1 - rows["hit"])).groupby([rows[name] for name in by]).sum()
    reach = (REDRAW_Z * np.sqrt(variance.to_numpy()) / table["n"]).where(table["source"] == "model")
    return table.assign(redraw_low=table["share"] - reach, redraw_high=table["share"] + reach)


def named_edge_tables(edges: pd.DataFrame, bootstrap: Bootstrap) -> dict[str, pd.DataFrame]:
    rows = _after_negative(edges)
    rows = rows[rows["has_x"] & rows["has_y"]]
    if rows.empty:
        return {}
    states = {"forward": _from(rows["x_first"]), "reverse": _from(rows["y_first"]), "none": NO_EDGE}
    # The edge's previous response, told from X to Y as the answers are.
    flip = ~rows["x_first"] & rows["previous"].isin([0, 1])
    rows = _answers(rows.assign(previous=rows["previous"].mask(flip, 1 - rows["previous"])), states)

    by = ["source", "answer", "template", "condition"]
    shares = bootstrap.shares(rows, by, within="previous")
    return {
        "named_edge": _with_redraws(shares, rows, by),
        "named_edge_differences": shares.differences("template", TEMPLATES),
    }


def third_node_tables(edges: pd.DataFrame, bootstrap: Bootstrap) -> dict[str, pd.DataFrame]:
    """Edges between a named node and each other node Z, with conditions pooled."""
    rows, parts = _after_negative(edges), []
    for node, other in ("xy", "yx"):
        with_z = rows[rows[f"has_{node}"] & ~rows[f"has_{other}"]]
        leaves = _from(with_z[f"{node}_first"])
        states = {f"{node}_to_z": leaves, f"z_to_{node}": 1 - leaves, f"{node}_z_none": NO_EDGE}
        parts.append(_answers(with_z, states))
    rows, by = pd.concat(parts, ignore_index=True), ["source", "answer"]
    if rows.empty:
        return {}
    shares = bootstrap.shares(rows, by)
    differences = [shares.differences("answer", [f"z_to_{node}", f"{node}_to_z"]) for node in "xy"]
    return {
        "third_node": _with_redraws(shares, rows, by),
        "third_node_differences": pd.concat(differences),
    }
