"""The mean of kappa and four measures of its uncertainty, by exact enumeration."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from causalcog.causal.scenario import Scenario
from causalcog.causal.theories import Theory
from causalcog.causal.worlds import Worlds, enumerate_worlds, weighted
from causalcog.errors import UserError
from causalcog.study.columns import UNCERTAINTIES
from causalcog.study.structures import Stability, stability_of

MEASURES = ("mean", *UNCERTAINTIES)
# Below this a value is a limit of 0, and above its inverse a limit of infinity.
NEGLIGIBLE = 1e-9
BLOCK = 2**20  # cells times worlds held at once


def distribution(model: Theory, worlds: Worlds) -> tuple[np.ndarray, np.ndarray]:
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


def measure(values: np.ndarray, chances: np.ndarray, measures: Sequence[str]) -> np.ndarray:
    """(measures, cells). NaN where the model is undefined, as after a division by zero."""
    mean = np.einsum("ij,ij->i", values, chances)
    found = {"mean": mean}
    if {"variance", "sd", "cv"} & set(measures):
        variance = np.einsum("ij,ij->i", (values - mean[:, None]) ** 2, chances)
        found |= {
            "variance": variance,
            "sd": np.sqrt(variance),
            "cv": np.sqrt(variance) / abs(mean),
        }
    if "entropy" in measures:
        found["entropy"] = entropy(values, chances)
    result = np.stack([found[name] for name in measures])
    result[:, ~np.isfinite(mean)] = np.nan
    result[np.abs(result) < NEGLIGIBLE] = 0
    result[result > 1 / NEGLIGIBLE] = np.inf
    return result


class Engine:
    """One scenario's worlds, ready to be weighted by any probabilities."""

    def __init__(self, scenario: Scenario) -> None:
        self.worlds = enumerate_worlds(scenario)
        self.actual = np.array([scenario.actual[name] for name in scenario.structure.exogenous])

    def __call__(
        self, model: Theory, chances: np.ndarray, stability: np.ndarray, measures: Sequence[str]
    ) -> np.ndarray:
        """(measures, cells), from chances and stabilities by (cell, exogenous variable)."""
        step, stability = (
            max(1, BLOCK >> len(self.actual)),
            np.broadcast_to(stability, chances.shape),
        )
        blocks = []
        for cells in (slice(start, start + step) for start in range(0, len(chances), step)):
            worlds = weighted(self.worlds, self.actual, chances[cells], stability[cells])
            try:
                with np.errstate(divide="ignore", invalid="ignore"):
                    blocks.append(measure(*distribution(model, worlds), measures))
            except Exception as error:
                cause = error if isinstance(error, UserError) else repr(error)
                raise UserError(
                    f"The model {model.__name__!r} failed: {cause}. It must return "
                    f"kappa for each world."
                ) from None
        return np.hstack(blocks)


def predict(scenarios: Sequence[Scenario], model: Theory, stability: float = 0) -> np.ndarray:
    """(measures, conditions). `stability` is for structures that give none of their own."""
    result = np.empty((len(MEASURES), sum(len(one.rows) for one in scenarios)))
    for one in scenarios:
        own = np.nan_to_num(one.stability, nan=stability)
        result[:, one.rows] = Engine(one)(model, one.chances.to_numpy(float), own, MEASURES)
    return result


def prediction_table(
    conditions: pd.DataFrame,
    scenarios: Sequence[Scenario],
    models: Mapping[str, Theory],
    stability: Stability,
) -> pd.DataFrame:
    """One row for each condition, model and measure."""
    values = np.stack(
        [
            predict(scenarios, model, stability_of(stability, name) or 0)
            for name, model in models.items()
        ]
    )
    inner = pd.MultiIndex.from_product([list(models), MEASURES], names=["model", "measure"])
    table = conditions.merge(inner.to_frame(index=False), how="cross")
    return table.assign(value=values.transpose(2, 0, 1).ravel())
