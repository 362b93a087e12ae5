"""A link gives one kind of answer's likelihood at a latent value, and adds its own parameters.

Arrays have a first axis of fits, which are made together. The latent values `f` are (fits, rows),
the link's parameters `own` are (fits, parameters), and the `sums` of the answers' statistics are
(fits, rows, statistics). `group` numbers each row's group from 0.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import logit

from causalcog.stats.families.ordered_beta import OrderedBeta
from causalcog.stats.families.ordinal import Ordinal
from causalcog.study.priors import TheoryPriors

# A log posterior for each fit, its slopes in f, and its slopes in `own`.
type Slopes = tuple[np.ndarray, np.ndarray, np.ndarray]

WIDE = 10  # the prior SD of an intercept


def _ascending(free: np.ndarray) -> np.ndarray:
    """Return cutpoints, given the first one and the logs of the steps between them."""
    return np.cumsum(np.concatenate([free[..., :1], np.exp(free[..., 1:])], axis=-1), axis=-1)


def _through_ascending(
    free: np.ndarray, slopes: np.ndarray, sd: float
) -> tuple[np.ndarray, np.ndarray]:
    """Return the cutpoints' log prior, and the slopes in `free` given those in the cutpoints.

    The Jacobian is in the prior. It keeps a point that no one used from closing up altogether.
    """
    cutpoints = _ascending(free)
    later = np.cumsum((slopes - cutpoints / sd**2)[..., ::-1], axis=-1)[..., ::-1]
    later[..., 1:] = later[..., 1:] * np.exp(free[..., 1:]) + 1
    log_prior = free[..., 1:].sum(axis=-1) - (cutpoints**2).sum(axis=-1) / (2 * sd**2)
    return log_prior.sum(axis=-1), later


@dataclass(frozen=True)
class Slider:
    """The ordered beta link. Each group of rows has a log precision, a lower cutpoint and a log
    gap."""

    group: np.ndarray
    priors: TheoryPriors
    has_intercept = True

    def start(self, sums: np.ndarray) -> tuple[float, np.ndarray]:
        """Guess the mean latent value and `own`, from one fit's (rows, statistics) sums."""
        zeros, ones, inside, log_y, log_1my = sums.sum(axis=0) + np.array([0.5, 0.5, 1, -1, -1])
        level = 0.8 * (log_y - log_1my) / inside
        total = zeros + ones + inside
        low, high = level + logit(zeros / total), level - logit(ones / total)
        precision = 0.5 / (1 - np.exp(log_y / inside) - np.exp(log_1my / inside))
        own = [np.log(precision + 0.5), low, np.log(high - low)]
        return level, np.tile(own, self.group.max() + 1)

    def at(self, f: np.ndarray, own: np.ndarray) -> OrderedBeta:
        """Return the distribution of the ratings in each fit and row."""
        own = own.reshape(len(own), -1, 3)
        values = np.concatenate([np.exp(own[..., :1]), _ascending(own[..., 1:])], axis=-1)
        by_row = values[:, self.group] if self.group.any() else values
        return OrderedBeta(f, *np.moveaxis(by_row, -1, 0))

    def slopes(self, f: np.ndarray, own: np.ndarray, sums: np.ndarray) -> Slopes:
        """Return each fit's log likelihood plus the link's log prior, and its slopes in f and
        `own`."""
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
    """The cumulative logit link. Each group of rows has cutpoints, which stand in for an
    intercept."""

    group: np.ndarray
    priors: TheoryPriors
    points: int
    has_intercept = False

    def start(self, sums: np.ndarray) -> tuple[float, np.ndarray]:
        """Return a latent value of 0 and a guess at `own`, from one fit's (rows, statistics)
        sums."""
        below = np.cumsum(sums.sum(axis=0) + 0.5)
        cutpoints = logit(below[:-1] / below[-1])
        return 0, np.tile(np.r_[cutpoints[0], np.log(np.diff(cutpoints))], self.group.max() + 1)

    def at(self, f: np.ndarray, own: np.ndarray) -> Ordinal:
        """Return the distribution of the answers in each fit and row."""
        cutpoints = _ascending(own.reshape(len(own), -1, self.points - 1))
        return Ordinal(f, cutpoints[:, self.group] if self.group.any() else cutpoints)

    def slopes(self, f: np.ndarray, own: np.ndarray, sums: np.ndarray) -> Slopes:
        """Return each fit's log likelihood plus the link's log prior, and its slopes in f and
        `own`."""
        answers, own = self.at(f, own), own.reshape(len(own), -1, self.points - 1)
        by_group = np.eye(own.shape[1])[self.group].T @ answers.own_scores(sums)
        prior, by_own = _through_ascending(own, by_group, self.priors.cutpoint_sd)
        value = np.einsum("nrs,nrs->n", answers.log_terms, sums) + prior
        return value, answers.score(sums), by_own.reshape(len(own), -1)


@dataclass(frozen=True)
class Softmax:
    """The distribution of choices. Each row is one option in one condition, and a condition's rows
    are next to each other."""

    f: np.ndarray
    condition: np.ndarray

    def total(self, values: np.ndarray, how: np.ufunc = np.add) -> np.ndarray:
        """Give each row the sum of `values` over its condition, or another reduction `how`."""
        starts, own = np.unique(self.condition, return_index=True, return_inverse=True)[1:]
        return how.reduceat(values, starts, axis=1)[:, own]

    @property
    def log_terms(self) -> np.ndarray:
        """The log probability of each option, as (fits, rows, 1)."""
        shifted = self.f - self.total(self.f, np.maximum)
        return (shifted - np.log(self.total(np.exp(shifted))))[..., None]

    @property
    def mean(self) -> np.ndarray:
        """The probability of each option, as (fits, rows)."""
        return np.exp(self.log_terms[..., 0])

    def score(self, sums: np.ndarray) -> np.ndarray:
        """Return the slope of the log likelihood in each row's f."""
        return sums[..., 0] - self.total(sums[..., 0]) * self.mean

    def information(self, sums: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return each option's expected count, which stands for the curvature in f, and a zero
        where `OrderedBeta` has the part that grows with its precision."""
        return self.total(sums[..., 0]) * self.mean, np.zeros(1)


@dataclass(frozen=True)
class Choice:
    """The softmax link. Its parameters are an intercept for each option that is no cause."""

    condition: np.ndarray  # the number of each row's
    no_cause: np.ndarray  # (rows, such options): 1 where a row is that option
    has_intercept = False

    def start(self, sums: np.ndarray) -> tuple[float, np.ndarray]:
        """Return a latent value of 0, and intercepts of 0."""
        return 0, np.zeros(self.no_cause.shape[1])

    def at(self, f: np.ndarray, own: np.ndarray) -> Softmax:
        """Return the distribution of the choices in each fit."""
        return Softmax(f + own @ self.no_cause.T, self.condition)

    def slopes(self, f: np.ndarray, own: np.ndarray, sums: np.ndarray) -> Slopes:
        """Return each fit's log likelihood plus the link's log prior, and its slopes in f and
        `own`."""
        answers, prior = self.at(f, own), -((own / WIDE) ** 2).sum(axis=1) / 2
        value, by_f = np.einsum("nrs,nrs->n", answers.log_terms, sums), answers.score(sums)
        return value + prior, by_f, by_f @ self.no_cause - own / WIDE**2


type Link = Slider | Points | Choice
