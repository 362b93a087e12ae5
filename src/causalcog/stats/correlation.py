"""Correlations of many draws of condition means with one prediction."""

import numpy as np
import pandas as pd

MIN_CONDITIONS = 3
NEGLIGIBLE = 1e-9


def pearson(values: np.ndarray, prediction: np.ndarray) -> np.ndarray:
    """r of each row with the prediction, over the conditions that the row has. NaN if constant."""
    present = np.isfinite(values)
    x, y = prediction - prediction.mean(), values - np.nanmean(values[0])
    y[~present] = 0
    n, sum_x, sum_y = present.sum(axis=1), present @ x, y.sum(axis=1)
    with np.errstate(invalid="ignore", divide="ignore"):
        spread_x = present @ x**2 - sum_x**2 / n
        spread_y = np.einsum("ij,ij->i", y, y) - sum_y**2 / n
        r = (y @ x - sum_x * sum_y / n) / np.sqrt(spread_x * spread_y)
        varies = (spread_x > 1e-9 * (x @ x)) & (spread_y > NEGLIGIBLE**2)
    return np.where(varies & (n >= MIN_CONDITIONS), r.clip(-1, 1), np.nan)


def why_undefined(prediction: np.ndarray) -> str:
    if len(prediction) < MIN_CONDITIONS:
        return f"fewer than {MIN_CONDITIONS} cells have data and a finite prediction"
    return "the prediction is constant" if np.ptp(prediction) < NEGLIGIBLE else ""


def pooled_within(values: np.ndarray, prediction: np.ndarray, group: np.ndarray) -> np.ndarray:
    """One r over all groups, each centred on its own mean; 0 where it is undefined.

    A mean of each group's r could not credit a prediction that is rightly flat in one of them.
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
    """The resamples' r, given r and the variance of the means, each with the data's own first.

    Resampling adds noise to means that are noisy already, which drags r towards zero. So each r is
    recomputed with the unexplained variance scaled back to that of the data.
    """
    explained, unexplained = variance * r**2, variance * (1 - r**2)
    rescaled = (
        unexplained * unexplained[0] / max(pd.Series(unexplained[1:]).median(), NEGLIGIBLE**2)
    )
    return (np.sign(r) * np.sqrt(explained / (explained + rescaled).clip(NEGLIGIBLE**2)))[1:]
