"""Defines the learners of which test people choose.

They follow Bramley et al. (2017) and Nussenbaum et al. (2020). Each returns chances of (trials,
options), and takes each parameter as (trials, 1).
"""

import numpy as np
import pandas as pd

from causalcog.learning.devices.graphs import reachable
from causalcog.learning.devices.information import expected_gains
from causalcog.learning.learners.declaration import Learner, Parameter
from causalcog.learning.learners.history import History
from causalcog.learning.learners.judgments import baseline, needs_several_trials

MEAN_TEMPERATURE = 10


def information_gain(history: History, theta: np.ndarray) -> np.ndarray:
    """Choose by a softmax of expected information gain, with inverse temperature `theta`."""
    return history.softmax(theta * history.gain)


def confirmatory(history: History, eta: np.ndarray) -> np.ndarray:
    """Prefer tests that tell the previous response from the empty graph, more so as `eta` grows."""
    return history.softmax(eta * history.once("confirming", lambda: _confirming(history)))


def _confirming(history: History) -> np.ndarray:
    """Return each test's gain between the previous response and the empty graph, at even odds."""
    gains = np.zeros(history.gain.shape)
    kind, kinds = pd.factorize(history.setting)
    for number, (free, weights) in enumerate(kinds):
        held, which = np.unique(history.previous[kind == number], return_inverse=True)
        belief = np.zeros((len(held), 1, len(history.devices)))
        belief[np.arange(len(held)), 0, held] = 0.5
        belief[:, 0, -1] += 0.5
        gains[kind == number] = expected_gains(free, belief * np.array(weights)[:, None])[which]
    return gains


def positive_testing(history: History, theta: np.ndarray) -> np.ndarray:
    """Prefer to turn on nodes that set many edges to work, with inverse temperature `theta`."""
    return history.softmax(theta * history.once("reach", lambda: _reach(history)))


def gain_and_positive_testing(history: History, w: np.ndarray, tau: np.ndarray) -> np.ndarray:
    """Mix information gain, with weight `w`, and positive testing, at temperature `tau`."""

    def shares() -> tuple[np.ndarray, ...]:
        both = (one * history.allowed for one in (history.gain, _reach(history)))
        return tuple(one / one.sum(axis=1, keepdims=True).clip(1e-12) for one in both)

    gain, reach = history.once("shares", shares)
    return history.softmax((w * gain + (1 - w) * reach) / tau)


def _reach(history: History) -> np.ndarray:
    """Return the share of a graph's edges that leave the nodes turned on or their descendants.

    It is the largest share over the candidates, as (trials, tests).
    """
    space = history.devices
    shown = np.flatnonzero(history.candidates.any(axis=0))
    edges, turned_on = space.edges[shown], history.tests == 1
    reached = (turned_on @ (reachable(edges) | np.eye(space.nodes, dtype=bool))) * 1.0
    leaving = edges.sum(axis=2, keepdims=True)
    share = (reached @ leaving)[..., 0] / leaving.sum(axis=1).clip(1)
    sets, which = np.unique(history.candidates[:, shown], axis=0, return_inverse=True)
    return np.array([share[own].max(axis=0) for own in sets])[which]


def _needs_candidates(history: History) -> str | None:
    forces_off = (history.tests == -1).any(axis=1)
    if history.candidates.all(axis=1).any() or history.allowed[:, forces_off].any():
        return "it needs candidate graphs, and tests that only turn nodes on"
    return None


def _nussenbaums_prior() -> dict[str, tuple[np.ndarray, np.ndarray]]:
    """Return the points and weights of a prior in which `w` is uniform and `tau` exponential."""
    (w, by_w), (u, by_u) = map(np.polynomial.legendre.leggauss, (16, 40))
    tau = np.exp(6 * u - 1)
    return {"w": ((w + 1) / 2, by_w), "tau": (tau, by_u * tau * np.exp(-tau / MEAN_TEMPERATURE))}


SENSITIVITY = Parameter(0, 1000, (1, 5, 30))
LEARNERS = [
    Learner(baseline, {}, "test", lapse=False),
    Learner(information_gain, {"theta": SENSITIVITY}, "test", lapse=False),
    Learner(confirmatory, {"eta": SENSITIVITY}, "test", lapse=False, why_not=needs_several_trials),
    Learner(
        positive_testing, {"theta": SENSITIVITY}, "test", lapse=False, why_never=_needs_candidates
    ),
    Learner(
        gain_and_positive_testing,
        {"w": Parameter(0, 1, (0.2, 0.8)), "tau": Parameter(0.001, 100, (0.05, 0.3, 3))},
        "test",
        lapse=False,
        why_never=_needs_candidates,
        prior=_nussenbaums_prior(),
    ),
]
