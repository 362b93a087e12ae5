"""Which model is best: rankings, differences, and the tables that hold them."""

from itertools import combinations

import numpy as np
import pandas as pd

from causalcog.causal.predict import NEGLIGIBLE
from causalcog.ratings.cell_means import cell_mean_correlations
from causalcog.ratings.correlations import INTERVALS, KEY, correlate, pearson, why_undefined
from causalcog.ratings.surface.grid import Grid
from causalcog.stats.intervals import summarise_posterior
from causalcog.study.columns import MAIN_MEASURE, SIGN
from causalcog.tables import select


def _centred(values: np.ndarray) -> np.ndarray:
    count = np.isfinite(values).sum(axis=-1, keepdims=True)
    return values - np.nansum(values, axis=-1, keepdims=True) / count.clip(1)


def overall_r(means: np.ndarray, prediction: np.ndarray) -> np.ndarray:
    """One r over all structures, each centred on its own mean; 0 where it is undefined.

    A mean of each structure's r could not credit a model that is rightly flat in one of them.
    `means` is (draws, structures, cells) and `prediction` (structures, cells), with NaN to skip.
    """
    used = np.isfinite(prediction) & np.isfinite(means[0])
    values, predicted = (
        _centred(np.where(used, one, np.nan))[..., used] for one in (means, prediction)
    )
    return (
        np.zeros(len(means))
        if why_undefined(predicted)
        else np.nan_to_num(pearson(values, predicted))
    )


def rank_models(
    means: np.ndarray, rated: np.ndarray, grid: Grid, predictions: pd.DataFrame
) -> pd.DataFrame:
    """Models by their overall r with each response, and by the mean of the two."""
    scores = {}
    for r, response in enumerate(grid.responses):
        rows = select(predictions, measure=MAIN_MEASURE[response])
        ratings = np.where(rated[:, r], means[:, :, r], np.nan)
        scores[response] = pd.DataFrame(
            {
                model: SIGN[response]
                * overall_r(ratings, own.to_numpy().reshape(rated[:, r].shape))
                for model, own in rows.groupby("model", sort=False)["value"]
            }
        )
    if len(scores) > 1:
        scores["both"] = sum(scores.values()) / len(scores)
    parts = []
    for response, draws in scores.items():
        best = draws.ge(draws.max(axis=1) - NEGLIGIBLE, axis=0)  # models that tie share a win
        part = {"r": draws.median(), "p_best": best.div(best.sum(axis=1), axis=0).mean()}
        parts.append(pd.DataFrame({"response": response, "model": draws.columns, **part}))
    return pd.concat(parts, ignore_index=True)


def compare_models(rows: pd.DataFrame, r: np.ndarray) -> pd.DataFrame:
    results = []
    for key, group in rows[rows["note"] == ""].groupby(
        ["structure", "response", "measure"], sort=False
    ):
        for (a, model), (b, other) in combinations(group["model"].items(), 2):
            gap = r[a] - r[b]
            gap[np.abs(gap) < NEGLIGIBLE] = 0
            summary = summarise_posterior(gap, 95)
            ends = (float(summary[name]) for name in ("median", "low95", "high95"))
            results.append((*key, model, other, *ends, (np.sign(gap).mean() + 1) / 2))
    names = ["structure", "response", "measure", "model", "other", "difference", "low95", "high95"]
    return pd.DataFrame(results, columns=[*names, "p_better"])


def consistency(correlations: pd.DataFrame) -> pd.DataFrame:
    """In how many structures each interval is above zero, of those where any model has an r."""
    testable = correlations.groupby(["structure", "response"])["r"].transform("count") > 0
    rows = correlations[testable].eval("above = low95 > 0")
    by_model = rows.groupby(["response", "measure", "model"], sort=False)["above"]
    return by_model.agg(predicted="sum", structures="size", in_all="min").astype(int).reset_index()


def correlation_tables(
    posterior_means: np.ndarray,
    trials: pd.DataFrame,
    predictions: pd.DataFrame,
    resamples: int,
    seed: int,
) -> dict[str, pd.DataFrame]:
    grid = Grid.of(trials)
    rated = grid.counts(trials) > 0
    rows, r = correlate(posterior_means, rated, grid, predictions)
    summary = summarise_posterior(r.T, 95, 66)
    posterior = rows.assign(
        basis="posterior", r=summary["median"], **{k: summary[k] for k in INTERVALS}
    )
    raw = cell_mean_correlations(trials, predictions, resamples, seed)

    columns = ["basis", *KEY, "r", *INTERVALS, "n_cells", "note"]
    tables = {"correlations": pd.concat([posterior, raw])[columns]}
    if posterior["r"].notna().any():
        tables |= {
            "comparisons": compare_models(rows, r),
            "ranking": rank_models(posterior_means, rated, grid, predictions),
            "consistency": consistency(posterior),
        }
    return tables
