"""The one list of analyses, in the order of a report's sections."""

import ast
import re
from functools import cache
from pathlib import Path

from causalcog.analyses.declaration import Analysis
from causalcog.files import PACKAGE

ANALYSES = {
    "ratings": [
        "ratings.analyses.theories",
        "analyses.effects",
        "ratings.analyses.predictions",
        "ratings.analyses.surfaces",
        "ratings.analyses.correlations",
        "ratings.analyses.fit_checks",
        "audit.claims",
    ],
    "learning": [
        "learning.analyses.replay",
        "learning.analyses.accuracy",
        "analyses.effects",
        "learning.analyses.contrasts",
        "learning.analyses.learners",
        "learning.analyses.information",
        "learning.analyses.evidence",
        "learning.analyses.switches",
        "learning.analyses.named_edge",
        "learning.analyses.third_node",
        "learning.analyses.asymptotes",
        "learning.analyses.curves",
        "audit.nam2023",
        "audit.claims",
    ],
}


def source_of(module: str) -> Path:
    return PACKAGE.joinpath(*module.split(".")).with_suffix(".py")


@cache
def declared(module: str) -> Analysis:
    """A module's declaration, read from its text."""
    text = source_of(module).read_text(encoding="utf-8")
    call = re.search(r"^ANALYSIS = (Analysis\((.*\)$|(?s:.*?)^\)))", text, re.MULTILINE)
    assert call, f"{module} has no ANALYSIS"
    keywords = ast.parse(call[1], mode="eval").body.keywords  # type: ignore[attr-defined]
    return Analysis(**{one.arg: ast.literal_eval(one.value) for one in keywords})
