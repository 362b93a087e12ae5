"""Replays the exact Bayesian learner through every participant's own trials."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from causalcog.errors import UserError
from causalcog.learning.devices.graphs import STATES, devices
from causalcog.learning.trials import (
    EVIDENCE,
    Coded,
    by_nodes,
    code_trials,
    evidence_held,
    true_devices,
)
from causalcog.study.columns import NODES, pair_names

BELIEFS = [f"p_{state}" for state in STATES]  # what it gives when it samples its posterior
GUESSES = [f"best_guess_{state}" for state in STATES]  # and when it names the most probable device
TRUE_GRAPH = ["p_true_graph", "best_guess_true_graph"]  # how often each gets the whole graph right
BLOCK = 2**21  # sets times points times devices held at once


class Step(NamedTuple):
    """Holds the learner's update on one trial number of many sets."""

    rows: np.ndarray  # the trials' positions among the coded trials
    before: np.ndarray  # the posterior, by (row, point of the quadrature, device)
    log_likelihood: np.ndarray  # of this trial, likewise
    after: np.ndarray  # the posterior, by (row, device)


def beliefs(coded: Coded) -> Iterator[Step]:
    """Yield the learner's updates, from a uniform prior over each set's candidates.

    For speed, many sets advance together, a trial at a time.
    """
    starts = np.flatnonzero(coded.trial == 1)
    lengths = np.diff(starts, append=len(coded.trial))
    longest_first = np.argsort(-lengths, kind="stable")
    size = len(starts) * len(coded.quadrature.weights) * len(devices(coded.nodes))
    for block in np.array_split(longest_first, min(len(starts), -(-size // BLOCK))):
        before = coded.candidates(starts[block])[:, None, :] * coded.quadrature.weights[:, None]
        before /= before.sum(axis=(1, 2), keepdims=True)
        with np.errstate(divide="ignore"):
            log_posterior = np.log(before)
        for step in range(lengths[block[0]]):
            rows = starts[block[lengths[block] > step]] + step
            which, numbers = pd.factorize(coded.number[rows])
            table = np.stack([coded.log_likelihood(number) for number in numbers])[which]
            log_posterior = log_posterior[: len(rows)] + table
            best = log_posterior.max(axis=(1, 2), keepdims=True)
            if np.isneginf(best).any():
                raise UserError(f"No device can produce the evidence up to trial {step + 1}.")
            after = np.exp(log_posterior - best)
            after /= after.sum(axis=(1, 2), keepdims=True)
            yield Step(rows, before[: len(rows)], table, after.sum(axis=1))
            before = after


def best_guess(posterior: np.ndarray) -> np.ndarray:
    """Return even chances over the most probable devices. Devices run along the last axis."""
    top = posterior >= posterior.max(axis=-1, keepdims=True) * (1 - 1e-9)
    return top / top.sum(axis=-1, keepdims=True)


def responses(coded: Coded, truth: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return how the learner responds after each trial, first by sampling and then by best guess.

    The results are the chance of each state of each edge, as (2, trials, pairs, states), and the
    chance of the whole true graph, as (2, trials). `truth` is each trial's device.
    """
    indicators = devices(coded.nodes).indicators
    edges, graphs = np.empty((2, len(truth), indicators.shape[1])), np.empty((2, len(truth)))
    for rows, *_, after in beliefs(coded):
        for way, chances in enumerate((after, best_guess(after))):
            edges[way, rows], graphs[way, rows] = (
                chances @ indicators,
                chances[np.arange(len(rows)), truth[rows]],
            )
    return edges.reshape(2, len(truth), -1, len(STATES)), graphs


def replay(trials: pd.DataFrame) -> pd.DataFrame:
    """Return the learner's responses, with a row for each trial, pair and kind of evidence.

    A condition that was shown both kinds is also replayed with each kind alone.
    """
    held = trials["condition"].map(evidence_held(trials))
    ids = trials[["participant", "set", "trial"]]
    ids = ids.astype({"participant": "category", "set": "category"})
    parts = (
        _replay_table(shown, ids, nodes, evidence)
        for nodes, group in by_nodes(trials)
        for evidence in EVIDENCE
        if len(shown := group[held[group.index].isin([evidence, "both"])])
    )
    return pd.concat(parts, ignore_index=True)


def _replay_table(
    shown: pd.DataFrame, ids: pd.DataFrame, nodes: int, evidence: str
) -> pd.DataFrame:
    """Return those rows for one size of device and one kind of evidence."""
    edges, graphs = responses(code_trials(shown, nodes, evidence), true_devices(shown, nodes))
    pairs = pd.Categorical(pair_names(nodes), pair_names(len(NODES)))
    by_state = np.hstack(list(edges.reshape(2, -1, len(STATES))))
    return ids.loc[shown.index.repeat(len(pairs))].assign(
        evidence=pd.Categorical([evidence], EVIDENCE).repeat(len(by_state)),
        pair=pairs.take(np.tile(np.arange(len(pairs)), len(shown))),
        **dict(zip([*BELIEFS, *GUESSES], by_state.T)),
        **dict(zip(TRUE_GRAPH, graphs.repeat(len(pairs), axis=1))),
    )
