"""Resampling participants."""

import warnings

import numpy as np
from scipy import sparse

BLOCK = 2**22  # resamples times participants held at once


def by_participant(
    participant: np.ndarray, group: np.ndarray, values: np.ndarray, shape: tuple[int, int]
) -> sparse.csr_array:
    """Each participant's total in each group."""
    return sparse.csr_array((np.asarray(values, dtype=float), (participant, group)), shape=shape)


def resample_ratios(
    numerators: sparse.csr_array,
    denominators: sparse.csr_array,
    strata: np.ndarray,
    resamples: int,
    rng: np.random.Generator,
) -> np.ndarray:
    """(resamples, groups): ratios of totals, with participants redrawn within their strata."""
    people = len(strata)
    members = np.argsort(strata, kind="stable")
    sizes = np.bincount(strata)
    first, size = ((np.cumsum(sizes) - sizes)[strata], sizes[strata])
    step, blocks = max(1, BLOCK // people), []
    for start in range(0, resamples, step):
        count = min(step, resamples - start)
        drawn = members[first + (rng.random((count, people)) * size).astype(int)]
        times = np.stack([np.bincount(row, minlength=people) for row in drawn], axis=1, dtype=float)
        with np.errstate(invalid="ignore", divide="ignore"):
            blocks.append(((numerators.T @ times) / (denominators.T @ times)).T)
    return np.concatenate(blocks)


def percentile_intervals(draws: np.ndarray, *percents: int) -> dict[str, np.ndarray]:
    """Equal-tailed intervals along the first axis, over the resamples that have a value."""
    intervals: dict[str, np.ndarray] = {}
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):  # all may be NaN
        for percent in percents:
            low, high = np.nanpercentile(draws, [50 - percent / 2, 50 + percent / 2], axis=0)
            intervals |= {f"low{percent}": low, f"high{percent}": high}
    return intervals
