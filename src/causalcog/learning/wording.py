"""Names the conditions of a learning study within a sentence."""

from causalcog.learning.measures.shares import POOLED
from causalcog.presentation.labels import level
from causalcog.study.columns import ONE_CONDITION

MAX_LISTED = 4  # conditions in a sentence


def in_condition(condition: str) -> str:
    """Return " in <condition>" for a sentence, or "" if it is the only one or all are pooled."""
    return "" if condition in (ONE_CONDITION, POOLED) else f" in {level(condition)}"
