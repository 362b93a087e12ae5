"""Computes the expected information gain of people's tests, and counts their kinds."""

from causalcog.analyses.inputs import Inputs, Results
from causalcog.learning.measures.interventions import chose_tests, information_gain
from causalcog.learning.measures.shares import Bootstrap
from causalcog.learning.trials import has_unknown_parameters, node_counts

REQUIRES = ("replay",)
TESTS = ["chosen", "best", "random"]


def why_not(inputs: Inputs) -> str | None:
    """Return why the gains cannot be computed for this study, or None if they can."""
    tested = inputs["clean"][chose_tests(inputs["clean"])]
    if tested.empty:
        return "No one intervened and saw the outcome."
    if has_unknown_parameters(tested[node_counts(tested) > 4]):
        return "With five nodes, it is affordable only for known parameters."
    return None


def analyse(inputs: Inputs) -> Results:
    """Return the gains on every trial, their means by trial number, and the kinds of test."""
    gains = information_gain(inputs["clean"])
    rows = gains.melt(["participant", "condition", "nodes", "trial"], TESTS, "test", "hit")
    by_trial = Bootstrap.of(inputs).shares(rows, ["nodes", "trial", "test"]).table()
    kinds = gains.groupby("nodes")["kind"].value_counts().rename("n").reset_index()
    kinds["share"] = kinds["n"] / kinds.groupby("nodes")["n"].transform("sum")
    return {
        "information": gains,
        "test_kinds": kinds,
        "information_by_trial": by_trial.rename(columns={"share": "bits"}),
    }
