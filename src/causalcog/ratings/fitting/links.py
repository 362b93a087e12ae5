"""For each kind of answer: its likelihood given a latent value, and the parameters that it adds.

Arrays have a first axis of fits, which are made together. Latent values are (fits, rows), and sums
of the answers' statistics are (fits, rows, statistics).
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import logit

from causalcog.stats.families.ordered_beta import OrderedBeta
from causalcog.stats.families.ordinal import Ordinal
from causalcog.study.design import Response
from causalcog.study.priors import TheoryPriors

type Slopes = tuple[
    np.ndarray, np.ndarray, np.ndarray
]  # a log posterior; its slopes in f and in `own`


def _ascending(free: np.ndarray) -> np.ndarray:
    """Cutpoints, from the first and the logs of the steps between them."""
    return np.cumsum(np.concatenate([free[..., :1], np.exp(free[..., 1:])], axis=-1), axis=-1)


def _through_ascending(
    free: np.ndarray, slopes: np.ndarray, sd: float
) -> tuple[np.ndarray, np.ndarray]:
    """The cutpoints' log prior, and the slopes in `free` given those in the cutpoints.

    The Jacobian is in the prior. It keeps a point that no one used from closing up altogether."""
    cutpoints = _ascending(free)
    later = np.cumsum((slopes - cutpoints / sd**2)[..., ::-1], axis=-1)[..., ::-1]
    later[..., 1:] = later[..., 1:] * np.exp(free[..., 1:]) + 1
    return (free[..., 1:].sum(axis=-1) - (cutpoints**2).sum(axis=-1) / (2 * sd**2)).sum(
        axis=-1
    ), later


@dataclass(frozen=True)
class Slider:
    """Ordered beta. Each group of rows has a log precision, a lower cutpoint and a log gap."""

    group: np.ndarray
    priors: TheoryPriors
    has_intercept = True

    def statistics(self, y: np.ndarray) -> np.ndarray:
        return OrderedBeta.statistics(y)

    def start(self, sums: np.ndarray) -> tuple[float, np.ndarray]:
        zeros, ones, inside, log_y, log_1my = sums.sum(axis=0) + np.array([0.5, 0.5, 1, -1, -1])
        level, total = 0.8 * (log_y - log_1my) / inside, zeros + ones + inside
        low, high = level + logit(zeros / total), level - logit(ones / total)
        precision = 0.5 / (1 - np.exp(log_y / inside) - np.exp(log_1my / inside))
        return level, np.tile(
            [np.log(precision + 0.5), low, np.log(high - low)], self.group.max() + 1
        )

    def at(self, f: np.ndarray, own: np.ndarray) -> OrderedBeta:
        own = own.reshape(len(own), -1, 3)
        values = np.concatenate([np.exp(own[..., :1]), _ascending(own[..., 1:])], axis=-1)
        return OrderedBeta(
            f, *np.moveaxis(values[:, self.group] if self.group.any() else values, -1, 0)
        )

    def slopes(self, f: np.ndarray, own: np.ndarray, sums: np.ndarray) -> Slopes:
        answers, own = self.at(f, own), own.reshape(len(own), -1, 3)
        by_group = np.eye(own.shape[1])[self.group].T @ answers.own_scores(sums)
        prior, by_cutpoints = _through_ascending(
            own[..., 1:], by_group[..., 1:], self.priors.cutpoint_sd
        )
        log_phi, variance = own[..., :1], self.priors.log_precision_sd**2
        by_own = np.concatenate(
            [by_group[..., :1] * np.exp(log_phi) - log_phi / variance, by_cutpoints], axis=-1
        )
        value = (
            np.einsum("nrs,nrs->n", answers.log_terms, sums)
            + prior
            - (log_phi**2).sum(axis=(1, 2)) / (2 * variance)
        )
        return value, answers.score(sums), by_own.reshape(len(own), -1)


@dataclass(frozen=True)
class Points:
    """A cumulative logit. Each group of rows has its cutpoints, which stand in for an intercept."""

    group: np.ndarray
    priors: TheoryPriors
    points: int
    has_intercept = False

    def statistics(self, y: np.ndarray) -> np.ndarray:
        return Ordinal(np.empty(0), np.empty(self.points - 1)).statistics(y)

    def start(self, sums: np.ndarray) -> tuple[float, np.ndarray]:
        below = np.cumsum(sums.sum(axis=0) + 0.5)
        cutpoints = logit(below[:-1] / below[-1])
        return 0, np.tile(np.r_[cutpoints[0], np.log(np.diff(cutpoints))], self.group.max() + 1)

    def at(self, f: np.ndarray, own: np.ndarray) -> Ordinal:
        cutpoints = _ascending(own.reshape(len(own), -1, self.points - 1))
        return Ordinal(f, cutpoints[:, self.group] if self.group.any() else cutpoints)

    def slopes(self, f: np.ndarray, own: np.ndarray, sums: np.ndarray) -> Slopes:
        answers, own = self.at(f, own), own.reshape(len(own), -1, self.points - 1)
        by_group = np.eye(own.shape[1])[self.group].T @ answers.own_scores(sums)
        prior, by_own = _through_ascending(own, by_group, self.priors.cutpoint_sd)
        value = np.einsum("nrs,nrs->n", answers.log_terms, sums) + prior
        return value, answers.score(sums), by_own.reshape(len(own), -1)


@dataclass(frozen=True)
class Softmax:
    """Choices, where each row is one option in one condition. A condition's rows are together."""

    f: np.ndarray
    condition: np.ndarray

    def total(self, values: np.ndarray, how: np.ufunc = np.add) -> np.ndarray:
        """Over each row's condition."""
        starts, own = np.unique(self.condition, return_index=True, return_inverse=True)[1:]
        return how.reduceat(values, starts, axis=1)[:, own]

    @property
    def log_terms(self) -> np.ndarray:
        shifted = self.f - self.total(self.f, np.maximum)
        return (shifted - np.log(self.total(np.exp(shifted))))[..., None]

    @property
    def mean(self) -> np.ndarray:
        return np.exp(self.log_terms[..., 0])

    def score(self, sums: np.ndarray) -> np.ndarray:
        return sums[..., 0] - self.total(sums[..., 0]) * self.mean

    def information(self, sums: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return self.total(sums[..., 0]) * self.mean, np.zeros(1)


@dataclass(frozen=True)
class Choice:
    condition: np.ndarray
    has_intercept = False

    def statistics(self, y: np.ndarray) -> np.ndarray:
        return y[:, None]

    def start(self, sums: np.ndarray) -> tuple[float, np.ndarray]:
        return 0, np.empty(0)

    def at(self, f: np.ndarray, own: np.ndarray) -> Softmax:
        return Softmax(f, self.condition)

    def slopes(self, f: np.ndarray, own: np.ndarray, sums: np.ndarray) -> Slopes:
        answers = self.at(f, own)
        return np.einsum("nrs,nrs->n", answers.log_terms, sums), answers.score(sums), own


type Link = Slider | Points | Choice


def link_for(response: Response, group: np.ndarray, priors: TheoryPriors) -> Link:
    return (
        Slider(group, priors)
        if response.kind == "slider"
        else Points(group, priors, response.points)
    )
