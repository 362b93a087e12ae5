"""Correlations with the raw cell means, with participants resampled."""

import numpy as np
import pandas as pd

from causalcog.causal.predict import NEGLIGIBLE
from causalcog.ratings.correlations import correlate
from causalcog.ratings.surface.grid import Grid
from causalcog.stats.bootstrap import by_participant, percentile_intervals, resample_ratios


def resampled_means(trials: pd.DataFrame, grid: Grid, resamples: int, seed: int) -> np.ndarray:
    """Cell means, then those of each resample of participants."""
    person, people = pd.factorize(trials["participant"])
    structure, cell = np.divmod(grid.cell_of(trials), grid.size // len(grid.structures))
    observed, y = grid.means(trials), trials[grid.responses].to_numpy()
    trial, response = np.nonzero(np.isfinite(y))
    group = np.ravel_multi_index((structure[trial], response, cell[trial]), observed.shape)
    sums, counts = (
        by_participant(person[trial], group, values, (len(people), observed.size))
        for values in (y[trial, response], np.ones(len(trial)))
    )
    strata, rng = np.zeros(len(people), dtype=int), np.random.default_rng(seed)
    resampled = resample_ratios(sums, counts, strata, resamples, rng)
    return np.concatenate([observed[None], resampled.reshape(-1, *observed.shape)])


def without_added_noise(r: np.ndarray, variance: np.ndarray) -> np.ndarray:
    """The resamples' r, given r and the variance of the cell means with the data in column 0.

    Resampling adds noise to cell means that are noisy already, which drags r towards zero. So
    each r is recomputed with the unexplained variance scaled back to that of the data.
    """
    explained, unexplained = variance * r**2, variance * (1 - r**2)
    typical = pd.DataFrame(unexplained[:, 1:]).median(axis=1).to_numpy()[:, None]
    rescaled = unexplained * unexplained[:, :1] / typical.clip(NEGLIGIBLE**2)
    return (np.sign(r) * np.sqrt(explained / (explained + rescaled).clip(NEGLIGIBLE**2)))[:, 1:]


def cell_mean_correlations(
    trials: pd.DataFrame, predictions: pd.DataFrame, resamples: int, seed: int
) -> pd.DataFrame:
    grid = Grid.of(trials)
    means = resampled_means(trials, grid, resamples, seed)
    rows, r = correlate(means, np.isfinite(means[0]), grid, predictions)
    structure = pd.Index(grid.structures).get_indexer(rows["structure"])
    response = pd.Index(grid.responses).get_indexer(rows["response"])
    variance = np.ma.masked_invalid(means).var(axis=3).filled(np.nan)[:, structure, response].T
    intervals = percentile_intervals(without_added_noise(r, variance).T, 95, 66)
    return rows.assign(basis="cell_means", r=r[:, 0], **intervals)
