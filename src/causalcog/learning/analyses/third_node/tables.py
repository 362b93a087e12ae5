"""Computes the shares of each response for the edges between a third node and X or Y."""

import pandas as pd

from causalcog.analyses.inputs import Inputs, Results
from causalcog.learning.measures.denials import after_denials, answers, leaving
from causalcog.learning.measures.responses import NO_EDGE, edges_of
from causalcog.learning.measures.shares import Bootstrap

REQUIRES = ("replay",)


def why_not(inputs: Inputs) -> str | None:
    """Return the reason to leave this analysis out if no such edge was answered, or else None."""
    rows = after_denials(inputs.shared(edges_of))
    if not (rows["has_y"] & ~rows["has_x"]).any():
        return "No negative explanation was shown for a device with a third node."
    return None


def analyse(inputs: Inputs) -> Results:
    """Return the tables on the third node for a study's edge responses."""
    return third_node_tables(inputs.shared(edges_of), Bootstrap.of(inputs))


def third_node_tables(edges: pd.DataFrame, bootstrap: Bootstrap) -> Results:
    """Return the share of each response, and that of each edge from Z minus its reverse."""
    rows, parts = after_denials(edges), []
    for node, other in ("xy", "yx"):
        with_z = rows[rows[f"has_{node}"] & ~rows[f"has_{other}"]]
        leaves = leaving(with_z[f"{node}_first"])
        states = {f"{node}_to_z": leaves, f"z_to_{node}": 1 - leaves, f"{node}_z_none": NO_EDGE}
        parts.append(answers(with_z, states))
    shares = bootstrap.shares(pd.concat(parts, ignore_index=True), ["source", "answer"])
    differences = [shares.differences("answer", [f"z_to_{node}", f"{node}_to_z"]) for node in "xy"]
    return {"third_node": shares.table(), "third_node_differences": pd.concat(differences)}
