"""The ideal learner's beliefs after every trial."""

from causalcog.analyses.declaration import Analysis
from causalcog.analyses.given import Given, Results
from causalcog.learning.learners.ideal import replay

ANALYSIS = Analysis(
    title="The ideal learner",
    job="replay",
    requires=("replay",),
    needs=("clean",),
    tables={"replay": ""},
)


def analyse(given: Given) -> Results:
    return {"replay": replay(given["clean"])}


def methods(given: Given) -> str:
    return (
        "An exact Bayesian learner, with a uniform prior over the possible devices, was replayed "
        "through each participant's own trials."
    )
