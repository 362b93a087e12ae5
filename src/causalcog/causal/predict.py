"""The mean of kappa and four measures of its uncertainty, by exact enumeration."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from causalcog.causal.structure import Structure
from causalcog.causal.theories import MODELS, Model
from causalcog.causal.worlds import Worlds, enumerate_worlds
from causalcog.errors import UserError

UNCERTAINTIES = ("variance", "sd", "cv", "entropy")
MEASURES = ("mean", *UNCERTAINTIES)
# Below this a value is a limit of 0, and above its inverse a limit of infinity.
NEGLIGIBLE = 1e-9
BLOCK = 2**20  # cells times worlds held at once


def distribution(model: Model, worlds: Worlds) -> tuple[np.ndarray, np.ndarray]:
    """Kappa's values and their probabilities, both (cells, outcomes)."""
    kappa = model(worlds)
    if kappa is None:
        raise TypeError("it returned nothing")
    values, weights = kappa if isinstance(kappa, tuple) else (kappa, worlds.weights)
    values, weights = np.broadcast_arrays(np.asarray(values, dtype=float), weights)
    return values, weights / weights.sum(axis=1, keepdims=True)


def entropy(values: np.ndarray, chances: np.ndarray) -> np.ndarray:
    """Entropy in nats of each row, after pooling outcomes of equal value."""
    order = np.argsort(values, axis=1)
    values, chances = (np.take_along_axis(array, order, axis=1) for array in (values, chances))
    starts = np.flatnonzero(np.diff(values, axis=1, prepend=np.nan) != 0)
    pooled = np.add.reduceat(chances.ravel(), starts)
    terms = -pooled * np.log(np.where(pooled > 0, pooled, 1))
    return np.bincount(starts // values.shape[1], terms)


def measure(values: np.ndarray, chances: np.ndarray) -> np.ndarray:
    """(measures, cells). NaN where the model is undefined, as after a division by zero."""
    mean = (values * chances).sum(axis=1)
    variance = ((values - mean[:, None]) ** 2 * chances).sum(axis=1)
    sd = np.sqrt(variance)
    result = np.stack([mean, variance, sd, sd / np.abs(mean), entropy(values, chances)])
    result[:, ~np.isfinite(mean)] = np.nan
    result[np.abs(result) < NEGLIGIBLE] = 0
    result[result > 1 / NEGLIGIBLE] = np.inf
    return result


def predict_cells(
    structure: Structure, p_focal: np.ndarray, p_alternate: np.ndarray, models: Mapping[str, Model]
) -> np.ndarray:
    """(models, measures, cells), for cells given as two flat arrays."""
    result = np.empty((len(models), len(MEASURES), len(p_focal)))
    step = max(1, BLOCK >> len(structure.exogenous))
    for start in range(0, len(p_focal), step):
        cells = slice(start, start + step)
        worlds = enumerate_worlds(structure, p_focal[cells], p_alternate[cells])
        for index, (name, model) in enumerate(models.items()):
            try:
                with np.errstate(divide="ignore", invalid="ignore"):
                    result[index, :, cells] = measure(*distribution(model, worlds))
            except Exception as error:
                raise UserError(
                    f"The model {name!r} failed: {error!r}. It must return kappa for each world."
                ) from None
    return result


def predict_grid(
    structures: Mapping[str, Structure],
    p_focal: np.ndarray,
    p_alternate: np.ndarray,
    models: Mapping[str, Model] = MODELS,
) -> pd.DataFrame:
    """One row for each structure, cell, model and measure."""
    focal, alternate = (axis.ravel() for axis in np.meshgrid(p_focal, p_alternate, indexing="ij"))
    values = np.stack([predict_cells(one, focal, alternate, models) for one in structures.values()])
    index = pd.MultiIndex.from_product(
        [list(structures), p_focal, p_alternate, list(models), MEASURES],
        names=["structure", "p_focal", "p_alternate", "model", "measure"],
    )
    return pd.DataFrame({"value": values.transpose(0, 3, 1, 2).ravel()}, index).reset_index()
