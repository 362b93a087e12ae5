"""The cumulative logit, for a scale of few points. With two it is a logistic regression."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit, log_expit


@dataclass(frozen=True)
class Ordinal:
    """Answers on evenly spaced points from 0 to 1, given the latent value `f` and the cutpoints.

    An argument `sums` holds each cell's count of answers at each point, along its last axis.
    """

    f: np.ndarray
    cutpoints: np.ndarray  # along the last axis, and otherwise to be broadcast with f

    @property
    def values(self) -> np.ndarray:
        """The points of the scale, from 0 to 1."""
        return np.linspace(0, 1, self.cutpoints.shape[-1] + 1)

    def statistics(self, y: np.ndarray) -> np.ndarray:
        """Return (answers, points), with a 1 at the point that each answer is on."""
        point = np.round(y * self.cutpoints.shape[-1])
        return (point[:, None] == np.arange(len(self.values))).astype(float)

    @property
    def log_terms(self) -> np.ndarray:
        """The log probability of each point, along a new last axis."""
        distance = self.cutpoints - self.f[..., None]
        below = log_expit(distance)
        terms = np.zeros((*distance.shape[:-1], len(self.values)))
        terms[..., :-1] = below
        terms[..., 1:] += below - distance
        terms[..., 1:-1] += np.log(-np.expm1(-np.diff(self.cutpoints)))
        return terms

    @property
    def bin_chances(self) -> np.ndarray:
        """The probability of each point, along a new last axis."""
        return np.exp(self.log_terms)

    @property
    def mean(self) -> np.ndarray:
        """The expected answer, from 0 to 1."""
        return expit(self.f[..., None] - self.cutpoints).mean(axis=-1)

    @property
    def variance(self) -> np.ndarray:
        """The variance of one answer."""
        return np.maximum(self.bin_chances @ self.values**2 - self.mean**2, 0)

    @property
    def bins(self) -> tuple[np.ndarray, np.ndarray]:
        """Where each histogram bin starts and ends. Each bin is a single point."""
        return self.values, self.values

    def histogram(self, y: np.ndarray) -> np.ndarray:
        """Count the answers at each point."""
        return self.statistics(y).sum(axis=0)

    def quantile(self, u: np.ndarray) -> np.ndarray:
        """Return the answer at each cumulative probability. A uniform `u` gives random answers."""
        return (u[..., None] > expit(self.cutpoints - self.f[..., None])).mean(axis=-1)

    def score(self, sums: np.ndarray) -> np.ndarray:
        """Return the slope of each cell's log likelihood in f."""
        above = expit(self.f[..., None] - self.cutpoints)
        return (sums[..., 1:] - (sums[..., 1:] + sums[..., :-1]) * above).sum(axis=-1)

    def own_scores(self, sums: np.ndarray) -> np.ndarray:
        """Return the slopes of each cell's log likelihood in the cutpoints, along the last axis."""
        above = expit(self.f[..., None] - self.cutpoints)
        slopes = (sums[..., 1:] + sums[..., :-1]) * above - sums[..., 1:]
        widening = sums[..., 1:-1] / np.expm1(np.diff(self.cutpoints))
        slopes[..., 1:] += widening
        slopes[..., :-1] -= widening
        return slopes

    def information(self, sums: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return the log likelihood's curvature in f, and zeros where `OrderedBeta` has the part
        that grows with its precision."""
        above = expit(self.f[..., None] - self.cutpoints)
        curvature = ((sums[..., 1:] + sums[..., :-1]) * above * (1 - above)).sum(axis=-1)
        return curvature, np.zeros_like(curvature)
