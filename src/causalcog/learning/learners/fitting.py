"""Fits one learner to each of some people, by maximum likelihood."""

from collections.abc import Mapping, Sequence
from itertools import product

import numpy as np
from scipy.special import softmax

from causalcog.learning.learners.declaration import Learner
from causalcog.learning.learners.history import History
from causalcog.stats.optimise import STEP, minimise

type Values = dict[str, np.ndarray]  # each parameter's, by person

TOLERANCE = 1e-3  # in log likelihood
REFINEMENTS = 6  # of a profiled parameter, between the best points of its grid


def best_lapse(
    chance: np.ndarray, guess: np.ndarray, person: np.ndarray, people: int
) -> np.ndarray:
    """Return each person's most likely lapse rate, given each answer's `chance` and that of a
    `guess`.

    The log likelihood is concave in the lapse rate, so its slope is bisected.
    """
    gain, lapse = guess - chance, np.full(people, 0.5)
    for halving in range(2, 18):
        lapse += (
            np.sign(np.bincount(person, gain / (chance + lapse[person] * gain), people))
            / 2**halving
        )
    return lapse


class Fitter:
    """Fits one learner to every person in some histories at once.

    The lapse rate is maximised out at every point, so only the learner's own parameters are
    searched.
    """

    def __init__(self, learner: Learner, histories: Sequence[History], people: int) -> None:
        self.learner, self.people = learner, people
        self.histories = [one.take(slice(None), task=learner.task) for one in histories]
        self.searched = self.histories  # a search narrows these to the people still being fitted
        self.free = {k: v for k, v in learner.parameters.items() if k != learner.profiled}

    def log_likelihood(
        self, values: Mapping[str, np.ndarray], lapse: np.ndarray | None = None
    ) -> tuple[np.ndarray, np.ndarray]:
        """Return each person's log likelihood and lapse rate: the one given, or else the best."""
        parts = [
            np.stack([self.learner.chances(one, values)[:, 0], one.uniform[:, 0], one.person])[
                :, one.answer >= 0
            ]
            for one in self.searched
        ]
        chance, guess, person = np.hstack(parts)
        person = person.astype(int)
        if lapse is None:
            lapse = (
                best_lapse(chance, guess, person, self.people)
                if self.learner.lapse
                else np.zeros(self.people)
            )
        with_lapses = chance + lapse[person] * (guess - chance)
        return np.bincount(person, np.log(with_lapses.clip(1e-300)), self.people), lapse

    def _values(self, u: np.ndarray, fixed: Values) -> Values:
        """Turn the optimiser's points, of (people, free parameters), into values by name."""
        return {name: self.free[name].value(own) for name, own in zip(self.free, u.T)} | fixed

    def _narrow_to(self, which: np.ndarray) -> None:
        """Once half of those being searched have converged, go on computing only `which`."""
        searched = len(np.unique(np.concatenate([one.person for one in self.searched])))
        if not self.learner.profiled and self.learner.costly and 2 * len(which) <= searched:
            rows = (np.isin(one.person, which) for one in self.searched)
            self.searched = [one.take(own) for one, own in zip(self.searched, rows) if own.any()]

    def _search(self, fixed: Values) -> tuple[np.ndarray, np.ndarray]:
        """Return each person's best point of the free parameters, and its log likelihood.

        The search starts from the best point of a grid.
        """
        grid = np.array(list(product(*(self.learner.parameters[name].grid for name in self.free))))
        on_grid = np.array(
            [
                self.log_likelihood(self._values(np.tile(u, (self.people, 1)), fixed))[0]
                for u in grid
            ]
        )
        points, best = np.zeros((self.people, len(self.free))), np.full(self.people, -np.inf)
        # With several parameters there can be several modes, so start from each value of the first.
        parts = len(np.unique(grid[:, 0])) if len(self.free) > 1 else 1
        for own, scores in zip(np.split(grid, parts), np.split(on_grid, parts)):
            start = own[scores.argmax(axis=0)]
            moving = start.copy()

            def objective(
                u: np.ndarray, which: np.ndarray, everyone: np.ndarray = moving
            ) -> tuple[np.ndarray, np.ndarray]:
                self._narrow_to(which)
                everyone[which] = u
                here, lapse = self.log_likelihood(self._values(everyone, fixed))
                # The first parameter last, since a learner may keep what depends on it alone.
                moved = [
                    self.log_likelihood(self._values(everyone + STEP * unit, fixed), lapse)[0]
                    for unit in np.eye(u.shape[1])[::-1]
                ]
                return -here[which], (here - np.array(moved[::-1]).reshape(-1, len(here))).T[
                    which
                ] / STEP

            u, cost, _ = minimise(objective, start, np.eye(len(self.free)) / 300, TOLERANCE, 60)
            self.searched, better = self.histories, -cost > best
            points[better], best[better] = u[better], -cost[better]
        return points, best

    def _profile(self) -> Values:
        """Search the grid of the costly parameter, then move by halves towards each one's best."""
        name = self.learner.profiled
        parameter, everyone = self.learner.parameters[name], np.arange(self.people)
        tried = [np.full(self.people, u) for u in parameter.grid]
        found = [self._search({name: parameter.value(u)}) for u in tried]
        for _ in range(REFINEMENTS):
            places, scores = np.array(tried), np.array([score for _, score in found])
            best = places[scores.argmax(axis=0), everyone]
            below = np.where(places < best, places, -np.inf).max(axis=0)
            above = np.where(places > best, places, np.inf).min(axis=0)
            gaps = np.nan_to_num(np.stack([below, above]) - best, posinf=0, neginf=0)
            tried.append(best + gaps[np.abs(gaps).argmax(axis=0), everyone] / 2)
            found.append(self._search({name: parameter.value(tried[-1])}))
        best = np.array([score for _, score in found]).argmax(axis=0)
        points = np.array([u for u, _ in found])[best, everyone]
        return self._values(points, {name: parameter.value(np.array(tried)[best, everyone])})

    def _posterior_means(self, prior: Mapping[str, tuple[np.ndarray, np.ndarray]]) -> Values:
        """Return each person's posterior mean of each parameter, summed over the prior's points."""
        points = np.array(list(product(*(own for own, _ in prior.values()))))
        weights = np.prod(list(product(*(own for _, own in prior.values()))), axis=1)
        at_points = (dict(zip(prior, np.outer(point, np.ones(self.people)))) for point in points)
        scores = np.array([self.log_likelihood(values)[0] for values in at_points])
        means = points.T @ softmax(scores + np.log(weights)[:, None], axis=0)
        return {f"{name}_posterior_mean": own for name, own in zip(prior, means)}

    def fit(self) -> Values:
        """Return the fitted parameters, `log_likelihood`, `trials` and `bic`, each by person."""
        values = self._profile() if self.learner.profiled else self._values(self._search({})[0], {})
        score, lapse = self.log_likelihood(values)
        values |= {"lapse": lapse} if self.learner.lapse else {}
        trials = np.bincount(
            np.concatenate([one.person[one.answer >= 0] for one in self.histories]),
            minlength=self.people,
        )
        bic = -2 * score + len(values) * np.log(np.maximum(trials, 1))
        return {
            "trials": trials,
            "log_likelihood": score,
            "bic": bic,
            **values,
            **(self._posterior_means(self.learner.prior) if self.learner.prior else {}),
        }


def simulate(
    learner: Learner, history: History, values: Mapping[str, np.ndarray], rng: np.random.Generator
) -> History:
    """Return the same trials as the learner would answer them, with each person's `values`.

    A test's outcome is not redrawn, since each choice is scored given the trials that people really
    saw.
    """
    name = "response" if learner.task == "judgment" else "test"
    answers = getattr(history, name).copy()
    for trial in range(1, history.trial.max() + 1):
        so_far = np.flatnonzero(history.trial <= trial)
        view = history.take(so_far, task=learner.task, every_option=True, **{name: answers[so_far]})
        lapse = values["lapse"][view.person, None] if learner.lapse else 0
        now = (view.trial == trial) & (view.answer >= 0)
        chances = ((1 - lapse) * learner.chances(view, values) + lapse * view.uniform)[now].cumsum(
            axis=1
        )
        answers[so_far[now]] = (rng.random((len(chances), 1)) * chances[:, -1:] >= chances).sum(
            axis=1
        )
    return history.take(slice(None), **{name: answers})
