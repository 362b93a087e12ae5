"""Fitting the Gaussian process: sufficient statistics, a pilot, then Stan."""

from typing import Any

import numpy as np
import pandas as pd

from causalcog.ratings.surface.grid import Grid
from causalcog.ratings.surface.kernel import jitter
from causalcog.ratings.surface.normal_approximation import (
    joint_components,
    split_components,
    working_values,
)
from causalcog.ratings.surface.repeats import design_effects
from causalcog.stats.families.ordered_beta import OrderedBeta
from causalcog.stats.stan.pilot import StanData, run_pilot
from causalcog.stats.stan.runner import Fit, Runner
from causalcog.study.columns import AXES
from causalcog.study.priors import RatingsPriors

DIMS = {
    "rho": ["structure", "axis"],
    "alpha": ["structure", "response"],
    "omega": ["structure"],
    "phi": ["response"],
    "low": ["response"],
    "gap": ["response"],
    "f": ["structure", "response", *AXES],
}


def cell_statistics(trials: pd.DataFrame, grid: Grid) -> dict[str, np.ndarray]:
    """The five sums that stand for a cell's ratings, each (structures, responses, cells)."""
    y = trials[grid.responses].to_numpy()
    inside = np.where((y > 0) & (y < 1), y, np.nan)
    terms = {
        "zeros": y == 0,
        "ones": y == 1,
        "inside": np.isfinite(inside),
        "log_y": np.log(inside),
        "log_1my": np.log1p(-inside),
    }
    return {name: grid.totals(trials, term) for name, term in terms.items()}


def stan_data(
    runner: Runner, trials: pd.DataFrame, priors: RatingsPriors, repeated_measures: str = "weight"
) -> StanData:
    grid = Grid.of(trials)
    design_effect = design_effects(trials, grid)[0] if repeated_measures == "weight" else 1
    sums = {name: total / design_effect for name, total in cell_statistics(trials, grid).items()}
    structures, responses, _ = shape = sums["zeros"].shape

    def refresh(mode: dict[str, Any]) -> StanData:
        phi, low, gap = (mode[name][:, None] for name in ("phi", "low", "gap"))
        working = working_values(sums, OrderedBeta(mode["f"], phi, low, low + gap))
        variance = (mode["alpha"] ** 2 * working["precision"]).max(axis=1)
        return working | joint_components(grid, mode["rho"], variance, working["weight"])

    # Any ordinary point will do to start from. In order: log phi, low and gap for each response;
    # then log rho, log alpha and omega for each structure, where omega = 0 could tie eigenvalues.
    start = np.concatenate(
        [
            np.repeat([1.0, -2.0, 4.0], responses),
            np.repeat([-1.0] * 2 + [0.0] * responses + [0.1] * (responses - 1), structures),
        ]
    )
    data = {
        "S": structures,
        "R": responses,
        "I": len(grid.p_focal),
        "J": len(grid.p_alternate),
        "p_focal": grid.p_focal,
        "p_alternate": grid.p_alternate,
        "jitter_focal": jitter(grid.p_focal),
        "jitter_alternate": jitter(grid.p_alternate),
        **sums,
        **priors.stan_data(),
        **working_values(sums, OrderedBeta(np.zeros(shape), np.e, -2, 2)),
        **split_components(grid, np.array([], dtype=int)),
    }
    return run_pilot(runner.model, data, start, sums["zeros"].size, refresh)


def fit_ratings(
    runner: Runner, trials: pd.DataFrame, priors: RatingsPriors, repeated_measures: str = "weight"
) -> Fit:
    grid = Grid.of(trials)
    dims = {name: axes for name, axes in DIMS.items() if name != "omega" or len(grid.responses) > 1}
    data = stan_data(runner, trials, priors, repeated_measures)
    return runner.sample("gaussian_process", data, dims, grid.coords | {"axis": list(AXES)})
