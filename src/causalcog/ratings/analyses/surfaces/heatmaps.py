"""Heat maps of the mean ratings above those of the theories: Figures 3, 4 and B1 to B3."""

from typing import Any

import numpy as np
import pandas as pd

from causalcog.presentation.labels import MEASURE_LABELS, term, wrapped
from causalcog.presentation.plotting import Axes, Figure, SubFigure, new_figure, panels
from causalcog.presentation.prose import Scale
from causalcog.ratings.surface.grid import Grid

NO_DATA = "0.88"
MAX_ARROWS = 13  # along an axis
MAX_SURFACES = 12


def surface_figure(
    grid: Grid, cells: pd.DataFrame, predictions: pd.DataFrame | None, scale: Scale
) -> Figure:
    """Draw a response's fitted means and, below them, each theory's predictions if there are any.

    `cells` holds one response's rows of `surfaces`, and `predictions` one measure's rows.
    """
    count = min(len(grid.surfaces), MAX_SURFACES)
    heights = [0.5 + (2.6 if count < 3 else 1.9) * -(-count // 3)]
    if predictions is not None:
        heights.append(0.95 + count * 5.3 / predictions["model"].nunique())
    figure = new_figure(sum(heights), 7 if predictions is not None or count > 1 else 4.4)
    parts = figure.subfigures(len(heights), 1, squeeze=False, height_ratios=heights).ravel()
    _draw_ratings(parts[0], grid, cells, scale)
    if predictions is not None:
        parts[0].suptitle("A  People", x=0.005, ha="left", weight="bold")
        _draw_predictions(parts[1], grid, predictions)
    return figure


def _as_images(grid: Grid, values: pd.Series) -> np.ndarray:
    """Turn a value for each cell into an image for each surface, with the first axis across."""
    return values.to_numpy().reshape(grid.shape).mT[:MAX_SURFACES]


def _heat_map(
    axes: Axes, grid: Grid, values: np.ndarray, limits: tuple[float, float], ticks: int
) -> Any:
    """Draw one image, with colours between `limits` and up to `ticks` labels an axis, and return
    it."""
    axes.set(facecolor=NO_DATA, box_aspect=1)
    axes.spines[:].set_visible(False)
    image = axes.imshow(
        values,
        "viridis",
        vmin=limits[0],
        vmax=limits[1],
        origin="lower",
        aspect="auto",
        interpolation="none",
    )
    axes.set_yticks([])
    for axis, levels, _ in zip((axes.xaxis, axes.yaxis), grid.levels, grid.axes):
        shown = np.arange(0, len(levels), -(-len(levels) // ticks))
        if ticks == 2:
            shown = np.unique([0, len(levels) - 1])
        axis.set_ticks(shown, [f"{levels[index]:.3g}" for index in shown])
    return image


def _draw_ratings(part: SubFigure, grid: Grid, cells: pd.DataFrame, scale: Scale) -> None:
    """Draw a panel of mean ratings for each surface, with arrows where a slope is clear."""
    rated = cells["n"] > 0
    means = _as_images(grid, scale.low + scale.span * cells["mean_median"].where(rated))
    clear_slopes = (
        cells[f"slope_{name}_median"] * cells[f"slope_{name}_sign"].abs()
        for name in ("focal", "alternate")
    )
    across, up = (_as_images(grid, slope.where(rated).fillna(0)) for slope in clear_slopes)
    steepest = np.hypot(across, up).max()
    axes = panels(part, len(means), 3)
    for number, (panel, name) in enumerate(zip(axes, grid.names(term))):
        image = _heat_map(panel, grid, means[number], (np.nanmin(means), np.nanmax(means)), ticks=5)
        panel.set(title=wrapped(name, 26), **dict(zip(("xlabel", "ylabel"), map(term, grid.axes))))
        if steepest:
            _draw_arrows(panel, across[number] / steepest, up[number] / steepest)
    words = f"Mean {cells['response'].iloc[0]}{' (%)' * bool(scale.unit)}"
    part.colorbar(image, ax=axes, label=words, shrink=0.85, aspect=18, panchor=False)


def _draw_arrows(axes: Axes, across: np.ndarray, up: np.ndarray) -> None:
    """Draw arrows that point uphill, given each cell's slopes as shares of the steepest."""
    y, x = np.indices(across.shape)
    steps = [-(-count // MAX_ARROWS) for count in across.shape]
    drawn = (
        (np.hypot(across, up) > 0)
        & (y % steps[0] == steps[0] // 2)
        & (x % steps[1] == steps[1] // 2)
    )
    cell = min(*np.divide(steps, across.shape), 0.2)
    slope = np.hypot(across, up)[drawn]
    length = cell * (0.5 + 0.42 * slope) / slope  # even the gentlest has a visible shaft
    axes.quiver(
        x[drawn],
        y[drawn],
        across[drawn] * length,
        up[drawn] * length,
        scale=1,
        scale_units="width",
        pivot="mid",
        width=0.008,
        headlength=4,
        headaxislength=3.6,
        color="white",
        edgecolor="0.15",
        linewidth=0.25,
    )


def as_certainty(predictions: pd.DataFrame) -> pd.Series:
    """Return one minus the uncertainty, scaled from 0 to 1 for each theory over all structures."""
    values = predictions["value"].where(np.isfinite(predictions["value"]))
    by_theory = values.groupby(predictions["model"])
    low, high = by_theory.transform("min"), by_theory.transform("max")
    return 1 - (values - low) / (high - low).clip(lower=1e-9)


def _draw_predictions(part: SubFigure, grid: Grid, predictions: pd.DataFrame) -> None:
    """Draw the predictions, with a row for each surface and a column for each theory."""
    measure, theories = predictions["measure"].iloc[0], list(predictions["model"].unique())
    values = predictions["value"] if measure == "mean" else as_certainty(predictions)
    limits = min(0, values.min()), max(1, values[np.isfinite(values)].max())
    by_cell = grid.cells.table.merge(predictions.assign(value=values), how="left")
    images = [_as_images(grid, by_cell.loc[by_cell["model"] == one, "value"]) for one in theories]
    axes = panels(part, len(images[0]) * len(theories), len(theories))
    names = [*map(term, grid.axes), ""]
    for number, panel in enumerate(axes):
        row, column = divmod(number, len(theories))
        image = _heat_map(panel, grid, images[column][row], limits, ticks=2)
        if row == 0:
            panel.set_title(wrapped(theories[column], 13), size="medium")
        if column == 0:
            panel.set_ylabel(f"{wrapped(grid.names(term)[row], 15)}\n{names[1]}")
        else:
            panel.set_yticks([])
        if row < len(images[0]) - 1:
            panel.set_xticks([])
        else:
            panel.set_xlabel(names[0])
    scale = "Causal strength" if measure == "mean" else "Certainty"
    part.colorbar(image, ax=axes, label=scale, shrink=0.85, aspect=9 * len(axes) / len(theories))
    title = "B  Theories" if measure == "mean" else f"B  Theories, by {MEASURE_LABELS[measure]}"
    part.suptitle(title, x=0.005, ha="left", weight="bold")
