"""Computes the shares of each response for the edge that a negative explanation names."""

import pandas as pd

from causalcog.analyses.inputs import Inputs, Results
from causalcog.learning.measures.denials import TEMPLATES, after_denials, answers, leaving
from causalcog.learning.measures.responses import NO_EDGE, edges_of
from causalcog.learning.measures.shares import Bootstrap

REQUIRES = ("replay",)


def why_not(inputs: Inputs) -> str | None:
    """Return the reason to leave this analysis out if no such edge was answered, or else None."""
    rows = after_denials(inputs.shared(edges_of))
    return None if (rows["has_x"] & rows["has_y"]).any() else "No negative explanation was shown."


def analyse(inputs: Inputs) -> Results:
    """Return the tables on the named edge for a study's edge responses."""
    return named_edge_tables(inputs.shared(edges_of), Bootstrap.of(inputs))


def named_edge_tables(edges: pd.DataFrame, bootstrap: Bootstrap) -> Results:
    """Return the shares that drew X to Y, Y to X or neither, and factual minus counterfactual."""
    rows = after_denials(edges).query("has_x and has_y")
    states = {
        "forward": leaving(rows["x_first"]),
        "reverse": leaving(rows["y_first"]),
        "none": NO_EDGE,
    }
    shares = bootstrap.shares(answers(rows, states), ["source", "answer", "template", "condition"])
    return {
        "named_edge": shares.table(),
        "named_edge_differences": shares.differences("template", TEMPLATES),
    }
