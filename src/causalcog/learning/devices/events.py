"""Says how devices work, and so how likely each piece of evidence is under each device.

A node activates by itself with `p_root`, or `p_nonroot` if it has parents. An edge works with
`p_edge`, unless its child activated by itself. Activation spreads along working edges. A forced
node takes its value and loses its incoming edges.
"""

from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import permutations
from typing import NamedTuple

import numpy as np

from causalcog.learning.devices import explanations
from causalcog.learning.devices.explanations import UNSEEN
from causalcog.learning.devices.graphs import bits, devices, from_bits, reachable


class Setting(NamedTuple):
    """Holds all that the learner knows of a trial before its outcome."""

    nodes: int
    p_root: float
    p_nonroot: float
    p_edge: float
    forced_on: int = 0  # nodes, as bits
    forced_off: int = 0

    def self_activation(self, has_parents: np.ndarray) -> np.ndarray:
        """Return the chance that each node activates by itself. Nodes run along the last axis."""
        free = np.where(has_parents, self.p_nonroot, self.p_root)
        forced = [bits(self.forced_on, self.nodes), bits(self.forced_off, self.nodes)]
        return np.select(forced, [1.0, 0.0], free)

    @property
    def edge_works(self) -> np.ndarray:
        """Return the chance that an edge into each node works, which is 0 if it is forced."""
        return np.where(bits(self.forced_on | self.forced_off, self.nodes), 0.0, self.p_edge)


@dataclass(frozen=True)
class Events:
    """Lists every combination of self-activations and working edges, for every device."""

    device: np.ndarray  # (events,)
    self_active: np.ndarray  # (events, nodes)
    working: np.ndarray  # (events, from, to)
    active: np.ndarray  # (events, nodes)
    paths: np.ndarray  # (events, from, to): a path of working edges, so a positive explanation


def spread(self_active: np.ndarray, working: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return which nodes end up active, and where paths of working edges lead.

    The first argument and the first result are (events, nodes). The second are (events, from, to).
    """
    paths = reachable(working)
    return self_active | (self_active[:, :, None] & paths).any(axis=1), paths


@cache
def events(nodes: int) -> Events:
    """Return every event that devices of this size can have.

    Edges into a self-activated node count as not working, so 3 nodes have 482 events, not 872.
    """
    # The working edges are themselves a device: a subgraph of the one they belong to.
    edges, patterns = devices(nodes).edges, bits(np.arange(2**nodes), nodes)
    within = (edges[:, None] | ~edges).all(axis=(2, 3))
    allowed = ~(edges.any(axis=1)[:, None] & patterns).any(axis=2)
    device, subgraph, pattern = np.nonzero(within[:, :, None] & allowed)
    self_active, working = patterns[pattern], edges[subgraph]
    return Events(device, self_active, working, *spread(self_active, working))


@lru_cache(maxsize=64)
def joint_table(setting: Setting) -> np.ndarray:
    """Return P(activations, explanation | device), as (activations, explanations, devices)."""
    nodes, every = setting.nodes, events(setting.nodes)
    incoming, worked = devices(nodes).edges.sum(axis=1)[every.device], every.working.sum(axis=1)
    p_self, p_edge = setting.self_activation(incoming > 0), setting.edge_works
    by_edges = (1 - p_self) * p_edge**worked * (1 - p_edge) ** (incoming - worked)
    chance = np.where(every.self_active, p_self, by_edges).prod(axis=1)

    table = np.zeros((2**nodes, explanations.none_true(nodes) + 1, len(devices(nodes))))
    state = from_bits(every.active)
    alike = every.active[:, :, None] == every.active[:, None, :]
    options = alike.sum(axis=(1, 2)) - nodes  # each ordered pair in one state gives a true one
    for x, y in permutations(range(nodes), 2):
        code = explanations.encode(nodes, x, y, every.active[:, x], every.paths[:, x, y])
        np.add.at(table, (state, code, every.device), chance * alike[:, x, y] / options.clip(1))
    np.add.at(table, (state, np.full_like(state, -1), every.device), chance * (options == 0))
    return table


def observation_likelihood(setting: Setting, state: int) -> np.ndarray:
    """Return P(activations | device) for each device, where `state` is the active nodes as bits.

    It is a product of noisy-ORs, so the events need not be listed.
    """
    parents = np.arange(2**setting.nodes)[:, None]  # every set of parents, as bits
    edges_fail = (1 - setting.edge_works) ** np.bitwise_count(parents & state)
    inactive = (1 - setting.self_activation(parents > 0)) * edges_fail
    by_parents = np.where(bits(state, setting.nodes), 1 - inactive, inactive).T
    return np.prod(
        list(map(np.take, by_parents, devices(setting.nodes).parents, strict=True)), axis=0
    )


@lru_cache(maxsize=1024)
def log_likelihood(setting: Setting, state: int, explanation: int) -> np.ndarray:
    """Return the log likelihood of one trial under each device.

    `state` is the active nodes as bits, and `explanation` is a number from `explanations.encode`.
    Either may be UNSEEN.
    """
    if explanation != UNSEEN:
        table = joint_table(setting)[:, explanation]
        likelihood = table.sum(axis=0) if state == UNSEEN else table[state]
    elif state != UNSEEN:
        likelihood = observation_likelihood(setting, state)
    else:
        likelihood = np.ones(len(devices(setting.nodes)))
    with np.errstate(divide="ignore"):
        return np.log(likelihood)
