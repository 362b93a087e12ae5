"""How much each chosen test was expected to teach the ideal learner, beside the best test."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np
import pandas as pd
from scipy.special import entr

from causalcog.learning.devices.events import Setting, observation_likelihood
from causalcog.learning.learners.ideal import beliefs
from causalcog.learning.trials import by_nodes, code_trials, evidence_held, intervened


def all_tests(nodes: int) -> Iterator[tuple[int, int]]:
    """Every choice of nodes to force on and to force off, as bits."""
    return ((on, off) for on in range(2**nodes) for off in range(2**nodes) if not on & off)


@lru_cache(maxsize=1)
def outcome_tables(free: Setting) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """P(outcome | device) for all tests; where each test's rows start; its entropy by device."""
    rows: list[np.ndarray] = []
    starts, noise = [], []
    for on, off in all_tests(free.nodes):
        test = free._replace(forced_on=on, forced_off=off)
        states = [state for state in range(2**free.nodes) if state & (on | off) == on]
        starts.append(len(rows))
        rows += [observation_likelihood(test, state) for state in states]
        noise.append(entr(rows[starts[-1] :]).sum(axis=0))
    return np.stack(rows), np.array(starts), np.stack(noise)


def expected_gains(free: Setting, belief: np.ndarray) -> np.ndarray:
    """(beliefs, tests): the mutual information, in bits, between device and activations."""
    outcomes, starts, noise = outcome_tables(free)
    uncertainty = np.add.reduceat(entr(belief @ outcomes.T), starts, axis=1)
    return (uncertainty - belief @ noise.T).clip(0) / np.log(2)


def information_gain(trials: pd.DataFrame) -> pd.DataFrame:
    """A row for each trial of the conditions that intervened, and saw the activations."""
    held = trials["condition"].map(evidence_held(trials))
    forced = pd.Series(intervened(trials), trials.index).groupby(trials["condition"])
    seen, parts = trials[forced.transform("any") & (held != "explanations")], []
    for (_, evidence), alike in seen.groupby(["condition", held], sort=False):
        for nodes, group in by_nodes(alike):
            coded = code_trials(group, nodes, evidence)
            tests = {test: number for number, test in enumerate(all_tests(nodes))}
            settings = [setting for setting, _, _ in coded.distinct]
            chosen = np.array([tests[one.forced_on, one.forced_off] for one in settings])
            free = [one._replace(forced_on=0, forced_off=0) for one in settings]
            kinds = list(dict.fromkeys(free))
            kind = np.array([kinds.index(one) for one in free])[coded.number]

            gains = np.empty((len(group), len(tests)))
            for rows, before, _ in beliefs(coded):
                for number in np.unique(kind[rows]):
                    of_kind = kind[rows] == number
                    gains[rows[of_kind]] = expected_gains(kinds[number], before[of_kind])
            parts.append(
                group[["participant", "condition", "set", "trial"]].assign(
                    nodes=nodes,
                    chosen=gains[np.arange(len(group)), chosen[coded.number]],
                    best=gains.max(axis=1),
                    random=gains.mean(axis=1),
                )
            )
    return pd.concat(parts).sort_index()
