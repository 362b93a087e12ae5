"""The one list of analyses, in the order of a report's sections.

Each is a folder. Its `tables.py` computes, its `words.py` writes its section of the report, and its
`figures.py`, if it has one, draws.
"""

from causalcog.files import source_of

ANALYSES = {
    "ratings": [
        "analyses.questions",
        "ratings.analyses.theories",
        "ratings.analyses.theory_effects",
        "analyses.effects",
        "ratings.analyses.predictions",
        "ratings.analyses.surfaces",
        "ratings.analyses.correlations",
        "ratings.analyses.fit_checks",
        "audit.claims",
    ],
    "learning": [
        "analyses.questions",
        "learning.analyses.replay",
        "learning.analyses.accuracy",
        "analyses.effects",
        "learning.analyses.learners",
        "learning.analyses.information",
        "learning.analyses.evidence",
        "learning.analyses.switches",
        "learning.analyses.named_edge",
        "learning.analyses.third_node",
        "learning.analyses.asymptotes",
        "learning.analyses.curves",
        "audit.claims",
    ],
    "collection": [  # those that it runs on each of its studies
        "analyses.questions",
        "ratings.analyses.theories",
        "ratings.analyses.theory_effects",
        "analyses.effects",
    ],
}


def modules_for(kind: str, part: str) -> list[str]:
    """Name the `words` or the `figures` modules for one kind of study, without importing them."""
    names = (f"causalcog.{analysis}.{part}" for analysis in ANALYSES[kind])
    return [name for name in names if source_of(name).is_file()]
