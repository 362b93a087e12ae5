"""Computes the tables of the section "What people's tests could teach"."""

from causalcog.analyses.inputs import Inputs, Results
from causalcog.learning.measures.interventions import chose_tests, information_gain
from causalcog.learning.measures.shares import Bootstrap
from causalcog.learning.trials import node_counts
from causalcog.study.columns import PARAMETERS

REQUIRES = ("replay",)
TESTS = ["chosen", "best", "random"]


def why_not(inputs: Inputs) -> str | None:
    tested = inputs["clean"][chose_tests(inputs["clean"])]
    if tested.empty:
        return "No one intervened and saw the outcome."
    if (
        tested.loc[node_counts(tested) > 4, list(PARAMETERS)]
        .astype(str)
        .eq("unknown")
        .any(axis=None)
    ):
        return "With five nodes, it is affordable only for known parameters."
    return None


def analyse(inputs: Inputs) -> Results:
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
