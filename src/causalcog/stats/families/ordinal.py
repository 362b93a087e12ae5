"""The cumulative logit, for a scale of few points. With two it is a logistic regression."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit, log_expit


@dataclass(frozen=True)
class Ordinal:
    f: np.ndarray
    cutpoints: np.ndarray  # along the last axis, and otherwise to be broadcast with f

    @property
    def values(self) -> np.ndarray:
        return np.linspace(0, 1, self.cutpoints.shape[-1] + 1)

    def statistics(self, y: np.ndarray) -> np.ndarray:
        """(answers, points): which point each answer is at."""
        return (
            np.round(y * self.cutpoints.shape[-1])[:, None] == np.arange(len(self.values))
        ) * 1.0

    @property
    def log_terms(self) -> np.ndarray:
        """The log probability of each point."""
        distance = self.cutpoints - self.f[..., None]
        below = log_expit(distance)
        terms = np.zeros((*distance.shape[:-1], len(self.values)))
        terms[..., :-1] = below
        terms[..., 1:] += below - distance
        terms[..., 1:-1] += np.log(-np.expm1(-np.diff(self.cutpoints)))
        return terms

    @property
    def bin_chances(self) -> np.ndarray:
        return np.exp(self.log_terms)

    @property
    def mean(self) -> np.ndarray:
        return expit(self.f[..., None] - self.cutpoints).mean(axis=-1)

    @property
    def variance(self) -> np.ndarray:
        return np.maximum(self.bin_chances @ self.values**2 - self.mean**2, 0)

    @property
    def bins(self) -> tuple[np.ndarray, np.ndarray]:
        return self.values, self.values

    def histogram(self, y: np.ndarray) -> np.ndarray:
        return self.statistics(y).sum(axis=0)

    def quantile(self, u: np.ndarray) -> np.ndarray:
        return (u[..., None] > expit(self.cutpoints - self.f[..., None])).mean(axis=-1)

    def score(self, sums: np.ndarray) -> np.ndarray:
        """The slope in f of each cell's log likelihood."""
        above = expit(self.f[..., None] - self.cutpoints)
        return (sums[..., 1:] - (sums[..., 1:] + sums[..., :-1]) * above).sum(axis=-1)

    def own_scores(self, sums: np.ndarray) -> np.ndarray:
        """The slopes in the cutpoints, along the last axis."""
        slopes = (sums[..., 1:] + sums[..., :-1]) * expit(
            self.f[..., None] - self.cutpoints
        ) - sums[..., 1:]
        widening = sums[..., 1:-1] / np.expm1(np.diff(self.cutpoints))
        slopes[..., 1:] += widening
        slopes[..., :-1] -= widening
        return slopes

    def information(self, sums: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Its curvature, and the part of that which grows with a precision: none."""
        above = expit(self.f[..., None] - self.cutpoints)
        curvature = ((sums[..., 1:] + sums[..., :-1]) * above * (1 - above)).sum(axis=-1)
        return curvature, np.zeros_like(curvature)
