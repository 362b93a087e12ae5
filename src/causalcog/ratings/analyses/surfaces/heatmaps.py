"""Heat maps of the mean ratings above those of the theories: Figures 3, 4 and B1 to B3."""

from typing import Any

import numpy as np
import pandas as pd
import seaborn as sns

from causalcog.presentation.labels import MEASURE_LABELS, term, wrapped
from causalcog.presentation.plotting import (
    Axes,
    Figure,
    SubFigure,
    new_figure,
    panels,
)
from causalcog.presentation.prose import Scale
from causalcog.ratings.surface.grid import Grid

NO_DATA = "0.88"
MAX_ARROWS = 13  # along an axis
MAX_SURFACES, MAX_TICKS = 12, 5
MAX_VECTOR_CELLS = 400  # more would bloat a PDF


def _height_of(grid: Grid, predictions: pd.DataFrame) -> float:
    """Return the inches that the theories' maps need."""
    return 1.05 + min(len(grid.surfaces), MAX_SURFACES) * 5.2 / predictions["model"].nunique()


def surface_figure(
    grid: Grid, cells: pd.DataFrame, predictions: pd.DataFrame | None, scale: Scale
) -> Figure:
    """Draw a response's fitted means and, below them, each theory's predictions if there are any.

    `cells` holds one response's rows of `surfaces`, and `predictions` one measure's rows.
    """
    count = min(len(grid.surfaces), MAX_SURFACES)
    heights = [0.5 + (2.6 if count < 3 else 1.9) * -(-count // 3)]
    heights += [] if predictions is None else [_height_of(grid, predictions)]
    figure = new_figure(sum(heights), 7 if predictions is not None or count > 1 else 4.4)
    parts = figure.subfigures(len(heights), 1, squeeze=False, height_ratios=heights).ravel()
    _draw_ratings(parts[0], grid, cells, scale)
    if predictions is not None:
        parts[0].suptitle("A  People", x=0.005, ha="left", size="large")
        _draw_predictions(parts[1], grid, predictions, "B  ")
    return figure


def predictions_figure(grid: Grid, predictions: pd.DataFrame) -> Figure:
    """Draw the theories' predictions alone, given one measure's rows."""
    figure = new_figure(_height_of(grid, predictions) + 0.15)
    _draw_predictions(figure.add_subfigure(figure.add_gridspec()[0]), grid, predictions)
    return figure


def _as_images(grid: Grid, values: pd.Series) -> np.ndarray:
    """Turn a value for each cell into an image for each surface, with the first axis across."""
    return values.to_numpy().reshape(grid.shape).mT[:MAX_SURFACES]


def _heat_map(axes: Axes, values: np.ndarray, limits: tuple[float, float]) -> Any:
    """Draw one image with its first row lowest, and return what a colour bar describes."""
    bare = {"cbar": False, "xticklabels": False, "yticklabels": False}
    looks = {"cmap": "viridis", "rasterized": values.size > MAX_VECTOR_CELLS}
    sns.heatmap(values, vmin=limits[0], vmax=limits[1], ax=axes, **bare, **looks)
    axes.set(facecolor=NO_DATA, ylim=(0, len(values)))
    return axes.collections[0]


def _mark_levels(axis: Any, levels: np.ndarray, shown: np.ndarray, starts: Any = (0,)) -> None:
    """Label the levels at the positions `shown`, in each map that `starts` along an axis."""
    ticks = np.add.outer(starts, shown + 0.5).ravel()
    axis.set_ticks(ticks, [f"{levels[index]:.3g}" for index in shown] * len(starts), rotation=0)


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
        image = _heat_map(panel, means[number], (np.nanmin(means), np.nanmax(means)))
        for axis, levels in zip((panel.xaxis, panel.yaxis), grid.levels):
            _mark_levels(axis, levels, np.arange(0, len(levels), -(-len(levels) // MAX_TICKS)))
        panel.set_box_aspect(1)
        panel.set(title=wrapped(name, 26), **dict(zip(("xlabel", "ylabel"), map(term, grid.axes))))
        if steepest:
            _draw_arrows(panel, across[number] / steepest, up[number] / steepest)
    words = f"Fitted mean {cells['response'].iloc[0]}{' (%)' * bool(scale.unit)}"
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
        x[drawn] + 0.5,
        y[drawn] + 0.5,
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


def _tiled(part: SubFigure, images: np.ndarray, grid: Grid, limits: tuple) -> tuple[Axes, Any]:
    """Draw (rows, columns, y, x) images side by side in one panel, which is far quicker than many.

    Return the panel, and what a colour bar describes.
    """
    finer = [-(-10 // size) for size in images.shape[2:]]  # so that a gap can be under one cell
    images = images[::-1].repeat(finer[0], axis=2).repeat(finer[1], axis=3)
    rows, columns, height, width = images.shape
    gap_y, gap_x = height // 5, width // 5
    spaced = np.pad(images, [(0, 0), (0, 0), (0, gap_y), (0, gap_x)], constant_values=np.nan)
    axes = part.subplots()
    image = _heat_map(axes, np.block(list(map(list, spaced)))[:-gap_y, :-gap_x], limits)
    for axis, band, levels, count, size, gap, step in (
        (axes.xaxis, axes.axvspan, grid.levels[0], columns, width, gap_x, finer[1]),
        (axes.yaxis, axes.axhspan, grid.levels[1], rows, height, gap_y, finer[0]),
    ):
        starts = np.arange(count) * (size + gap)
        ends = np.unique([0, size - step])
        _mark_levels(axis, levels.repeat(step), ends, starts + (step - 1) / 2)
        for start in starts[1:]:
            band(start - gap, start, color="white", linewidth=0)
    return axes, image


def _draw_predictions(
    part: SubFigure, grid: Grid, predictions: pd.DataFrame, letter: str = ""
) -> None:
    """Draw the predictions, with a row for each surface and a column for each theory."""
    measure, theories = predictions["measure"].iloc[0], list(predictions["model"].unique())
    values = predictions["value"] if measure == "mean" else as_certainty(predictions)
    limits = min(0, values.min()), max(1, values[np.isfinite(values)].max())
    by_cell = grid.cells.table.merge(predictions.assign(value=values), how="left")
    images = [_as_images(grid, by_cell.loc[by_cell["model"] == one, "value"]) for one in theories]
    axes, image = _tiled(part, np.stack(images, axis=1), grid, limits)
    axes.set(**dict(zip(("xlabel", "ylabel"), map(term, grid.axes))))

    def middles(count: int) -> np.ndarray:
        return (1.2 * np.arange(count) + 0.5) / (1.2 * count - 0.2)

    on_panel: dict = {"transform": axes.transAxes}
    for x, theory in zip(middles(len(theories)), theories):
        axes.text(
            x,
            1.02,
            wrapped(theory, 70 // max(5, len(theories))),
            ha="center",
            va="bottom",
            **on_panel,
        )
    for y, name in zip(middles(len(images[0]))[::-1], grid.names(term)):
        words = wrapped(name, 75 // max(5, len(theories)))
        axes.text(1.008, y, words, rotation=270, va="center", **on_panel)
    scale = "Causal strength" if measure == "mean" else "Certainty"
    part.colorbar(image, ax=axes, label=scale, shrink=0.85, aspect=9 * len(images[0]), pad=0.02)
    title = "Theories" if measure == "mean" else f"Theories, by {MEASURE_LABELS[measure]}"
    part.suptitle(letter + title, x=0.005, ha="left", size="large")
