"""A clean table of learning trials, as the numbers that the learner works on.

The table is sorted: each set's trials are together and in order, numbered from 1.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
import pandas as pd

from causalcog.learning.devices import explanations
from causalcog.learning.devices.events import Setting
from causalcog.learning.devices.explanations import UNSEEN
from causalcog.learning.devices.graphs import STATES, devices, from_bits
from causalcog.learning.devices.options import candidate_flags
from causalcog.learning.devices.unknown import UNKNOWN, Quadrature
from causalcog.study.columns import NODES, PARAMETERS, per_node, per_pair
from causalcog.tables import map_distinct

EVIDENCE = ("observations", "explanations", "both")
CACHED = 2**24  # likelihoods


def positions(trials: pd.DataFrame, columns: list[str], labels: Sequence) -> np.ndarray:
    """Each cell's position among `labels`, or -1 where it is empty or its column is absent."""
    known, found = (
        {label: n for n, label in enumerate(labels)},
        np.full((len(columns), len(trials)), -1),
    )
    for number, name in enumerate(columns):
        if name in trials:
            found[number] = map_distinct(trials[name], lambda cell: known.get(cell, -1), int)
    return found.T


def node_counts(trials: pd.DataFrame) -> np.ndarray:
    return 1 + (positions(trials, [f"true_A{node}" for node in NODES[1:]], STATES) >= 0).sum(axis=1)


def by_nodes(trials: pd.DataFrame) -> Iterator[tuple[int, pd.DataFrame]]:
    counts = node_counts(trials)
    for nodes in np.unique(counts):
        yield int(nodes), trials[counts == nodes]


def intervened(trials: pd.DataFrame) -> np.ndarray:
    return (positions(trials, per_node("forced"), ("on", "off")) >= 0).any(axis=1)


def true_devices(trials: pd.DataFrame, nodes: int) -> np.ndarray:
    """-1 where the graph is cyclic."""
    return devices(nodes).find(positions(trials, per_pair("true", nodes), STATES))


def evidence_held(trials: pd.DataFrame) -> pd.Series:
    """For each condition, the evidence that the table holds, or "" if it holds none."""
    observed = positions(trials, ["active_A"], (0, 1))[:, 0] >= 0
    explained = positions(trials, ["explanation_x"], list(NODES))[:, 0] >= 0
    held = pd.DataFrame({"observed": observed, "explained": explained}, trials.index)
    held = held.groupby(trials["condition"], sort=False).any()
    return (held["observed"] + 2 * held["explained"]).map(dict(enumerate(("", *EVIDENCE))))


@dataclass(frozen=True)
class Coded:
    """Trials with one number of nodes. Few are distinct, so each is a number into `distinct`."""

    nodes: int
    trial: np.ndarray
    number: np.ndarray
    distinct: list[tuple[Setting, int, int]]  # with activations and explanation
    shown: np.ndarray  # each trial's candidate graphs, by name; "" if any is possible

    @cached_property
    def quadrature(self) -> Quadrature:
        return Quadrature.of((setting for setting, _, _ in self.distinct), self.trial.max())

    @cached_property
    def log_likelihood(self) -> Callable[[int], np.ndarray]:
        """Of a distinct trial, by (point of the quadrature, device)."""
        held = CACHED // (len(self.quadrature.weights) * len(devices(self.nodes)))
        return lru_cache(held)(
            lambda number: self.quadrature.log_likelihood(*self.distinct[number])
        )

    def candidates(self, rows: np.ndarray | slice) -> np.ndarray:
        """(rows, devices)."""
        which, names = pd.factorize(self.shown[rows])
        return np.array([candidate_flags(one, self.nodes) for one in names])[which]


def code_trials(
    trials: pd.DataFrame, nodes: int, evidence: str, silence_counts: bool = True
) -> Coded:
    """With two nodes, no explanation means that none was true, unless silence does not count."""
    forced = positions(trials, per_node("forced", nodes), ("on", "off"))
    state = explanation = np.full(len(trials), UNSEEN)
    if evidence != "explanations":
        active = positions(trials, per_node("active", nodes), (0, 1))
        state = np.where(active[:, 0] < 0, UNSEEN, from_bits(active == 1))
    if evidence != "observations":
        x, y = positions(trials, ["explanation_x", "explanation_y"], list(NODES)).T
        flags = positions(trials, ["explanation_active", "explanation_positive"], (0, 1)).T
        # Three nodes always have a true explanation, so an empty one was simply not given.
        silent = explanations.none_true(nodes) if nodes == 2 and silence_counts else UNSEEN
        explanation = np.where(x < 0, silent, explanations.encode(nodes, x, y, *flags))

    chances = {
        n: map_distinct(trials[n], lambda p: UNKNOWN if p == "unknown" else float(p), float)
        for n in PARAMETERS
    }
    keys = pd.DataFrame(chances).assign(
        on=from_bits(forced == 0), off=from_bits(forced == 1), state=state, explanation=explanation
    )
    number = keys.groupby(list(keys), sort=False).ngroup().to_numpy()
    first = keys.iloc[np.unique(number, return_index=True)[1]]
    distinct = [
        (Setting(nodes, *key[:-2]), key[-2], key[-1]) for key in first.itertuples(index=False)
    ]
    shown = trials["candidates"].to_numpy() if "candidates" in trials else np.full(len(trials), "")
    return Coded(nodes, trials["trial"].to_numpy(), number, distinct, shown)
