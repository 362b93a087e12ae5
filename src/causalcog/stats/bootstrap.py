"""Resamples participants, and takes intervals from the resamples."""

import warnings

import numpy as np
from scipy import sparse

BLOCK = 2**22  # resamples times participants held at once


def by_participant(
    participant: np.ndarray, group: np.ndarray, values: np.ndarray, shape: tuple[int, int]
) -> sparse.csr_array:
    """Return each participant's total of `values` in each group, as (participants, groups).

    `participant` and `group` give each value's number, from 0.
    """
    return sparse.csr_array((np.asarray(values, dtype=float), (participant, group)), shape=shape)


def resample_ratios(
    numerators: sparse.csr_array,
    denominators: sparse.csr_array,
    strata: np.ndarray,
    resamples: int,
    rng: np.random.Generator,
) -> np.ndarray:
    """Return ratios of totals as (resamples, groups), with participants redrawn within their
    strata.

    The totals come from `by_participant`, and `strata` numbers each participant's stratum from 0.
    """
    people = len(strata)
    members = np.argsort(strata, kind="stable")
    sizes = np.bincount(strata)
    first = (np.cumsum(sizes) - sizes)[strata]  # where each person's stratum starts in `members`
    step = max(1, BLOCK // people)
    blocks = []
    for start in range(0, resamples, step):
        count = min(step, resamples - start)
        drawn = members[first + (rng.random((count, people)) * sizes[strata]).astype(int)]
        times = np.stack([np.bincount(row, minlength=people) for row in drawn], axis=1, dtype=float)
        with np.errstate(invalid="ignore", divide="ignore"):
            blocks.append(((numerators.T @ times) / (denominators.T @ times)).T)
    return np.concatenate(blocks)


def percentile_intervals(draws: np.ndarray, *percents: int) -> dict[str, np.ndarray]:
    """Return equal-tailed intervals along the first axis, under keys such as `low95` and `high95`.

    Resamples that are NaN are skipped.
    """
    intervals: dict[str, np.ndarray] = {}
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):  # all may be NaN
        for percent in percents:
            low, high = np.nanpercentile(draws, [50 - percent / 2, 50 + percent / 2], axis=0)
            intervals |= {f"low{percent}": low, f"high{percent}": high}
    return intervals
