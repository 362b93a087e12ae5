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
RESPONSES = [*BELIEFS, *GUESSES, *TRUE_GRAPH]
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


def replay(trials: pd.DataFrame) -> pd.DataFrame:
    """Return the learner's responses, with a row for each trial, pair and kind of evidence.

    A condition that was shown both kinds is also replayed with each kind alone.
    """
    held = trials["condition"].map(evidence_held(trials))
    ids = trials[["participant", "set", "trial"]]
    ids = ids.astype({"participant": "category", "set": "category"})
    parts = [
        (shown, nodes, evidence)
        for nodes, group in by_nodes(trials)
        for evidence in EVIDENCE
        if len(shown := group[held[group.index].isin([evidence, "both"])])
    ]
    # The table can be most of a job's memory, so it is filled in place and never copied.
    ends = np.cumsum([len(shown) * len(pair_names(nodes)) for shown, nodes, _ in parts])
    values, keys = np.empty((ends[-1], len(RESPONSES))), []
    for (shown, nodes, evidence), block in zip(parts, np.split(values, ends[:-1])):
        by_trial = block.reshape(len(shown), -1, len(RESPONSES))
        respond(code_trials(shown, nodes, evidence), true_devices(shown, nodes), by_trial)
        keys.append(_keys(ids.loc[shown.index], nodes, evidence))
    table = pd.DataFrame(values, columns=RESPONSES, copy=False)
    return pd.concat([pd.concat(keys, ignore_index=True), table], axis="columns")


def _keys(ids: pd.DataFrame, nodes: int, evidence: str) -> pd.DataFrame:
    """Return the columns that name those rows, for one size of device and one kind of evidence."""
    pairs = pd.Categorical(pair_names(nodes), pair_names(len(NODES)))
    rows = pd.DataFrame({name: column.array.repeat(len(pairs)) for name, column in ids.items()})
    return rows.assign(
        evidence=pd.Categorical([evidence], EVIDENCE).repeat(len(rows)),
        pair=pairs.take(np.tile(np.arange(len(pairs)), len(ids))),
    )


def respond(coded: Coded, truth: np.ndarray, into: np.ndarray) -> None:
    """Fill (trials, pairs, `RESPONSES`) with how the learner responds after each trial.

    `truth` is each trial's device.
    """
    indicators = devices(coded.nodes).indicators
    for rows, *_, after in beliefs(coded):
        ways, shape = (after, best_guess(after)), (len(rows), into.shape[1], -1)
        edges = [(chances @ indicators).reshape(shape) for chances in ways]
        graphs = np.stack([chances[np.arange(len(rows)), truth[rows]] for chances in ways], axis=1)
        into[rows] = np.concatenate([*edges, graphs[:, None].repeat(shape[1], axis=1)], axis=2)
