"""Walks over devices that redraw one pair's edge at a time: the search of Neurath's ship."""

from functools import cache

import numpy as np
from scipy import sparse
from scipy.special import gammaln, xlogy

from causalcog.learning.devices.graphs import STATES, devices
from causalcog.learning.learners.history import History

MAX_STEPS = 50
BLOCK = 2**17  # numbers that one step works on; more would leave the processor's cache


@cache
def _moves(nodes: int) -> tuple[np.ndarray, np.ndarray, sparse.csr_array]:
    """A group is the devices that differ in one pair alone. Returns each group's members, padded
    with one past the last device; each (pair, device)'s group; and the matrix that sums groups."""
    space = devices(nodes)
    pairs = space.states.shape[1]
    options = np.tile(space.states, (pairs, len(STATES), 1, 1))
    for pair in range(pairs):
        options[pair, :, :, pair] = np.arange(len(STATES))[:, None]
    found = (
        space.find(options.reshape(-1, pairs))
        .reshape(options.shape[:3])
        .mT.reshape(-1, len(STATES))
    )
    first = np.where(found < 0, len(space), found)
    keys = (
        np.repeat(np.arange(pairs), len(space)) * len(space) + first[:, -1]
    )  # no edge is never a loop
    _, index, group = np.unique(keys, return_index=True, return_inverse=True)
    total = sparse.csr_array(
        (np.ones(len(group), np.float32), (group, np.tile(np.arange(len(space)), pairs)))
    )
    return first[index], group.reshape(pairs, -1), total


def recent_evidence(history: History) -> np.ndarray:
    """The log likelihood of the trials since the response last changed, this one included."""
    with np.errstate(divide="ignore"):
        recent = np.log(history.likelihood)
    kept = np.roll((history.response == history.previous) | (history.response < 0), 1)
    for trial in range(2, history.trial.max() + 1):
        rows = np.flatnonzero((history.trial == trial) & kept)
        recent[rows] += recent[rows - 1]
    return recent


def walks(history: History, omega: np.ndarray) -> np.ndarray:
    """(steps, trials, options): where a walk from the previous response is after each step."""
    recent, omega = history.once("recent", lambda: recent_evidence(history)), omega[:, 0]
    # Many trials start alike, and one walk serves them.
    digest = history.once(
        "digest", lambda: np.exp(recent / 50) @ np.sqrt(np.arange(2, recent.shape[1] + 2))
    )
    keys = np.column_stack([history.previous, omega, digest * (omega > 0)])
    _, first, alike = np.unique(keys, axis=0, return_index=True, return_inverse=True)
    members, group, total = _moves(history.devices.nodes)
    options = np.broadcast_to(history.options, (len(omega), history.options.shape[1]))
    found, size = np.empty((MAX_STEPS + 1, *options.shape), np.float32), max(4, BLOCK // group.size)
    for start in range(0, len(first), size):
        rows, served = (
            first[start : start + size],
            np.flatnonzero((alike >= start) & (alike < start + size)),
        )
        moves = _chances_of_moves(recent[rows], omega[rows], members, group)
        here = np.zeros((recent.shape[1], len(rows)), np.float32)
        here[history.previous[rows], np.arange(len(rows))] = 1
        at = options[served] * len(rows) + (alike[served, None] - start)
        for step in range(MAX_STEPS + 1):
            found[step, served] = here.take(at)
            here = np.einsum("pdn,pdn->dn", (total @ here).take(group, axis=0), moves)
            here += 1e-20  # or vanishing chances would turn subnormal, and slow every step
    return found


def _chances_of_moves(
    recent: np.ndarray, omega: np.ndarray, members: np.ndarray, group: np.ndarray
) -> np.ndarray:
    """(pairs, devices, walks): the chance of picking that pair, then that device among its group.

    Where the evidence rules out a whole group, its devices are equally likely."""
    logs = np.where(
        np.isfinite(recent), recent.clip(-1e9) * omega[:, None], -1e9 * (omega[:, None] > 0)
    ).T.astype(np.float32)
    best = np.vstack([logs, np.full_like(logs[:1], -np.inf)])[members].max(axis=1)
    weights = np.exp((logs - best[group]).clip(-30))
    totals = np.zeros_like(best)
    for pair, own in zip(group, weights):
        totals += (
            sparse.csr_array(
                (np.ones(len(pair), np.float32), (pair, np.arange(len(pair)))),
                (len(best), len(pair)),
            )
            @ own
        )
    return weights / (len(group) * totals)[group]


def after_poisson_steps(walked: np.ndarray, mean: np.ndarray) -> np.ndarray:
    distinct, which = np.unique(mean, return_inverse=True)
    steps = np.arange(MAX_STEPS + 1)[:, None]
    logs = xlogy(steps, distinct) - gammaln(steps + 1)
    weights = np.exp(logs - logs.max(axis=0))
    return np.einsum("sn,sno->no", (weights / weights.sum(axis=0))[:, which.ravel()], walked)
