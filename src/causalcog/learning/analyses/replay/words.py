"""Describes the ideal learner for the report's methods."""

from causalcog.analyses.inputs import Inputs

TITLE = "The ideal learner"
TABLES: dict[str, str] = {}


def methods(inputs: Inputs) -> str:
    """Return the sentence on how the ideal learner was replayed."""
    return (
        "An exact Bayesian learner, with a uniform prior over the possible devices, was replayed "
        "through each participant's own trials."
    )
