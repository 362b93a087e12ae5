"""Fits each theory, and scores it on participants who were held out."""

from causalcog.analyses.inputs import Inputs, Results
from causalcog.ratings.fitting.comparison import FOLDS, ComparisonSettings
from causalcog.ratings.fitting.tables import theory_tables

REQUIRES = ("theories",)


def why_not(inputs: Inputs) -> str | None:
    """Return why the study allows no comparison of theories, or None if it allows one."""
    trials, design = inputs["clean"], inputs.design
    if trials["participant"].nunique() < FOLDS:
        return f"Cross-validation needs {FOLDS} participants."
    scenarios = trials[[*design.scenario, *design.predictions]].drop_duplicates()
    if "choice" not in trials and len(scenarios) < 2:
        return "All trials are of one scenario, so theories cannot differ."
    return None


def analyse(inputs: Inputs) -> Results:
    """Return the tables of `theory_tables` for the study's trials."""
    return theory_tables(
        inputs["clean"], inputs.design, ComparisonSettings.of(inputs.settings), inputs.rng()
    )
