"""Lists every directed acyclic graph on a few nodes, and their types up to isomorphism.

Such a graph is called a device. Each pair of its nodes is in one of the three `STATES`.
"""

from dataclasses import dataclass
from functools import cache, cached_property
from itertools import combinations, permutations, product

import numpy as np
from numpy.typing import ArrayLike

from causalcog.study.columns import NODES

STATES = ("forward", "backward", "none")
DEVICE_COUNTS = (1, 1, 3, 25, 543, 29_281)  # by the number of nodes
# Nam et al.'s names, by the edges of each type's representative. Other types go by their edges.
TYPE_NAMES = {
    (3, "unconnected"): "separate",
    (3, "A>B"): "pair",
    (3, "A>B B>C"): "chain",
    (3, "A>B A>C"): "common_cause",
    (3, "A>C B>C"): "common_effect",
    (3, "A>B A>C B>C"): "skip",
}


def type_drawing(name: str) -> tuple[int, list[tuple[int, int]]]:
    """Return the number of nodes, and the edges as (from, to), that a type's name stands for.

    >>> type_drawing("chain"), type_drawing("2 nodes: unconnected")
    ((3, [(0, 1), (1, 2)]), (2, []))
    """
    named = {own: f"{nodes} nodes: {edges}" for (nodes, edges), own in TYPE_NAMES.items()}
    nodes, _, *edges = named.get(name, name).split()
    return int(nodes), [(NODES.index(e[0]), NODES.index(e[2])) for e in edges if ">" in e]


def reachable(edges: np.ndarray) -> np.ndarray:
    """Return whether a path of one or more edges leads from each node to each.

    Both `edges` and the result are (..., from, to).
    """
    paths = edges.copy()
    for via in range(edges.shape[-1]):
        paths |= paths[..., :, via, None] & paths[..., None, via, :]
    return paths


def to_edges(states: np.ndarray, nodes: int) -> np.ndarray:
    """Turn (graphs, pairs) of positions in STATES into (graphs, from, to) of flags."""
    first, second = np.triu_indices(nodes, 1)
    edges = np.zeros((len(states), nodes, nodes), dtype=bool)
    edges[:, first, second], edges[:, second, first] = states == 0, states == 1
    return edges


def to_states(forward: ArrayLike, backward: ArrayLike) -> np.ndarray:
    """Return each pair's position in STATES, given whether its edge runs forward or backward."""
    return np.where(forward, 0, np.where(backward, 1, 2))


def _name(edges: np.ndarray) -> str:
    return " ".join(f"{NODES[a]}>{NODES[b]}" for a, b in np.argwhere(edges)) or "unconnected"


def type_of(states: np.ndarray, nodes: int) -> str:
    """Return the name of a graph's type, even if it has a loop. `states` has one for each pair."""
    if (device := devices(nodes).find(states[None])[0]) >= 0:
        return devices(nodes).type_name(device)
    edges = to_edges(states[None], nodes)[0]
    return (
        f"{nodes} nodes: "
        f"{min(_name(edges[np.ix_(order, order)]) for order in permutations(range(nodes)))}"
    )


def bits(numbers: np.ndarray | int, count: int) -> np.ndarray:
    """Return the lowest `count` bits of each number, lowest first, along a new last axis.

    >>> bits(6, 3).tolist()
    [False, True, True]
    """
    return (np.asarray(numbers)[..., None] >> np.arange(count) & 1).astype(bool)


def from_bits(flags: np.ndarray) -> np.ndarray:
    """Return the numbers whose bits run along the last axis of `flags`. It undoes `bits`."""
    return flags @ (1 << np.arange(flags.shape[-1]))


@dataclass(frozen=True)
class Devices:
    """Holds every device of one size. Elsewhere, a device is its position in these arrays."""

    nodes: int
    states: np.ndarray  # (devices, pairs), as positions in STATES
    edges: np.ndarray  # (devices, from, to)
    numbers: np.ndarray  # the device for every combination of states, or -1 where it is cyclic

    def __len__(self) -> int:
        return len(self.states)

    def find(self, states: np.ndarray) -> np.ndarray:
        """Return the device for each row of (graphs, pairs) states, or -1 where it has a loop."""
        return self.numbers[tuple(states.T)]

    @cached_property
    def parents(self) -> np.ndarray:
        """Return each node's parents as bits, in an array of (nodes, devices)."""
        return np.ascontiguousarray(from_bits(self.edges.mT).T)

    @cached_property
    def indicators(self) -> np.ndarray:
        """Return the matrix that turns beliefs in devices into beliefs in edges.

        Its shape is (devices, pairs * states).
        """
        return np.eye(len(STATES))[self.states].reshape(len(self), -1)

    @cached_property
    def types(self) -> np.ndarray:
        """Return the device that represents each device's type.

        It is the first of the device's relabellings whose edges all run forward.
        """
        first, second = np.triu_indices(self.nodes, 1)
        best = np.full(len(self), len(self))
        for order in map(np.array, permutations(range(self.nodes))):
            forward = self.edges[:, order[first], order[second]]
            ordered = ~self.edges[:, order[second], order[first]].any(axis=1)
            best = np.where(ordered, np.minimum(best, self.find(np.where(forward, 0, 2))), best)
        return best

    def name(self, device: int) -> str:
        """Return a device's edges as text, such as "A>B B>C" or "unconnected"."""
        return _name(self.edges[device])

    def named(self, name: str) -> int:
        """Return the device that has this name. It undoes `name`."""
        forward = [f"{a}>{b}" in name for a, b in combinations(NODES[: self.nodes], 2)]
        backward = [f"{b}>{a}" in name for a, b in combinations(NODES[: self.nodes], 2)]
        return int(self.find(to_states(forward, backward)))

    def type_name(self, device: int) -> str:
        """Return the name of a device's type, such as "chain" or "2 nodes: A>B"."""
        edges = self.name(self.types[device])
        return TYPE_NAMES.get((self.nodes, edges), f"{self.nodes} nodes: {edges}")

    def markov_equivalent(self, device: int) -> np.ndarray:
        """Return whether each device has the same independences as this one.

        It does if it has the same skeleton and the same unshielded colliders.
        """
        linked = self.edges | self.edges.mT
        same = (linked == linked[device]).all(axis=(1, 2))
        for a, b in combinations(range(self.nodes), 2):
            if not linked[device, a, b]:
                colliders = self.edges[:, a] & self.edges[:, b]
                same &= (colliders == colliders[device]).all(axis=1)
        return same


@cache
def devices(nodes: int) -> Devices:
    """Return every device on so many nodes. The last is the one with no edges.

    >>> len(devices(3))
    25
    """
    pairs = nodes * (nodes - 1) // 2
    states = np.array(list(product(range(len(STATES)), repeat=pairs)))
    edges = to_edges(states, nodes)
    acyclic = ~reachable(edges).diagonal(axis1=1, axis2=2).any(axis=1)
    numbers = np.where(acyclic, np.cumsum(acyclic) - 1, -1).reshape([len(STATES)] * pairs)
    return Devices(nodes, states[acyclic], edges[acyclic], numbers)
