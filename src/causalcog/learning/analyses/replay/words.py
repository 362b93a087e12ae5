"""Words the section "The ideal learner" from its tables."""

from causalcog.analyses.inputs import Inputs

TITLE = "The ideal learner"
TABLES: dict[str, str] = {}


def methods(inputs: Inputs) -> str:
    return (
        "An exact Bayesian learner, with a uniform prior over the possible devices, was replayed "
        "through each participant's own trials."
    )
