"""Describes the ideal learner, and what it assumes of parameters that people were not told."""

from causalcog.analyses.inputs import Inputs
from causalcog.grammar import listed
from causalcog.presentation.findings import Findings
from causalcog.study.columns import PARAMETERS

TITLE = "The ideal learner"
TABLES: dict[str, str] = {}
MEANINGS = {
    "p_root": "how often a node without causes activates",
    "p_nonroot": "how often any other activates by itself",
    "p_edge": "how strong edges are",
}


def findings(inputs: Inputs) -> Findings:
    """Yield what was assumed of any unknown parameters."""
    trials = inputs["clean"]
    if unknown := [name for name in PARAMETERS if trials[name].astype(str).eq("unknown").any()]:
        one_rate = " The two rates are taken to be one." * (set(PARAMETERS[:2]) <= set(unknown))
        yield (
            f"People were not told {listed((MEANINGS[name] for name in unknown), 'or')}. The ideal "
            "learner takes every value from 0 to 1 as equally likely at the start of each set, and "
            f"learns within the set.{one_rate}"
        )


def methods(inputs: Inputs) -> str:
    """Return the sentences on how the ideal learner was replayed."""
    replayed = (
        "An exact Bayesian learner, with a uniform prior over the possible devices, was replayed "
        "through each participant's own trials."
    )
    unknown = " Unknown parameters had uniform priors, and were integrated out within each set."
    return replayed + unknown * any(findings(inputs))
