"""How well each model's predictions follow the ratings, over the cells that have data."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np
import pandas as pd

from causalcog.ratings.clean import MIN_CELLS_TO_CORRELATE
from causalcog.ratings.design import Grid
from causalcog.stats.bootstrap import by_participant, percentile_intervals, resample_ratios
from causalcog.stats.intervals import summarise_posterior
from causalcog.strength.predict import NEGLIGIBLE, UNCERTAINTIES
from causalcog.studies.columns import MAIN_MEASURE, SIGN
from causalcog.tables import select

MEASURES_OF = {"judgment": ("mean",), "confidence": UNCERTAINTIES}
KEY = ["structure", "response", "model", "measure"]
INTERVALS = ["low95", "high95", "low66", "high66"]


def pearson(values: np.ndarray, prediction: np.ndarray) -> np.ndarray:
    """r of each row with the prediction, over the cells that the row has. NaN if constant."""
    present = np.isfinite(values).astype(float)
    x, y = prediction - prediction.mean(), np.nan_to_num(values - np.nanmean(values))
    n, sum_x, sum_y = present.sum(axis=1), present @ x, y.sum(axis=1)
    with np.errstate(invalid="ignore", divide="ignore"):
        spread_x = present @ x**2 - sum_x**2 / n
        spread_y = np.einsum("ij,ij->i", y, y) - sum_y**2 / n
        r = (y @ x - sum_x * sum_y / n) / np.sqrt(spread_x * spread_y)
        varies = (spread_x > 1e-9 * (x @ x)) & (spread_y > NEGLIGIBLE**2)
    return np.where(varies & (n >= MIN_CELLS_TO_CORRELATE), r.clip(-1, 1), np.nan)


def why_undefined(prediction: np.ndarray) -> str:
    if len(prediction) < MIN_CELLS_TO_CORRELATE:
        return f"fewer than {MIN_CELLS_TO_CORRELATE} cells have data and a finite prediction"
    return "the prediction is constant" if np.ptp(prediction) < NEGLIGIBLE else ""


def correlate(
    means: np.ndarray, rated: np.ndarray, grid: Grid, predictions: pd.DataFrame
) -> tuple[pd.DataFrame, np.ndarray]:
    """A table of what was correlated, and r for each of its rows and each draw.

    `means` is (draws, structures, responses, cells), and `rated` says which cells have data.
    """
    rows, draws = [], []
    by_model = predictions.groupby(["structure", "model", "measure"])["value"]
    for s, r, model, measure in _comparisons(grid, predictions):
        structure, response = grid.structures[s], grid.responses[r]
        prediction = by_model.get_group((structure, model, measure)).to_numpy()
        used = rated[s, r] & np.isfinite(prediction)
        note = why_undefined(prediction[used])
        signed = prediction[used] * SIGN[response]
        draws.append(np.full(len(means), np.nan) if note else pearson(means[:, s, r, used], signed))
        if not note and np.isnan(draws[-1][0]):
            note = "the mean rating is constant"
        rows.append((structure, response, model, measure, used.sum(), note))
    return pd.DataFrame(rows, columns=[*KEY, "n_cells", "note"]), np.stack(draws)


def _comparisons(grid: Grid, predictions: pd.DataFrame) -> Iterator[tuple[int, int, str, str]]:
    for s in range(len(grid.structures)):
        for r, response in enumerate(grid.responses):
            for model in predictions["model"].unique():
                yield from ((s, r, model, measure) for measure in MEASURES_OF[response])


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
