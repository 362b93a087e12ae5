"""Fitting a fine grid on a coarse one.

A smooth surface is fixed by its values at a few knots, and so is each term of its log likelihood.
Summing those terms over the cells is then a sum over the knots, with the cells' statistics shared
out by the weights of interpolation. What this drops is too rough for the length-scales that the fit
finds.
"""

from collections.abc import Iterator, Sequence

import numpy as np

FEWEST = 13  # knots along an axis
STENCIL = 6  # knots that each level is interpolated from
# A length-scale of this many spacings keeps the error near 0.2% of the surface's SD. At 2 spacings
# the means of slopes move by a fifth of their posterior SD.
LEAST_LENGTH = 2.5
RARELY = 0.01  # of the draws, which may be rougher


def coarse_to_fine(levels: np.ndarray) -> Iterator[np.ndarray]:
    """Yield ever finer sets of knots along an axis, and last the levels themselves."""
    count = FEWEST
    while count + 1 < len(levels):
        yield np.linspace(levels[0], levels[-1], count)
        count += count // 2
    yield levels


def are_enough(knots: np.ndarray, length_scales: np.ndarray) -> bool:
    """Return whether the knots are close enough together for nearly all draws of a length-scale."""
    return bool(np.quantile(length_scales, RARELY) >= LEAST_LENGTH * (knots[1] - knots[0]))


def interpolation(levels: np.ndarray, knots: np.ndarray) -> np.ndarray:
    """Return Lagrange's weights on the knots nearest to each level, as (levels, knots)."""
    if np.array_equal(levels, knots):
        return np.eye(len(levels))
    first = (np.searchsorted(knots, levels) - STENCIL // 2).clip(0, len(knots) - STENCIL)
    near = first[:, None] + np.arange(STENCIL)
    weights = np.zeros((len(levels), len(knots)))
    for own in range(STENCIL):
        others = knots[np.delete(near, own, axis=1)]
        share = (levels[:, None] - others) / (knots[near[:, [own]]] - others)
        weights[np.arange(len(levels)), near[:, own]] = share.prod(axis=1)
    return weights


def at_levels(
    values: np.ndarray, levels: Sequence[np.ndarray], knots: Sequence[np.ndarray]
) -> np.ndarray:
    """Interpolate values from the knots to the levels, along the last two axes."""
    first, second = map(interpolation, levels, knots, strict=True)
    return first @ values @ second.T


def at_knots(
    sums: np.ndarray, levels: Sequence[np.ndarray], knots: Sequence[np.ndarray]
) -> np.ndarray:
    """Share (surfaces, cells, statistics) out among the knots, as (surfaces, knots, statistics)."""
    first, second = map(interpolation, levels, knots, strict=True)
    by_level = np.moveaxis(sums.reshape(len(sums), len(first), len(second), -1), -1, 1)
    return (first.T @ by_level @ second).reshape(len(sums), sums.shape[2], -1).mT
