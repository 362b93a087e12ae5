"""Summarises the Gaussian process's draws of the mean ratings, their slopes and their trends."""

import numpy as np
import pandas as pd

from causalcog.analyses.inputs import Inputs, Results
from causalcog.presentation.labels import term
from causalcog.ratings.surface.posterior import Surfaces
from causalcog.stats.intervals import summarise_posterior
from causalcog.stats.stan.draws import load_posterior

REQUIRES = ("surfaces",)
SLOPES = ("slope_focal", "slope_alternate")
SIMULTANEOUS = 0.975  # the slopes and the trends share 5%


def analyse(inputs: Inputs) -> Results:
    """Return `surfaces`, with a row for each cell and response, and `trends`, with one for each
    response, surface and axis."""
    responses = list(inputs.design.ratings)
    repeats = inputs.settings["repeated_measures"]
    fitted = Surfaces(
        load_posterior(inputs.posterior), inputs["clean"], inputs.design, repeats, inputs.rng()
    )
    grid, ratings = fitted.grid, fitted.trials[responses]
    columns = {
        "n": grid.cells.totals(ratings.notna()).astype(int),
        "observed": grid.cells.means(ratings),
    }
    columns |= {f"mean_{k}": v for k, v in summarise_posterior(fitted.means, 95).items()}
    rated = columns["n"] > 0
    slopes = []
    for axis, name in enumerate(SLOPES):
        varies = grid.shape[axis + 1] > 1  # or only the prior would speak
        draws = fitted.slopes(axis) if varies else fitted.means
        slope = summarise_posterior(draws, 95)
        slope["sign"] = (slope["low95"] > 0).astype(float) - (slope["high95"] < 0)
        columns |= {f"{name}_{k}": v if varies else v * np.nan for k, v in slope.items()}
        slopes += [draws[:, rated]] * varies
    trends, changes = _trends(fitted, rated)
    trends["clear"] = _simultaneously_clear(changes)
    if repeats == "weight":  # among so many slopes, some would be clear by chance
        of_slope = np.tile(np.array(responses)[np.nonzero(rated)[0]], len(slopes))
        sloping = {
            *of_slope[_simultaneously_clear(np.hstack(slopes))],
            *trends["response"][trends["clear"]],
        }
        for name in SLOPES:
            columns[f"{name}_sign"] *= np.isin(responses, list(sloping))[:, None]
            columns[f"{name}_sign"] += 0  # no negative zeros

    parts = (
        grid.cells.table.assign(response=name, **{k: v[number] for k, v in columns.items()})
        for number, name in enumerate(responses)
    )
    table = pd.concat(parts)
    table["surface"] = table.index // (grid.shape[1] * grid.shape[2])
    order = [*grid.surfaces, "response", *grid.axes, *columns]
    return {"surfaces": table.sort_values("surface", kind="stable")[order], "trends": trends}


def _simultaneously_clear(draws: np.ndarray) -> np.ndarray:
    """Return which columns' intervals exclude zero, once all are widened to hold together."""
    median, sd = np.median(draws, axis=0), draws.std(axis=0)
    farthest = (abs(draws - median) / sd).max(axis=1, initial=0)
    return abs(median) / sd > np.quantile(farthest, SIMULTANEOUS)


def _trends(fitted: Surfaces, rated: np.ndarray) -> tuple[pd.DataFrame, np.ndarray]:
    """Fit a plane through each surface's mean ratings. Return its change along each axis as a
    table, and the draws of those changes as (draws, rows).

    Only cells with data count, which `rated` marks as (responses, cells).
    """
    grid = fitted.grid
    axes = [axis for axis, levels in zip(grid.axes, grid.levels) if len(levels) > 1]
    x = grid.cells.table[axes].to_numpy()
    surface = np.arange(len(x)) // (grid.shape[1] * grid.shape[2])
    rows: list[tuple] = []
    draws = np.empty((len(fitted.means), 0))
    for r, response in enumerate(fitted.design.ratings):
        for s, name in enumerate(grid.names(term)):
            used = rated[r] & (surface == s)
            plane = np.column_stack([x[used], np.ones(used.sum())])
            if used.any() and np.linalg.matrix_rank(plane) > len(axes):
                slopes = fitted.means[:, r, used] @ np.linalg.pinv(plane)[:-1].T
                changes = slopes * np.ptp(x[used], axis=0)
                draws = np.hstack([draws, changes])
                summary = summarise_posterior(changes, 95)
                by_axis = zip(axes, summary["median"], summary["low95"], summary["high95"])
                rows += [(response, name, *one) for one in by_axis]
    columns = ["response", "surface", "along", "change", "low95", "high95"]
    return pd.DataFrame(rows, columns=columns), draws
