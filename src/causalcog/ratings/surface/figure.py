"""Heat maps of the mean ratings above those of the models: Figures 3, 4 and B1 to B3."""

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.colors import Normalize
from matplotlib.figure import Figure, SubFigure
from matplotlib.image import AxesImage

from causalcog.causal.predict import NEGLIGIBLE
from causalcog.labels import AXIS_LABELS, MEASURE_LABELS, wrapped
from causalcog.plotting import new_figure, panels
from causalcog.tables import select

COLOURS = colormaps["viridis"].with_extremes(bad="0.88")
MAX_ARROWS = 13  # along an axis


def surface_figure(
    surfaces: pd.DataFrame, predictions: pd.DataFrame, response: str, measure: str
) -> Figure:
    surfaces, predictions = (
        select(surfaces, response=response),
        select(predictions, measure=measure),
    )
    structures, models = surfaces["structure"].nunique(), predictions["model"].nunique()
    heights = [0.5 + (2.6 if structures < 3 else 1.9) * -(-structures // 3)]
    heights.append(0.95 + structures * 5.3 / models)
    figure = new_figure(sum(heights))
    above, below = figure.subfigures(2, 1, squeeze=False, height_ratios=heights).ravel()
    _draw_ratings(above, surfaces, response)
    _draw_predictions(below, predictions, measure)
    return figure


def _as_grid(cells: pd.DataFrame, values: pd.Series) -> np.ndarray:
    """P(alternate) down the rows and P(focal) across."""
    return values.to_numpy().reshape(cells["p_focal"].nunique(), -1).T


def _heat_map(
    axes: Axes, cells: pd.DataFrame, values: pd.Series, norm: Normalize, ticks: int
) -> AxesImage:
    grid = _as_grid(cells, values)
    image = axes.imshow(grid, COLOURS, norm, origin="lower", aspect="auto", interpolation="none")
    axes.set_box_aspect(1)
    axes.spines[:].set_visible(False)
    for axis, name in zip((axes.xaxis, axes.yaxis), AXIS_LABELS):
        levels = cells[name].unique()
        shown = np.arange(0, len(levels), -(-len(levels) // ticks))
        if ticks == 2:
            shown = np.unique([0, len(levels) - 1])
        axis.set_ticks(shown, [f"{levels[index]:.3g}" for index in shown])
    return image


def _draw_ratings(part: SubFigure, surfaces: pd.DataFrame, response: str) -> None:
    groups = surfaces.groupby("structure")
    axes = panels(part, len(groups), 3)
    means = surfaces["mean_median"].where(surfaces["n"] > 0)
    norm = Normalize(means.min(), means.max())
    slopes = {
        name: surfaces[f"slope_{name}_median"].where(surfaces["n"] > 0).fillna(0)
        * surfaces[f"slope_{name}_sign"].abs().fillna(0)
        for name in ("focal", "alternate")
    }
    steepest = np.hypot(*slopes.values()).max()
    for panel, (structure, cells) in zip(axes, groups):
        image = _heat_map(panel, cells, means[cells.index], norm, ticks=5)
        panel.set(title=wrapped(structure, 26), xlabel="P(focal)", ylabel="P(alternate)")
        if steepest:
            _draw_arrows(
                panel, *(_as_grid(cells, one[cells.index]) / steepest for one in slopes.values())
            )
    part.colorbar(image, ax=axes, label=f"Mean {response}", shrink=0.85, aspect=18, panchor=False)
    part.suptitle("A  People", x=0.005, ha="left", weight="bold")


def _draw_arrows(axes: Axes, across: np.ndarray, up: np.ndarray) -> None:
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
    """One minus the uncertainty, scaled to 0 to 1 for each model over all structures."""
    values = predictions["value"].where(np.isfinite(predictions["value"]))
    by_model = values.groupby(predictions["model"])
    low, high = by_model.transform("min"), by_model.transform("max")
    return 1 - (values - low) / (high - low).clip(lower=NEGLIGIBLE)


def _draw_predictions(part: SubFigure, predictions: pd.DataFrame, measure: str) -> None:
    values = predictions["value"] if measure == "mean" else as_certainty(predictions)
    norm = Normalize(min(0, values.min()), max(1, values[np.isfinite(values)].max()))
    groups = predictions.groupby(["structure", "model"], sort=False)
    models = predictions["model"].nunique()
    axes = panels(part, len(groups), models)
    for number, (panel, ((structure, model), cells)) in enumerate(zip(axes, groups)):
        image = _heat_map(panel, cells, values[cells.index], norm, ticks=2)
        if number < models:
            panel.set_title(wrapped(model, 13), size="medium")
        if number % models == 0:
            panel.set_ylabel(f"{wrapped(structure, 15)}\nP(alternate)")
        else:
            panel.set_yticks([])
        if number < len(axes) - models:
            panel.set_xticks([])
        else:
            panel.set_xlabel("P(focal)")
    scale = "Causal strength" if measure == "mean" else "Certainty"
    part.colorbar(image, ax=axes, label=scale, shrink=0.85, aspect=9 * len(axes) / models)
    title = "B  Models" if measure == "mean" else f"B  Models, by {MEASURE_LABELS[measure]}"
    part.suptitle(title, x=0.005, ha="left", weight="bold")
