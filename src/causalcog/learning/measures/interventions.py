"""Finds the tests that people chose, and what each that they could have chosen would teach."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from causalcog.learning.devices.events import Setting
from causalcog.learning.devices.information import expected_gains
from causalcog.learning.devices.options import all_tests, allowed_tests, kind_of_test, name_of_test
from causalcog.learning.learners.ideal import beliefs
from causalcog.learning.trials import Coded, by_nodes, code_trials, evidence_held, intervened


def chose_tests(trials: pd.DataFrame) -> pd.Series:
    """Return whether each trial is in a condition that intervened and saw the activations."""
    held = trials["condition"].map(evidence_held(trials))
    forced = pd.Series(intervened(trials), trials.index).groupby(trials["condition"])
    return forced.transform("any") & held.isin(["observations", "both"])


def chosen_tests(coded: Coded) -> np.ndarray:
    """Return the test that each trial made, as a position in `all_tests`."""
    made = [(setting.forced_on, setting.forced_off) for setting, _, _ in coded.distinct]
    return np.array([all_tests(coded.nodes).index(test) for test in made])[coded.number]


def tests_on_offer(trials: pd.DataFrame, nodes: int) -> np.ndarray:
    """Return whether each of `all_tests` was allowed on each trial, as (trials, tests)."""
    which, words = pd.factorize(trials.get("tests", pd.Series("", trials.index)))
    return np.array([allowed_tests(one, nodes) for one in words])[which]


def by_parameters(
    coded: Coded, rows: np.ndarray
) -> Iterator[tuple[tuple[Setting, ...], np.ndarray]]:
    """Group the trials at `rows` by their device's parameters, whichever test was made.

    Yield each group's settings at the points of the quadrature, with no node forced, and a mask
    over `rows` of its trials.
    """
    free = pd.Series([one._replace(forced_on=0, forced_off=0) for one, _, _ in coded.distinct])
    kind, kinds = pd.factorize(free)
    for number in np.unique(kind[coded.number[rows]]):
        yield tuple(coded.quadrature.settings(kinds[number])), kind[coded.number[rows]] == number


def gains_before(coded: Coded) -> np.ndarray:
    """Return each test's expected information gain in bits, as (trials, tests).

    It is taken under the ideal learner's belief before each trial.
    """
    gains = np.empty((len(coded.trial), len(all_tests(coded.nodes))))
    for rows, before, *_ in beliefs(coded):
        for free, own in by_parameters(coded, rows):
            gains[rows[own]] = expected_gains(free, before[own])
    return gains


def information_gain(trials: pd.DataFrame) -> pd.DataFrame:
    """Return a row for each trial on which a test was chosen.

    It gives the bits expected of the `chosen` test, the `best` on offer and a `random` one.
    """
    held = evidence_held(trials)
    return pd.concat(
        _gain_table(group, nodes, held[condition])
        for condition, alike in trials[chose_tests(trials)].groupby("condition", sort=False)
        for nodes, group in by_nodes(alike)
    ).sort_index()


def _gain_table(trials: pd.DataFrame, nodes: int, evidence: str) -> pd.DataFrame:
    """Return those rows for trials with one size of device and one kind of evidence."""
    coded = code_trials(trials, nodes, evidence)
    gains = np.where(tests_on_offer(trials, nodes), gains_before(coded), np.nan)
    chosen, best = chosen_tests(coded), np.nanargmax(gains, axis=1)
    return trials[["participant", "condition", "set", "trial"]].assign(
        nodes=nodes,
        chosen=gains[np.arange(len(trials)), chosen],
        best=np.nanmax(gains, axis=1),
        random=np.nanmean(gains, axis=1),
        kind=np.take([kind_of_test(test) for test in all_tests(nodes)], chosen),
        best_test=np.take([name_of_test(test) for test in all_tests(nodes)], best),
    )
