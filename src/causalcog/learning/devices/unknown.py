"""Integrates out the parameters that people were not told, by Gauss-Legendre quadrature.

Each has a uniform prior. Root and non-root rates that are both unknown are one background rate.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from causalcog.learning.devices.events import Setting, log_likelihood

UNKNOWN = -1.0  # in place of a probability
# A set's likelihood is a polynomial, which n points integrate exactly up to degree 2 n - 1.
# Beyond that it is a smooth bump, for which they are still ample.
MAX_POINTS = {2: 24, 3: 16, 4: 10, 5: 6}


def filled_in(setting: Setting, rate: float, strength: float) -> Setting:
    """Return the setting with `rate` for any unknown rate, and `strength` for an unknown edge."""
    values: dict = {"p_root": rate, "p_nonroot": rate, "p_edge": strength}
    return setting._replace(**{k: v for k, v in values.items() if getattr(setting, k) == UNKNOWN})


@dataclass(frozen=True)
class Quadrature:
    """Holds the values at which the unknown parameters are tried, and the weight of each."""

    points: tuple[tuple[float, float], ...]  # a rate of self-activation, and an edge's strength
    weights: np.ndarray  # one for each point, summing to 1

    @classmethod
    def of(cls, settings: Sequence[Setting], trials: int) -> Quadrature:
        """Return a quadrature that is fine enough for sets of up to `trials` trials.

        If the settings leave nothing unknown, it has one point.
        """
        nodes = settings[0].nodes
        degrees = (
            nodes * any(UNKNOWN in (one.p_root, one.p_nonroot) for one in settings),
            nodes * (nodes - 1) // 2 * any(one.p_edge == UNKNOWN for one in settings),
        )
        # One more trial than there is, for the outcome that a test might have.
        counts = (min(MAX_POINTS[nodes], degree * (trials + 1) // 2 + 1) for degree in degrees)
        (rates, by_rate), (strengths, by_strength) = map(np.polynomial.legendre.leggauss, counts)
        points = product((rates + 1) / 2, (strengths + 1) / 2)  # moved from (-1, 1) to (0, 1)
        return cls(tuple(points), np.outer(by_rate, by_strength).ravel() / 4)

    def settings(self, setting: Setting) -> list[Setting]:
        """Return the setting at each point, with its unknown parameters filled in."""
        return [filled_in(setting, *point) for point in self.points]

    def log_likelihood(self, setting: Setting, state: int, explanation: int) -> np.ndarray:
        """Return the log likelihood of one trial, as (points, devices)."""
        return np.array([log_likelihood(one, state, explanation) for one in self.settings(setting)])
