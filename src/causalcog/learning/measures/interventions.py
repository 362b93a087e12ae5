"""The tests that people chose, and what each that they could have chosen would teach."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from causalcog.learning.devices.events import Setting
from causalcog.learning.devices.information import expected_gains
from causalcog.learning.devices.options import all_tests, allowed_tests, kind_of_test, name_of_test
from causalcog.learning.learners.ideal import beliefs
from causalcog.learning.trials import Coded, by_nodes, code_trials, evidence_held, intervened


def chose_tests(trials: pd.DataFrame) -> pd.Series:
    """The trials of conditions that intervened, and saw the activations."""
    held = trials["condition"].map(evidence_held(trials))
    forced = pd.Series(intervened(trials), trials.index).groupby(trials["condition"])
    return forced.transform("any") & held.isin(["observations", "both"])


def chosen_tests(coded: Coded) -> np.ndarray:
    """Each trial's, as a position in `all_tests`."""
    tests = all_tests(coded.nodes)
    return np.array([tests.index((one.forced_on, one.forced_off)) for one, _, _ in coded.distinct])[
        coded.number
    ]


def tests_on_offer(trials: pd.DataFrame, nodes: int) -> np.ndarray:
    """(trials, tests)."""
    which, words = pd.factorize(trials.get("tests", pd.Series("", trials.index)))
    return np.array([allowed_tests(one, nodes) for one in words])[which]


def by_parameters(
    coded: Coded, rows: np.ndarray
) -> Iterator[tuple[tuple[Setting, ...], np.ndarray]]:
    """The settings of each kind of device, untouched by any test, and which rows have it."""
    free = pd.Series([one._replace(forced_on=0, forced_off=0) for one, _, _ in coded.distinct])
    kind, kinds = pd.factorize(free)
    for number in np.unique(kind[coded.number[rows]]):
        yield tuple(coded.quadrature.settings(kinds[number])), kind[coded.number[rows]] == number


def gains_before(coded: Coded) -> np.ndarray:
    """(trials, tests), under the ideal learner's belief before each trial."""
    gains = np.empty((len(coded.trial), len(all_tests(coded.nodes))))
    for rows, before, *_ in beliefs(coded):
        for free, own in by_parameters(coded, rows):
            gains[rows[own]] = expected_gains(free, before[own])
    return gains


def information_gain(trials: pd.DataFrame) -> pd.DataFrame:
    """A row for each trial on which a test was chosen."""
    held, parts = evidence_held(trials), []
    for condition, alike in trials[chose_tests(trials)].groupby("condition", sort=False):
        for nodes, group in by_nodes(alike):
            coded = code_trials(group, nodes, held[condition])
            gains, chosen = (
                np.where(tests_on_offer(group, nodes), gains_before(coded), np.nan),
                chosen_tests(coded),
            )
            kinds = np.array(list(map(kind_of_test, all_tests(nodes))))
            parts.append(
                group[["participant", "condition", "set", "trial"]].assign(
                    nodes=nodes,
                    chosen=gains[np.arange(len(group)), chosen],
                    best=np.nanmax(gains, axis=1),
                    random=np.nanmean(gains, axis=1),
                    kind=kinds[chosen],
                    best_test=np.array(list(map(name_of_test, all_tests(nodes))))[
                        np.nanargmax(gains, axis=1)
                    ],
                )
            )
    return pd.concat(parts).sort_index()
