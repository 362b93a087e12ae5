"""The exact Bayesian learner, replayed through every participant's own trials."""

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
BLOCK = 2**21  # sets times points times devices held at once


class Step(NamedTuple):
    """One trial of many sets."""

    rows: np.ndarray
    before: np.ndarray  # the posterior, by (row, point of the quadrature, device)
    log_likelihood: np.ndarray  # of this trial, likewise
    after: np.ndarray  # the posterior, by (row, device)


def beliefs(coded: Coded) -> Iterator[Step]:
    """Many sets advance together, a trial at a time, from a uniform prior over their candidates."""
    starts, quadrature = np.flatnonzero(coded.trial == 1), coded.quadrature
    lengths = np.diff(starts, append=len(coded.trial))
    longest_first = np.argsort(-lengths, kind="stable")
    size = len(starts) * len(quadrature.weights) * len(devices(coded.nodes))
    for block in np.array_split(longest_first, min(len(starts), -(-size // BLOCK))):
        before = coded.candidates(starts[block])[:, None, :] * quadrature.weights[:, None]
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
    """Even over the devices that tie as the most probable."""
    top = posterior >= posterior.max(axis=-1, keepdims=True) * (1 - 1e-9)
    return top / top.sum(axis=-1, keepdims=True)


def responses(coded: Coded, truth: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """By sampling and by best guess, after each trial: the chance of each state of each edge, as
    (2, trials, pairs, states), and the chance of the whole true graph, as (2, trials)."""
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
    """Its responses under each kind of evidence that a participant's condition was shown."""
    held = trials["condition"].map(evidence_held(trials))
    ids = trials[["participant", "set", "trial"]].astype(
        {"participant": "category", "set": "category"}
    )
    pairs, parts = pd.Index(pair_names(len(NODES))), []
    for nodes, group in by_nodes(trials):
        own_pairs = pairs.get_indexer(pair_names(nodes))
        for number, evidence in enumerate(EVIDENCE):
            shown = group[held[group.index].isin([evidence, "both"])]
            if shown.empty:
                continue
            edges, graphs = responses(
                code_trials(shown, nodes, evidence), true_devices(shown, nodes)
            )
            part = ids.loc[shown.index.repeat(len(own_pairs))].assign(
                evidence=pd.Categorical.from_codes(
                    np.full(edges[0, ..., 0].size, number), EVIDENCE
                ),
                pair=pd.Categorical.from_codes(np.tile(own_pairs, len(shown)), pairs),
                **dict(
                    zip([*BELIEFS, *GUESSES], np.hstack(list(edges.reshape(2, -1, len(STATES)))).T)
                ),
                **dict(
                    zip(
                        ["p_true_graph", "best_guess_true_graph"],
                        graphs.repeat(len(own_pairs), axis=1),
                    )
                ),
            )
            parts.append(part)
    return pd.concat(parts, ignore_index=True)
