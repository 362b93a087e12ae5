"""Computes walks over devices that redraw one edge at a time: the search of Neurath's ship."""

from functools import cache

import numpy as np
from scipy import sparse
from scipy.special import gammaln, softmax, xlogy

from causalcog.learning.devices.graphs import STATES, devices
from causalcog.learning.learners.history import History

MAX_STEPS = 50
BLOCK = 2**17  # numbers that one step works on; more would leave the processor's cache


@cache
def _moves(nodes: int) -> tuple[np.ndarray, np.ndarray, sparse.csr_array]:
    """Return the groups within which a step can move. A group's devices differ in one pair alone.

    The results are each group's members, padded with one past the last device; the group of each
    (pair, device); and the matrix that sums each group.
    """
    space = devices(nodes)
    pairs = space.states.shape[1]
    options = np.tile(space.states, (pairs, len(STATES), 1, 1))
    for pair in range(pairs):
        options[pair, :, :, pair] = np.arange(len(STATES))[:, None]
    found = space.find(options.reshape(-1, pairs)).reshape(options.shape[:3])
    members = np.where(found < 0, len(space), found).mT.reshape(-1, len(STATES))
    # A group goes by its member with no edge in that pair, which never has a loop.
    keys = np.repeat(np.arange(pairs), len(space)) * len(space) + members[:, -1]
    _, first, group = np.unique(keys, return_index=True, return_inverse=True)
    total = _summing_matrix(group, np.tile(np.arange(len(space)), pairs))
    return members[first], group.reshape(pairs, -1), total


def _summing_matrix(group: np.ndarray, member: np.ndarray) -> sparse.csr_array:
    """Return the (groups, members) matrix that adds each member into its group."""
    return sparse.csr_array((np.ones(len(group), np.float32), (group, member)))


def recent_evidence(history: History) -> np.ndarray:
    """Return the log likelihood of the trials since the response last changed, this one included.

    Its shape is (trials, devices).
    """
    with np.errstate(divide="ignore"):
        recent = np.log(history.likelihood)
    kept = np.roll((history.response == history.previous) | (history.response < 0), 1)
    for trial in range(2, history.trial.max() + 1):
        rows = np.flatnonzero((history.trial == trial) & kept)
        recent[rows] += recent[rows - 1]
    return recent


def walks(history: History, omega: np.ndarray) -> np.ndarray:
    """Return the chance that a walk from the previous response is at each option after each step.

    The result is (steps, trials, options). `omega`, of (trials, 1), is the power to which the
    likelihood is raised in choosing a move, so 0 gives a random walk.
    """
    recent = history.once("recent", lambda: recent_evidence(history))
    # Many trials start alike, and one walk serves them. The digest tells their evidence apart.
    digest = history.once(
        "digest", lambda: np.exp(recent / 50) @ np.sqrt(np.arange(2, recent.shape[1] + 2))
    )
    keys = np.column_stack([history.previous, omega, digest * (omega[:, 0] > 0)])
    _, first, alike = np.unique(keys, axis=0, return_index=True, return_inverse=True)
    members, group, total = _moves(history.devices.nodes)
    options = np.broadcast_to(history.options, (len(omega), history.options.shape[1]))
    found = np.empty((MAX_STEPS + 1, *options.shape), np.float32)
    size = max(4, BLOCK // group.size)
    for start in range(0, len(first), size):
        rows = first[start : start + size]
        served = np.flatnonzero((alike >= start) & (alike < start + size))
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
    """Return the chance of picking a pair, then a device in its group, as (pairs, devices, walks).

    Where the evidence rules out a whole group, its devices are equally likely.
    """
    logs = np.where(np.isfinite(recent), recent.clip(-1e9) * omega, -1e9 * (omega > 0))
    logs = logs.T.astype(np.float32)
    best = np.vstack([logs, np.full_like(logs[:1], -np.inf)])[members].max(axis=1)
    weights = np.exp((logs - best[group]).clip(-30))
    totals = _summing_matrix(group.ravel(), np.arange(group.size)) @ weights.reshape(group.size, -1)
    return weights / (len(group) * totals)[group]


def after_poisson_steps(walked: np.ndarray, mean: np.ndarray) -> np.ndarray:
    """Average the result of `walks` over a Poisson number of steps, giving (trials, options).

    `mean` is (trials, 1). The Poisson distribution is cut off at `MAX_STEPS`.
    """
    distinct, which = np.unique(mean, return_inverse=True)
    steps = np.arange(MAX_STEPS + 1)[:, None]
    weights = softmax(xlogy(steps, distinct) - gammaln(steps + 1), axis=0)
    return np.einsum("sn,sno->no", weights[:, which.ravel()], walked)
