"""Describes what a set lets people choose among: candidate graphs, and tests.

A test is an intervention: it forces some nodes on and some off, or none at all.
"""

import re
from functools import cache

import numpy as np

from causalcog.learning.devices.graphs import devices, from_bits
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
    """Return every way of forcing nodes on or off. Elsewhere, a test is a position in this list."""
    return [(on, off) for on in range(2**nodes) for off in range(2**nodes) if not on & off]


@cache
def allowed_tests(words: str, nodes: int) -> np.ndarray | None:
    """Return whether `words` allows each of `all_tests`.

    `words` is one of `KINDS_OF_TEST` or a list of tests. If it is neither, the result is None.

    >>> [all_tests(2)[n] for n in np.flatnonzero(allowed_tests("none, A, B-A", 2))]
    [(0, 0), (1, 0), (2, 1)]
    """
    if kind := KINDS_OF_TEST.get(words.casefold() or "any"):
        return np.array([kind(on.bit_count(), off.bit_count()) for on, off in all_tests(nodes)])
    listed = []
    for one in re.split("[,;]", words.upper().replace(" ", "").replace("NONE", "")):
        if not (found := re.fullmatch(f"([{NODES}]*)-?([{NODES}]*)", one)):
            return None
        listed.append(tuple(from_bits(np.isin(list(NODES), list(part))) for part in found.groups()))
    return np.array([test in listed for test in all_tests(nodes)])


@cache
def candidate_flags(names: str, nodes: int) -> np.ndarray:
    """Return whether each device is among those named. With no names, all are candidates."""
    space = devices(nodes)
    if not names:
        return np.ones(len(space), dtype=bool)
    listed = [space.named(name) for name in names.split(BETWEEN_CANDIDATES)]
    return np.isin(np.arange(len(space)), listed)


def kind_of_test(test: Test) -> str:
    """Say in words how many nodes a test forces on and off.

    >>> kind_of_test((0, 0)), kind_of_test((1, 6))
    ('watching only', 'one on and two off')
    """
    words = ("one", "two", "three", "four", "five")
    parts = [
        f"{words[bits.bit_count() - 1]} {state}" for bits, state in zip(test, ("on", "off")) if bits
    ]
    return " and ".join(parts) or "watching only"


def name_of_test(test: Test) -> str:
    """Return a test's name, as a study file would list it.

    >>> name_of_test((0, 0)), name_of_test((1, 6))
    ('none', 'A-BC')
    """
    on, off = ("".join(node for n, node in enumerate(NODES) if bits >> n & 1) for bits in test)
    return f"{on}-{off}" if off else on or "none"
