"""Defines the four templates of an explanation, and gives each explanation a number."""

import numpy as np

MAX_NODES = 4  # five have some 40 million events
UNSEEN = -1  # in place of evidence that was not shown

# By whether the two nodes are active, and whether the explanation is positive.
TEMPLATES = {
    (True, True): "{y} activated because {x} activated",
    (True, False): "{y} activated, but not because {x} activated",
    (False, True): "{y} would have activated if {x} had activated",
    (False, False): "{y} would not have activated, even if {x} had activated",
}


def sentence(x: str, y: str, active: bool, positive: bool) -> str:
    """Return the words of an explanation of node `y` by node `x`.

    >>> sentence("A", "B", active=True, positive=False)
    'B activated, but not because A activated'
    """
    return TEMPLATES[bool(active), bool(positive)].format(x=x, y=y)


def encode(
    nodes: int, x: np.ndarray | int, y: np.ndarray | int, active: np.ndarray, positive: np.ndarray
) -> np.ndarray:
    """Return the number of each explanation of node `y` by node `x`, with nodes counted from 0."""
    return ((x * nodes + y) * 2 + active) * 2 + positive


def none_true(nodes: int) -> int:
    """Return the number that means no explanation is true, as no two nodes are in one state."""
    return 4 * nodes**2
