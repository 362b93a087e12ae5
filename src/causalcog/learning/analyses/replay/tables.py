"""Computes the tables of the section "The ideal learner"."""

from causalcog.analyses.inputs import Inputs, Results
from causalcog.learning.learners.ideal import replay

REQUIRES = ("replay",)


def analyse(inputs: Inputs) -> Results:
    return {"replay": replay(inputs["clean"])}
