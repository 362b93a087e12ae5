"""The ordered beta distribution (Kubinec), on the latent logit scale f."""

from dataclasses import dataclass

import numpy as np
from scipy.special import betainc, betaincinv, digamma, expit, gammaln, log_expit, polygamma

type Number = np.ndarray | float

STATISTICS = ("zeros", "ones", "inside", "log_y", "log_1my")
EDGES = np.linspace(0, 1, 22)  # an odd number of bins, so that one is centred on the midpoint


@dataclass(frozen=True)
class OrderedBeta:
    """A slider's ratings: exactly 0, exactly 1, or drawn from a beta distribution in between.

    `f` is the latent value, `phi` the beta's precision, and `low` and `high` the cutpoints for the
    two ends. All four are broadcast together. An argument `sums` holds each cell's totals of
    `statistics` along its last axis.
    """

    f: np.ndarray
    phi: Number
    low: Number
    high: Number

    @staticmethod
    def statistics(y: np.ndarray) -> np.ndarray:
        """Return each rating's `STATISTICS`, as (ratings, 5). Their sums over a condition are all
        that the likelihood needs of its ratings."""
        inside = (y > 0) & (y < 1)
        safe = np.where(inside, y, 0.5)
        return np.stack(
            [y == 0, y == 1, inside, inside * np.log(safe), inside * np.log1p(-safe)], -1
        )

    @property
    def log_terms(self) -> np.ndarray:
        """What each statistic is multiplied by in the log likelihood, along a new last axis."""
        a, b = self.shapes
        above, below = log_expit(self.f - self.low), log_expit(self.high - self.f)
        beta = gammaln(self.phi) - gammaln(a) - gammaln(b)
        inside = above + below + np.log(-np.expm1(self.low - self.high)) + beta
        at_ends = above + self.low - self.f, below + self.f - self.high
        return np.stack([*at_ends, inside, a - 1, b - 1], axis=-1)

    @property
    def p_zero(self) -> np.ndarray:
        """The probability of a rating of exactly 0."""
        return expit(self.low - self.f)

    @property
    def p_one(self) -> np.ndarray:
        """The probability of a rating of exactly 1."""
        return expit(self.f - self.high)

    @property
    def p_inside(self) -> np.ndarray:
        """The probability of a rating strictly between 0 and 1."""
        above, below = expit(self.f - self.low), expit(self.high - self.f)
        return above * below * -np.expm1(self.low - self.high)

    @property
    def shapes(self) -> tuple[np.ndarray, np.ndarray]:
        """The two shape parameters of the beta distribution."""
        return self.phi * expit(self.f), self.phi * expit(-self.f)

    @property
    def mean(self) -> np.ndarray:
        """The expected rating, with both ends included."""
        return self.p_inside * expit(self.f) + self.p_one

    @property
    def variance(self) -> np.ndarray:
        """The variance of one rating, with both ends included."""
        mu = expit(self.f)
        inside_square = mu * (1 - mu) / (1 + self.phi) + mu**2
        return np.maximum(self.p_inside * inside_square + self.p_one - self.mean**2, 0)

    @property
    def bins(self) -> tuple[np.ndarray, np.ndarray]:
        """Where each histogram bin starts and ends. The first is exactly 0, the last exactly 1."""
        return np.r_[0, EDGES[:-1], 1], np.r_[0, EDGES[1:], 1]

    @property
    def bin_chances(self) -> np.ndarray:
        """The probability of each of `bins`, along a new last axis."""
        a, b = (shape[..., None] for shape in self.shapes)
        inside = self.p_inside[..., None] * np.diff(betainc(a, b, EDGES)).clip(0)
        return np.concatenate([self.p_zero[..., None], inside, self.p_one[..., None]], axis=-1)

    @staticmethod
    def histogram(y: np.ndarray) -> np.ndarray:
        """Count the ratings in each of `bins`."""
        return np.r_[(y == 0).sum(), np.histogram(y[(y > 0) & (y < 1)], EDGES)[0], (y == 1).sum()]

    def quantile(self, u: np.ndarray) -> np.ndarray:
        """Return the rating at each cumulative probability. A uniform `u` gives random ratings."""
        inside = betaincinv(*self.shapes, np.clip((u - self.p_zero) / self.p_inside, 0, 1))
        inside = np.clip(inside, 1e-12, 1 - 1e-12)  # or rounding would pass it off as a 0 or 1
        return np.select([u < self.p_zero, u > 1 - self.p_one], [0.0, 1.0], inside)

    def score(self, sums: np.ndarray) -> np.ndarray:
        """Return the slope of each cell's log likelihood in f."""
        zeros, ones, inside, log_y, log_1my = np.moveaxis(sums, -1, 0)
        a, b = self.shapes
        which_part = (ones + inside) * (1 - self.p_one) - (zeros + inside) * (1 - self.p_zero)
        surprise = log_y - log_1my - inside * (digamma(a) - digamma(b))
        return which_part + a * b / self.phi * surprise

    def own_scores(self, sums: np.ndarray) -> np.ndarray:
        """Return the slopes of each cell's log likelihood in phi, low and high, along the last
        axis."""
        zeros, ones, inside, log_y, log_1my = np.moveaxis(sums, -1, 0)
        a, b = self.shapes
        gap = inside / np.expm1(self.high - self.low)
        by_shapes = a * (log_y - inside * digamma(a)) + b * (log_1my - inside * digamma(b))
        by_phi = by_shapes / self.phi + inside * digamma(self.phi)
        by_low = zeros - (zeros + inside) * self.p_zero - gap
        by_high = (ones + inside) * self.p_one - ones + gap
        return np.stack([by_phi, by_low, by_high], axis=-1)

    def information(self, sums: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return the log likelihood's expected curvature in f, as the part that is fixed and the
        part that grows with phi."""
        zeros, ones, inside, *_ = np.moveaxis(sums, -1, 0)
        a, b = self.shapes
        at_zero, at_one = self.p_zero * (1 - self.p_zero), self.p_one * (1 - self.p_one)
        return (
            (zeros + inside) * at_zero + (ones + inside) * at_one,
            inside * (a * b / self.phi) ** 2 * (polygamma(1, a) + polygamma(1, b)),
        )
