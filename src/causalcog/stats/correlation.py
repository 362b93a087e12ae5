"""Correlations of many draws of condition means with one prediction."""

import numpy as np
import pandas as pd

MIN_CONDITIONS = 3
NEGLIGIBLE = 1e-9


def pearson(values: np.ndarray, prediction: np.ndarray) -> np.ndarray:
    """Return the r of each row of `values`, (draws, conditions), with the prediction.

    A row is correlated over the conditions that it has. Its r is NaN if it has too few, or if
    either side is constant.
    """
    present = np.isfinite(values)
    x = prediction - prediction.mean()
    y = np.where(present, values - np.nanmean(values[0]), 0)
    n, sum_x, sum_y = present.sum(axis=1), present @ x, y.sum(axis=1)
    with np.errstate(invalid="ignore", divide="ignore"):
        spread_x = present @ x**2 - sum_x**2 / n
        spread_y = np.einsum("ij,ij->i", y, y) - sum_y**2 / n
        r = (y @ x - sum_x * sum_y / n) / np.sqrt(spread_x * spread_y)
        varies = (spread_x > 1e-9 * (x @ x)) & (spread_y > NEGLIGIBLE**2)
    return np.where(varies & (n >= MIN_CONDITIONS), r.clip(-1, 1), np.nan)


def why_undefined(prediction: np.ndarray) -> str:
    """Return why nothing can be correlated with this prediction, or "" if something can."""
    if len(prediction) < MIN_CONDITIONS:
        return f"fewer than {MIN_CONDITIONS} cells have data and a finite prediction"
    return "the prediction is constant" if np.ptp(prediction) < NEGLIGIBLE else ""


def pooled_within(values: np.ndarray, prediction: np.ndarray, group: np.ndarray) -> np.ndarray:
    """Return each draw's r over all groups, each centred on its own mean, or 0 if it is undefined.

    `values` is (draws, conditions). A mean of each group's r could not credit a prediction that is
    rightly flat in one of them.
    """
    used = np.isfinite(prediction) & np.isfinite(values[0])
    stacked = np.vstack([prediction[used], values[:, used]])
    for one in np.unique(group[used]):
        own = stacked[:, group[used] == one]
        count = np.isfinite(own).sum(axis=1, keepdims=True).clip(1)
        stacked[:, group[used] == one] = own - np.nansum(own, axis=1, keepdims=True) / count
    if why_undefined(stacked[0]):
        return np.zeros(len(values))
    return np.nan_to_num(pearson(stacked[1:], stacked[0]))


def without_added_noise(r: np.ndarray, variance: np.ndarray) -> np.ndarray:
    """Return the resamples' r, corrected for the noise that resampling adds.

    `r` and `variance`, which is that of the means, hold the data's value and then each resample's.
    Resampling adds noise to means that are noisy already, which drags r towards zero. So each r is
    recomputed with the unexplained variance scaled back to that of the data.
    """
    explained, unexplained = variance * r**2, variance * (1 - r**2)
    typical = max(pd.Series(unexplained[1:]).median(), NEGLIGIBLE**2)
    rescaled = unexplained * unexplained[0] / typical
    return (np.sign(r) * np.sqrt(explained / (explained + rescaled).clip(NEGLIGIBLE**2)))[1:]
