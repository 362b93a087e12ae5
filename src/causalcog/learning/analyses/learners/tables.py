"""Sums up the fits that earlier jobs made of each learner to each person."""

import pandas as pd

from causalcog.analyses.inputs import Inputs, Results
from causalcog.learning.learners.comparison import LearnerComparison, with_own_learners
from causalcog.learning.learners.summary import learner_tables

REQUIRES = ("replay",)


def why_not(inputs: Inputs) -> str | None:
    """Return the reason to leave this analysis out if nothing was fitted, or else None."""
    return None if len(inputs.parts) else "No learner that was asked for applies to this design."


def analyse(inputs: Inputs) -> Results:
    """Return the summaries of the fits, and a table of the learners left out with the reasons."""
    learners = with_own_learners(inputs.settings["learners"])
    comparison = LearnerComparison.of(inputs["clean"], learners, inputs.settings["fit_learners"])
    rows = [(*learner, why) for learner, why in comparison.left_out.items()]
    left_out = pd.DataFrame(rows, columns=["task", "model", "reason"], dtype=str)
    return learner_tables(inputs.parts, inputs["clean"]) | {"learners_left_out": left_out}
