"""The exact Bayesian learner, replayed through every participant's own trials."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from causalcog.errors import UserError
from causalcog.learning.devices.events import log_likelihood
from causalcog.learning.devices.graphs import STATES, devices
from causalcog.learning.trials import EVIDENCE, Coded, by_nodes, code_trials, evidence_held
from causalcog.study.columns import NODES, pair_names

BELIEFS = [f"p_{state}" for state in STATES]
BLOCK = 2**21  # sets times devices held at once


def beliefs(coded: Coded) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
    """Rows of trials, with the posterior over devices before and after each.

    Many sets advance together, a trial at a time, from a uniform prior.
    """
    count = len(devices(coded.nodes))
    starts = np.flatnonzero(coded.trial == 1)
    lengths = np.diff(starts, append=len(coded.trial))
    longest_first = np.argsort(-lengths, kind="stable")
    for block in np.array_split(longest_first, -(-len(starts) * count // BLOCK)):
        log_posterior = np.zeros((len(block), count))
        before = np.full_like(log_posterior, 1 / count)
        for step in range(lengths[block[0]]):
            rows = starts[block[lengths[block] > step]] + step
            which, numbers = pd.factorize(coded.number[rows])
            table = np.stack([log_likelihood(*coded.distinct[number]) for number in numbers])
            log_posterior = log_posterior[: len(rows)] + table[which]
            best = log_posterior.max(axis=1, keepdims=True)
            if np.isneginf(best).any():
                raise UserError(f"No device can produce the evidence up to trial {step + 1}.")
            after = np.exp(log_posterior - best)
            after /= after.sum(axis=1, keepdims=True)
            yield rows, before[: len(rows)], after
            before = after


def edge_marginals(coded: Coded) -> np.ndarray:
    """(trials, pairs, states): the belief in each edge after each trial."""
    indicators = devices(coded.nodes).indicators
    marginals = np.empty((len(coded.trial), indicators.shape[1]))
    for rows, _, after in beliefs(coded):
        marginals[rows] = after @ indicators
    return marginals.reshape(len(marginals), -1, len(STATES))


def replay(trials: pd.DataFrame) -> pd.DataFrame:
    """Edge marginals under each kind of evidence that a participant's condition was shown."""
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
            marginals = edge_marginals(code_trials(shown, nodes, evidence)).reshape(-1, len(STATES))
            part = ids.loc[shown.index.repeat(len(own_pairs))].assign(
                evidence=pd.Categorical.from_codes(np.full(len(marginals), number), EVIDENCE),
                pair=pd.Categorical.from_codes(np.tile(own_pairs, len(shown)), pairs),
                **dict(zip(BELIEFS, marginals.T)),
            )
            parts.append(part)
    return pd.concat(parts, ignore_index=True)
