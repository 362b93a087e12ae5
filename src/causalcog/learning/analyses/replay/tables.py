"""Computes the table of the ideal learner's beliefs, which the other analyses read."""

from causalcog.analyses.inputs import Inputs, Results
from causalcog.learning.learners.ideal import replay

REQUIRES = ("replay",)


def analyse(inputs: Inputs) -> Results:
    """Return the table `replay`, with a row for each trial, pair and kind of evidence."""
    return {"replay": replay(inputs["clean"])}
