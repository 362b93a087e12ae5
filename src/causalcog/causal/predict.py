"""Computes the mean of kappa, a theory's causal strength, and four measures of its uncertainty.

Every counterfactual world is enumerated, so the results are exact. A cell is one setting of the
probabilities.
"""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from causalcog.causal.declaration import declared
from causalcog.causal.scenario import Scenario
from causalcog.causal.theories import MODELS, Theory
from causalcog.causal.worlds import Worlds, enumerate_worlds, merged, weighted
from causalcog.errors import UserError
from causalcog.study.columns import UNCERTAINTIES
from causalcog.study.structures import Stability, stability_of

MEASURES = ("mean", *UNCERTAINTIES)
# Below this a value is a limit of 0, and above its inverse a limit of infinity.
NEGLIGIBLE = 1e-9
BLOCK = 2**20  # cells times worlds held at once
FEW_VARIABLES = 3  # up to which merging worlds saves nothing


def distribution(theory: Theory, worlds: Worlds, own: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return kappa's values and their probabilities under a theory, both as (cells, outcomes).

    `own` holds the theory's own parameters, as (cells, parameters).
    """
    kappa = theory(worlds, **dict(zip(declared(theory).bounds, own.T[..., None])))
    if kappa is None:
        raise TypeError("it returned nothing")
    values, weights = kappa if isinstance(kappa, tuple) else (kappa, worlds.weights)
    values, weights = np.broadcast_arrays(np.asarray(values, dtype=float), weights)
    return values, weights / weights.sum(axis=1, keepdims=True)


def entropy(values: np.ndarray, chances: np.ndarray) -> np.ndarray:
    """Return the entropy of each row in nats, after pooling outcomes of equal value."""
    order = np.argsort(values, axis=1)
    values, chances = (np.take_along_axis(array, order, axis=1) for array in (values, chances))
    starts = np.flatnonzero(np.diff(values, axis=1, prepend=np.nan) != 0)
    pooled = np.add.reduceat(chances.ravel(), starts)
    terms = -pooled * np.log(np.where(pooled > 0, pooled, 1))
    return np.bincount(starts // values.shape[1], terms)


def measure(values: np.ndarray, chances: np.ndarray, measures: Sequence[str]) -> np.ndarray:
    """Summarise the distribution in each cell by the named measures, as (measures, cells).

    A cell is NaN where the theory is undefined, as after a division by zero.
    """
    mean = np.einsum("ij,ij->i", values, chances)
    found = {"mean": mean}
    if {"variance", "sd", "cv"} & set(measures):
        variance = np.einsum("ij,ij->i", (values - mean[:, None]) ** 2, chances)
        sd = np.sqrt(variance)
        found |= {"variance": variance, "sd": sd, "cv": sd / abs(mean)}
    if "entropy" in measures:
        found["entropy"] = entropy(values, chances)
    result = np.stack([found[name] for name in measures])
    result[:, ~np.isfinite(mean)] = np.nan
    result[np.abs(result) < NEGLIGIBLE] = 0
    result[result > 1 / NEGLIGIBLE] = np.inf
    return result


class Engine:
    """Holds one scenario's worlds, so that they are enumerated once for any number of
    probabilities."""

    def __init__(self, scenario: Scenario) -> None:
        self.scenario, self.worlds = scenario, enumerate_worlds(scenario)
        self.actual = np.array([scenario.actual[name] for name in scenario.structure.exogenous])
        self.merged = merged(self.worlds) if len(self.actual) > FEW_VARIABLES else (self.worlds, [])

    def __call__(
        self,
        theory: Theory,
        measures: Sequence[str],
        chances: np.ndarray,
        stability: np.ndarray,
        own: np.ndarray,
    ) -> np.ndarray:
        """Return a theory's predictions as (measures, cells).

        `chances` is (cells, exogenous variables), and `stability` is broadcast to that shape. `own`
        holds the theory's own parameters, as (cells, parameters).
        """
        # A user's theory may tell any two worlds apart.
        bare, joins = self.merged if theory in MODELS.values() else (self.worlds, [])
        step = max(1, BLOCK // max(map(len, [bare.cause, *joins])))
        stability = np.broadcast_to(stability, chances.shape)
        blocks = []
        for cells in (slice(start, start + step) for start in range(0, len(chances), step)):
            worlds = weighted(bare, joins, self.actual, chances[cells], stability[cells])
            try:
                with np.errstate(divide="ignore", invalid="ignore"):
                    blocks.append(measure(*distribution(theory, worlds, own[cells]), measures))
            except Exception as error:
                cause = error if isinstance(error, UserError) else repr(error)
                raise UserError(
                    f"The model {theory.__name__!r} failed: {cause}. It must take `worlds` and the "
                    "parameters that it declares, and return the causal strength in each world."
                ) from None
        return np.hstack(blocks)


def predict(scenarios: Sequence[Scenario], theory: Theory, stability: float = 0) -> np.ndarray:
    """Return all `MEASURES` of a theory, as (measures, conditions).

    `stability` is used for structures that give none. The theory's own parameters are at the
    middle of their bounds.
    """
    result = np.empty((len(MEASURES), sum(len(one.rows) for one in scenarios)))
    for one in scenarios:
        stabilities = np.nan_to_num(one.stability, nan=stability)
        chances = one.chances.to_numpy(float)
        own = np.tile(declared(theory).midpoints, (len(chances), 1))
        result[:, one.rows] = Engine(one)(theory, MEASURES, chances, stabilities, own)
    return result


def prediction_table(
    conditions: pd.DataFrame,
    scenarios: Sequence[Scenario],
    models: Mapping[str, Theory],
    stability: Stability,
) -> pd.DataFrame:
    """Return a row for each condition, theory (the column `model`) and measure, with its
    `value`."""
    values = [
        predict(scenarios, theory, stability_of(stability, name) or 0)
        for name, theory in models.items()
    ]
    inner = pd.MultiIndex.from_product([list(models), MEASURES], names=["model", "measure"])
    table = conditions.merge(inner.to_frame(index=False), how="cross")
    return table.assign(value=np.transpose(values, (2, 0, 1)).ravel())
