"""The ordered beta distribution (Kubinec), on the latent logit scale f."""

from dataclasses import dataclass

import numpy as np
from scipy.special import betainc, betaincinv, digamma, expit, polygamma

type Number = np.ndarray | float


@dataclass(frozen=True)
class OrderedBeta:
    f: np.ndarray
    phi: Number
    low: Number
    high: Number

    @property
    def p_zero(self) -> np.ndarray:
        return expit(self.low - self.f)

    @property
    def p_one(self) -> np.ndarray:
        return expit(self.f - self.high)

    @property
    def p_inside(self) -> np.ndarray:
        return (
            expit(self.f - self.low) * expit(self.high - self.f) * -np.expm1(self.low - self.high)
        )

    @property
    def shapes(self) -> tuple[np.ndarray, np.ndarray]:
        return self.phi * expit(self.f), self.phi * expit(-self.f)

    @property
    def mean(self) -> np.ndarray:
        return self.p_inside * expit(self.f) + self.p_one

    @property
    def variance(self) -> np.ndarray:
        mu = expit(self.f)
        inside_square = mu * (1 - mu) / (1 + self.phi) + mu**2
        return np.maximum(self.p_inside * inside_square + self.p_one - self.mean**2, 0)

    def inside_below(self, y: Number) -> np.ndarray:
        """P(0 < rating <= y, rating < 1)."""
        return self.p_inside * betainc(*self.shapes, y)

    def quantile(self, u: np.ndarray) -> np.ndarray:
        inside = betaincinv(*self.shapes, np.clip((u - self.p_zero) / self.p_inside, 0, 1))
        inside = np.clip(inside, 1e-12, 1 - 1e-12)  # or rounding would pass it off as a 0 or 1
        return np.select([u < self.p_zero, u > 1 - self.p_one], [0.0, 1.0], inside)

    def score(self, sums: dict[str, np.ndarray]) -> np.ndarray:
        """The slope in f of each cell's log likelihood."""
        zeros, ones, inside = sums["zeros"], sums["ones"], sums["inside"]
        a, b = self.shapes
        which_part = (ones + inside) * (1 - self.p_one) - (zeros + inside) * (1 - self.p_zero)
        surprise = sums["log_y"] - sums["log_1my"] - inside * (digamma(a) - digamma(b))
        return which_part + a * b / self.phi * surprise

    def information(self, sums: dict[str, np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
        """Its expected curvature: from which ratings are at the bounds, and from those inside."""
        zeros, ones, inside = sums["zeros"], sums["ones"], sums["inside"]
        a, b = self.shapes
        at_zero, at_one = self.p_zero * (1 - self.p_zero), self.p_one * (1 - self.p_one)
        return (
            (zeros + inside) * at_zero + (ones + inside) * at_one,
            inside * (a * b / self.phi) ** 2 * (polygamma(1, a) + polygamma(1, b)),
        )
