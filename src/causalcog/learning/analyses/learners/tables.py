"""Computes the tables of the section "Which learner describes each person"."""

import pandas as pd

from causalcog.analyses.inputs import Inputs, Results
from causalcog.learning.learners.comparison import LearnerComparison, with_own_learners
from causalcog.learning.learners.summary import learner_tables

REQUIRES = ("replay",)


def why_not(inputs: Inputs) -> str | None:
    return None if len(inputs.parts) else "No learner that was asked for applies to this design."


def analyse(inputs: Inputs) -> Results:
    learners, asked = (
        with_own_learners(inputs.settings["learners"]),
        inputs.settings["fit_learners"],
    )
    reasons = LearnerComparison.of(inputs["clean"], learners, asked).left_out
    rows = [(*learner, why) for learner, why in reasons.items()]
    left_out = pd.DataFrame(rows, columns=["task", "model", "reason"], dtype=str)
    return learner_tables(inputs.parts, inputs["clean"]) | {"learners_left_out": left_out}
