"""Posterior mean ratings and slopes in every cell."""

import numpy as np
import pandas as pd
import xarray as xr

from causalcog.ratings.surface.grid import Grid
from causalcog.ratings.surface.kernel import draw_slopes
from causalcog.ratings.surface.repeats import shared_level_sd
from causalcog.stats.families.ordered_beta import OrderedBeta
from causalcog.stats.intervals import summarise_posterior
from causalcog.stats.stan.draws import pooled


def rating_distribution(posterior: xr.Dataset) -> OrderedBeta:
    """By (draw, structure, response, cell)."""
    f = pooled(posterior["f"])
    phi, low, gap = (pooled(posterior[name])[:, None, :, None] for name in ("phi", "low", "gap"))
    return OrderedBeta(f.reshape(*f.shape[:3], -1), phi, low, low + gap)


def slope_draws(posterior: xr.Dataset, axis: int, rng: np.random.Generator) -> np.ndarray:
    """Slopes of f along P(focal), axis 0, or P(alternate), as (draw, structure, response, cell)."""
    f, rho, alpha = (pooled(posterior[name]) for name in ("f", "rho", "alpha"))
    omega = pooled(posterior["omega"])[..., None] if "omega" in posterior else rho[..., :0]
    levels = posterior["p_focal"].to_numpy(), posterior["p_alternate"].to_numpy()
    if axis:
        f, rho, levels = f.mT, rho[..., ::-1], (levels[1], levels[0])
    slopes = np.stack(
        [
            draw_slopes(f[:, s], levels, rho[:, s], alpha[:, s], omega[:, s], rng)
            for s in range(f.shape[1])
        ],
        axis=1,
    )
    return (slopes.mT if axis else slopes).reshape(*f.shape[:3], -1)


def surface_table(
    posterior: xr.Dataset, trials: pd.DataFrame, repeated_measures: str, seed: int
) -> pd.DataFrame:
    grid, rng = Grid.of(trials), np.random.default_rng(seed)
    columns = {"n": grid.counts(trials).astype(int), "observed": grid.means(trials)}

    def add(name: str, draws: np.ndarray) -> None:
        columns.update({f"{name}_{k}": v for k, v in summarise_posterior(draws, 95).items()})

    means = rating_distribution(posterior).mean
    if repeated_measures == "weight":
        level_sd = shared_level_sd(trials, grid, means.mean(axis=0))
        means += rng.normal(0, level_sd, means.shape[:3])[..., None]
    add("mean", means.clip(0, 1))
    for axis, name in enumerate(["slope_focal", "slope_alternate"]):
        add(name, slope_draws(posterior, axis, rng))
        arrow = (columns[f"{name}_low95"] > 0).astype(float) - (columns[f"{name}_high95"] < 0)
        columns[f"{name}_sign"] = arrow
        if grid.shape[axis + 1] == 1:  # only the prior would speak
            for column in (column for column in columns if column.startswith(name)):
                columns[column] = np.full(arrow.shape, np.nan)

    index = pd.MultiIndex.from_product(list(grid.coords.values()), names=list(grid.coords))
    return pd.DataFrame({name: one.ravel() for name, one in columns.items()}, index).reset_index()
