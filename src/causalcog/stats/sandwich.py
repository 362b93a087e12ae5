"""Widening a posterior for what each person's answers share, which its likelihood leaves out.

In coordinates where the posterior is standard normal, the error of its mean has the covariance
I + J - H. H is the variance that the likelihood expects of its own score, and J is the variance
that the score has when it is summed by person. So noise with the covariance J - H is added, in
those directions where that is positive. Any quantity takes the noise through its regression on
the coordinates, so means, slopes and correlations all get the same allowance.
"""

from dataclasses import dataclass

import numpy as np

MAX_COORDINATES = 120


def coordinates(draws: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Return (draws, k) coordinates that are uncorrelated, have unit variance, and span the widest
    directions of `draws`, which is (draws, quantities)."""
    centred = draws - draws.mean(axis=0)
    count = min(MAX_COORDINATES, len(draws) // 10)
    if centred.shape[1] > count:  # one step of subspace iteration
        centred = centred @ (centred.T @ (centred @ rng.standard_normal((centred.shape[1], count))))
    directions, sizes, _ = np.linalg.svd(centred, full_matrices=False)
    return directions[:, sizes > 1e-12 * sizes[0]] * np.sqrt(len(draws))


@dataclass(frozen=True)
class Widening:
    """The noise that widens one posterior, and its coordinates. Both are (draws, k)."""

    coordinates: np.ndarray
    noise: np.ndarray

    @classmethod
    def of(
        cls,
        coordinates: np.ndarray,
        by_person: np.ndarray,
        expected: np.ndarray,
        rng: np.random.Generator,
    ) -> Widening:
        """Draw the noise. `by_person` holds each person's score, (people, k), and `expected` is
        H."""
        df = max(len(by_person) - 1, 1)
        centred = by_person - by_person.mean(axis=0)
        sizes, directions = np.linalg.eigh(centred.T @ centred * len(by_person) / df - expected)
        noise = rng.standard_normal(coordinates.shape) @ (directions * np.sqrt(sizes.clip(0))).T
        # J is estimated from only so many people, which gives the noise a t distribution.
        return cls(coordinates, noise * np.sqrt(df / rng.chisquare(df, (len(noise), 1))))

    def __call__(self, draws: np.ndarray) -> np.ndarray:
        """Return any quantity's draws, which are along the first axis, with the noise added."""
        slopes = self.coordinates.T @ draws.reshape(len(draws), -1) / len(draws)
        return draws + (self.noise @ slopes).reshape(draws.shape)
