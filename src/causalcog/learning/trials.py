"""Turns a clean table of learning trials into the numbers that the learners work on.

A device is a causal graph that a person tries to learn, and a set is their run of trials on one
device. The table is sorted: each set's trials are together and in order, numbered from 1.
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
CACHED = 2**24  # the most likelihoods that are kept in memory


def positions(trials: pd.DataFrame, columns: list[str], labels: Sequence) -> np.ndarray:
    """Return each cell's position among `labels`, as (trials, columns).

    It is -1 where the cell is empty or its column is absent.
    """
    known = {label: number for number, label in enumerate(labels)}
    found = np.full((len(columns), len(trials)), -1)
    for name in trials.columns.intersection(columns):
        found[columns.index(name)] = map_distinct(trials[name], lambda x: known.get(x, -1), int)
    return found.T


def node_counts(trials: pd.DataFrame) -> np.ndarray:
    """Return the number of nodes in each trial's device."""
    return 1 + (positions(trials, [f"true_A{node}" for node in NODES[1:]], STATES) >= 0).sum(axis=1)


def by_nodes(trials: pd.DataFrame) -> Iterator[tuple[int, pd.DataFrame]]:
    """Yield each number of nodes, smallest first, with the trials on devices of that size."""
    return iter(trials.groupby(node_counts(trials)))


def has_unknown_parameters(trials: pd.DataFrame) -> bool:
    """Return whether people were left untold of a parameter of the device on any trial."""
    return trials[list(PARAMETERS)].astype(str).eq("unknown").any(axis=None)


def intervened(trials: pd.DataFrame) -> np.ndarray:
    """Return whether each trial had a node forced on or off."""
    return (positions(trials, per_node("forced"), ("on", "off")) >= 0).any(axis=1)


def true_devices(trials: pd.DataFrame, nodes: int) -> np.ndarray:
    """Return each trial's true graph as a number in `devices(nodes)`, or -1 if it has a loop."""
    return devices(nodes).find(positions(trials, per_pair("true", nodes), STATES))


def evidence_held(trials: pd.DataFrame) -> pd.Series:
    """Return, for each condition, which of `EVIDENCE` its rows hold, or "" if they hold none."""
    observed = positions(trials, ["active_A"], (0, 1))[:, 0] >= 0
    explained = positions(trials, ["explanation_x"], list(NODES))[:, 0] >= 0
    shown = pd.DataFrame({"observed": observed, "explained": explained}, trials.index)
    held = shown.groupby(trials["condition"], sort=False).any()
    return (held["observed"] + 2 * held["explained"]).map(dict(enumerate(("", *EVIDENCE))))


@dataclass(frozen=True)
class Coded:
    """Holds trials on devices of one size, coded as numbers.

    Few trials are distinct, so each is stored as a position in a list of the distinct ones.
    """

    nodes: int
    trial: np.ndarray  # each trial's number within its set, from 1
    number: np.ndarray  # each trial's position in `distinct`
    distinct: list[tuple[Setting, int, int]]  # a setting, activations as bits, and an explanation
    shown: np.ndarray  # each trial's candidate graphs, by name; "" if any is possible

    @cached_property
    def quadrature(self) -> Quadrature:
        """Return the points at which the unknown parameters of these trials are integrated out."""
        return Quadrature.of([setting for setting, _, _ in self.distinct], self.trial.max())

    @cached_property
    def log_likelihood(self) -> Callable[[int], np.ndarray]:
        """Return a cached function that gives the log likelihood of a trial in `distinct`.

        It takes the trial's position there, and returns (points of the quadrature, devices).
        """
        capacity = CACHED // (len(self.quadrature.weights) * len(devices(self.nodes)))
        return lru_cache(capacity)(lambda n: self.quadrature.log_likelihood(*self.distinct[n]))

    def candidates(self, rows: np.ndarray | slice) -> np.ndarray:
        """Return whether each device is a candidate on the chosen trials, as (rows, devices)."""
        which, names = pd.factorize(self.shown[rows])
        return np.array([candidate_flags(one, self.nodes) for one in names])[which]


def code_trials(
    trials: pd.DataFrame, nodes: int, evidence: str, silence_counts: bool = True
) -> Coded:
    """Code trials on devices of `nodes` nodes, keeping only the kind of `evidence` named.

    With two nodes, the lack of an explanation means that none was true, unless `silence_counts` is
    off.
    """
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
        (Setting(nodes, *setting), activations, explained)
        for *setting, activations, explained in first.itertuples(index=False)
    ]
    shown = trials["candidates"].to_numpy() if "candidates" in trials else np.full(len(trials), "")
    return Coded(nodes, trials["trial"].to_numpy(), number, distinct, shown)
