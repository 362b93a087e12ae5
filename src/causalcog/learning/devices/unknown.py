"""Integrating out the parameters that people were not told, by Gauss-Legendre quadrature.

Each is uniform. Root and non-root rates that are both unknown are one background rate.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import product

import numpy as np

from causalcog.learning.devices.events import Setting, log_likelihood

UNKNOWN = -1.0  # in place of a probability
# A set's likelihood is a polynomial, which n points integrate exactly up to degree 2 n - 1.
# Beyond that it is a smooth bump, for which they are still ample.
MAX_POINTS = {2: 24, 3: 16, 4: 10, 5: 6}


@dataclass(frozen=True)
class Quadrature:
    points: tuple[
        tuple[float, float], ...
    ]  # a rate of self-activation, and the strength of an edge
    weights: np.ndarray

    @classmethod
    def of(cls, settings: Iterable[Setting], trials: int) -> "Quadrature":
        """For sets of up to so many trials. With nothing unknown it has one point."""
        settings = list(settings)
        nodes = settings[0].nodes
        degrees = (
            nodes * any(UNKNOWN in (one.p_root, one.p_nonroot) for one in settings),
            nodes * (nodes - 1) // 2 * any(one.p_edge == UNKNOWN for one in settings),
        )
        # One more trial than there is, for the outcome that a test might have.
        counts = (min(MAX_POINTS[nodes], degree * (trials + 1) // 2 + 1) for degree in degrees)
        (rates, first), (strengths, second) = map(np.polynomial.legendre.leggauss, counts)
        return cls(
            tuple(product((rates + 1) / 2, (strengths + 1) / 2)),
            np.outer(first, second).ravel() / 4,
        )

    def settings(self, setting: Setting) -> list[Setting]:
        def at(rate: float, strength: float) -> Setting:
            values: dict = {"p_root": rate, "p_nonroot": rate, "p_edge": strength}
            return setting._replace(
                **{k: v for k, v in values.items() if getattr(setting, k) == UNKNOWN}
            )

        return [at(*point) for point in self.points]

    def log_likelihood(self, setting: Setting, state: int, explanation: int) -> np.ndarray:
        """Of one trial, by (point, device)."""
        return np.array([log_likelihood(one, state, explanation) for one in self.settings(setting)])
