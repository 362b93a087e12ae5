"""How well each model's predictions follow the ratings, over the cells that have data."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from causalcog.causal.predict import NEGLIGIBLE, UNCERTAINTIES
from causalcog.ratings.clean import MIN_CELLS_TO_CORRELATE
from causalcog.ratings.surface.grid import Grid
from causalcog.study.columns import SIGN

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
