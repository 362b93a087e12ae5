"""Gathers what a learner may use of some people's trials, all on devices of one size."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from causalcog.learning.devices.graphs import STATES, Devices, bits, devices
from causalcog.learning.devices.information import expected_gains
from causalcog.learning.devices.options import all_tests
from causalcog.learning.learners.ideal import beliefs
from causalcog.learning.measures.interventions import by_parameters, chosen_tests, tests_on_offer
from causalcog.learning.trials import Coded, by_nodes, code_trials, positions
from causalcog.study.columns import per_node, per_pair


@dataclass(frozen=True)
class History:
    """Holds some people's trials. Arrays have a row a trial, with each set's together and in order.

    A learner gives the chance of each of `options`, as (trials, options). While it is being fitted
    those are only the responses that people gave, and `pick` takes them out of a whole
    distribution.
    """

    person: np.ndarray  # from 0
    trial: np.ndarray  # from 1
    response: np.ndarray  # a device, or -1 where it was missing, partial or had a loop
    likelihood: np.ndarray  # (trials, devices): of this trial's evidence
    posterior: np.ndarray  # (trials, devices): the ideal learner's, after this trial
    candidates: np.ndarray  # (trials, devices)
    forced: np.ndarray  # (trials, nodes): 1 on, -1 off, 0 free
    active: np.ndarray  # (trials, nodes)
    test: np.ndarray  # the one chosen, or -1 where people chose none
    allowed: np.ndarray  # (trials, tests)
    gain: np.ndarray  # (trials, tests): the bits that the ideal learner expects of each test
    setting: np.ndarray  # of objects: the settings at the quadrature's points, and its weights
    task: str = "judgment"
    every_option: bool = False
    memo: dict = field(default_factory=dict, repr=False)

    @property
    def devices(self) -> Devices:
        """Return every device of this size."""
        return devices(self.forced.shape[1])

    @cached_property
    def tests(self) -> np.ndarray:
        """Return which nodes each test sets, as (tests, nodes): 1 on, -1 off, 0 free."""
        nodes = self.devices.nodes
        on, off = np.array(all_tests(nodes)).T
        return 1 * bits(on, nodes) - 1 * bits(off, nodes)

    @cached_property
    def previous(self) -> np.ndarray:
        """Return, for each trial, the last earlier response that was a device.

        A set starts from the empty graph.
        """
        before = np.where(self.trial == 1, len(self.devices) - 1, np.roll(self.response, 1))
        return before[np.maximum.accumulate(np.where(before >= 0, np.arange(len(before)), 0))]

    @property
    def answer(self) -> np.ndarray:
        """Return what the task predicts on each trial: the device answered or the test chosen."""
        return self.response if self.task == "judgment" else self.test

    @property
    def on_offer(self) -> np.ndarray:
        """Return which answers could be given, as (trials, devices) or (trials, tests)."""
        return self.candidates if self.task == "judgment" else self.allowed

    @cached_property
    def options(self) -> np.ndarray:
        """Return the answers whose chances are wanted.

        They are those that people gave, as (trials, 1), or with `every_option` all, as (1,
        answers).
        """
        return (
            np.arange(self.on_offer.shape[1])[None]
            if self.every_option
            else self.answer.clip(0)[:, None]
        )

    @cached_property
    def uniform(self) -> np.ndarray:
        """Return the chances of guessing among the answers on offer, as (trials, options)."""
        return self.pick(self.on_offer) / self.on_offer.sum(axis=1, keepdims=True)

    @cached_property
    def stay(self) -> np.ndarray:
        """Return the chances of repeating the previous response, as (trials, options).

        Where that response is no candidate, they are the chances of guessing.
        """
        possible = np.take_along_axis(self.candidates, self.previous[:, None], axis=1)
        return np.where(possible, self.options == self.previous[:, None], self.uniform)

    def pick(self, values: np.ndarray) -> np.ndarray:
        """Reduce values of (trials, all answers) to those of (trials, options)."""
        return values if self.every_option else np.take_along_axis(values, self.options, axis=1)

    def softmax(self, values: np.ndarray) -> np.ndarray:
        """Turn values of (trials, all answers) into chances of (trials, options).

        The softmax is over the answers that are on offer.
        """
        if not self.once("all on offer", self.on_offer.all):
            values = np.where(self.on_offer, values, -np.inf)
        weights = values - values.max(axis=1, keepdims=True)
        np.exp(weights, out=weights)
        return self.pick(weights) / weights.sum(axis=1, keepdims=True)

    def once[Value](
        self, name: str, compute: Callable[[], Value], given: np.ndarray | float = 0
    ) -> Value:
        """Return `compute()`, which is kept under `name` until `given` changes."""
        if name not in self.memo or not np.array_equal(self.memo[name][0], given):
            self.memo[name] = np.copy(given), compute()
        return self.memo[name][1]

    def take(self, rows: np.ndarray | slice, **changes: Any) -> History:
        """Return the history of some rows, with any fields in `changes` replaced.

        The rows must be whole sets, or their first trials.
        """
        own = {one.name: getattr(self, one.name) for one in fields(self)}
        taken: dict = {k: v[rows] for k, v in own.items() if isinstance(v, np.ndarray)}
        return replace(self, memo={}, **taken | changes)


def histories(trials: pd.DataFrame, held: pd.Series, tested: pd.Series) -> Iterator[History]:
    """Yield a history for each size of device and kind of evidence.

    `held` is each trial's kind of evidence, and `tested` is whether its test was chosen.
    """
    person = pd.Series(pd.factorize(trials["participant"])[0], trials.index)
    for nodes, alike in by_nodes(trials):
        for evidence, group in alike.groupby(held):
            coded, space = code_trials(group, nodes, evidence), devices(nodes)
            states = positions(group, per_pair("response", nodes), STATES)
            response = np.where((states >= 0).all(axis=1), space.find(states), -1)
            candidates, chose = coded.candidates(slice(None)), tested[group.index].to_numpy()
            forced = positions(group, per_node("forced", nodes), ("on", "off"))
            yield History(
                person=person[group.index].to_numpy(),
                trial=coded.trial,
                response=np.where(candidates[np.arange(len(group)), response], response, -1),
                candidates=candidates,
                forced=(forced == 0) * 1 - (forced == 1),
                active=positions(group, per_node("active", nodes), (0, 1)) == 1,
                test=np.where(chose, chosen_tests(coded), -1),
                allowed=tests_on_offer(group, nodes),
                **_replayed(coded, chose.any()),
            )


def _replayed(coded: Coded, with_gains: bool) -> dict:
    """Return the fields of a history that come from replaying the ideal learner."""
    likelihood, posterior = np.empty((2, len(coded.trial), len(devices(coded.nodes))))
    gain = np.zeros((len(coded.trial), 3**coded.nodes))
    setting = np.empty(len(coded.trial), dtype=object)
    for rows, before, log_likelihood, after in beliefs(coded):
        likelihood[rows], posterior[rows] = coded.quadrature.weights @ np.exp(log_likelihood), after
        if with_gains:
            for free, own in by_parameters(coded, rows):
                gain[rows[own]] = expected_gains(free, before[own])
                for row in rows[own]:
                    setting[row] = free, tuple(coded.quadrature.weights)
    return {"likelihood": likelihood, "posterior": posterior, "gain": gain, "setting": setting}
