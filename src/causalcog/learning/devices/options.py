"""What a set lets people choose among: candidate graphs, and tests."""

import re
from functools import cache

import numpy as np

from causalcog.learning.devices.graphs import devices
from causalcog.study.columns import NODES

type Test = tuple[int, int]  # the nodes forced on and forced off, as bits

BETWEEN_CANDIDATES = " | "
KINDS_OF_TEST = {
    "any": lambda on, off: True,
    "one on": lambda on, off: on == 1 and not off,
    "at most one on": lambda on, off: on <= 1 and not off,
    "none off": lambda on, off: not off,
}


@cache
def all_tests(nodes: int) -> list[Test]:
    return [(on, off) for on in range(2**nodes) for off in range(2**nodes) if not on & off]


@cache
def allowed_tests(words: str, nodes: int) -> np.ndarray | None:
    """A flag for each of `all_tests`, from a kind of test or a list. None if it is neither.

    >>> [all_tests(2)[n] for n in np.flatnonzero(allowed_tests("none, A, B-A", 2))]
    [(0, 0), (1, 0), (2, 1)]
    """
    if kind := KINDS_OF_TEST.get(words.casefold() or "any"):
        return np.array([kind(on.bit_count(), off.bit_count()) for on, off in all_tests(nodes)])
    listed = []
    for one in re.split("[,;]", words.upper().replace(" ", "").replace("NONE", "")):
        if not (found := re.fullmatch(f"([{NODES}]*)-?([{NODES}]*)", one)):
            return None
        listed.append(
            tuple(sum(1 << NODES.index(node) for node in set(part)) for part in found.groups())
        )
    return np.array([test in listed for test in all_tests(nodes)])


@cache
def candidate_flags(names: str, nodes: int) -> np.ndarray:
    """A flag for each device. With no names, all are candidates."""
    space = devices(nodes)
    if not names:
        return np.ones(len(space), dtype=bool)
    flags = np.zeros(len(space), dtype=bool)
    flags[[space.named(name) for name in names.split(BETWEEN_CANDIDATES)]] = True
    return flags


def kind_of_test(test: Test) -> str:
    """
    >>> kind_of_test((0, 0)), kind_of_test((1, 6))
    ('watching only', 'one on and two off')
    """
    words = ("one", "two", "three", "four", "five")
    parts = [
        f"{words[bits.bit_count() - 1]} {state}" for bits, state in zip(test, ("on", "off")) if bits
    ]
    return " and ".join(parts) or "watching only"


def name_of_test(test: Test) -> str:
    """As a study lists it.

    >>> name_of_test((0, 0)), name_of_test((1, 6))
    ('none', 'A-BC')
    """
    on, off = ("".join(node for n, node in enumerate(NODES) if bits >> n & 1) for bits in test)
    return f"{on}-{off}" if off else on or "none"
