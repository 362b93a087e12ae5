"""The four explanation templates, and one number for each explanation."""

import numpy as np

MAX_NODES = 4  # five have some 40 million events
UNSEEN = -1

# By whether the two nodes are active, and whether the explanation is positive.
TEMPLATES = {
    (True, True): "{y} activated because {x} activated",
    (True, False): "{y} activated, but not because {x} activated",
    (False, True): "{y} would have activated if {x} had activated",
    (False, False): "{y} would not have activated, even if {x} had activated",
}


def sentence(x: str, y: str, active: bool, positive: bool) -> str:
    """
    >>> sentence("A", "B", active=True, positive=False)
    'B activated, but not because A activated'
    """
    return TEMPLATES[bool(active), bool(positive)].format(x=x, y=y)


def encode(
    nodes: int, x: np.ndarray | int, y: np.ndarray | int, active: np.ndarray, positive: np.ndarray
) -> np.ndarray:
    return ((x * nodes + y) * 2 + active) * 2 + positive


def none_true(nodes: int) -> int:
    """The outcome when no two nodes are in the same state, so that there is nothing to say."""
    return 4 * nodes**2
