"""Draws the fitted mean ratings as heat maps, above the theories' predictions."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from causalcog.analyses.inputs import Inputs
from causalcog.presentation.labels import MEASURE_LABELS
from causalcog.presentation.plotting import Captioned
from causalcog.presentation.prose import Scale
from causalcog.ratings.analyses.surfaces.heatmaps import surface_figure
from causalcog.ratings.surface.grid import Grid
from causalcog.study.columns import UNCERTAINTIES
from causalcog.tables import select


def figures(inputs: Inputs) -> Iterator[Captioned]:
    """Yield a heat map of judgment, and one of confidence for each measure of uncertainty."""
    grid = Grid.of(inputs["clean"], inputs.design)
    predicted = "predictions" in inputs.tables
    for name, response in inputs.design.ratings.items():
        cells = select(inputs["surfaces"], response=name)
        measures = ["mean"] if name == "judgment" else list(dict.fromkeys(["sd", *UNCERTAINTIES]))
        for measure in measures if predicted else measures[:1]:
            predictions = select(inputs["predictions"], measure=measure) if predicted else None
            yield Captioned(
                name if measure == "mean" else f"{name}_{measure}",
                surface_figure(grid, cells, predictions, Scale.of(response)),
                _caption(name, measure, cells, predictions),
            )


def _caption(name: str, measure: str, cells: pd.DataFrame, predictions: pd.DataFrame | None) -> str:
    """Return a heat map's caption, which explains arrows and grey cells only if it has some."""
    caption = f"Mean {name}"
    if predictions is not None:
        caption += " (A) and each theory's " + (
            "prediction (B)"
            if measure == "mean"
            else f"certainty (B): one minus the {MEASURE_LABELS[measure]} of its causal strength, "
            "scaled from 0 to 1"
        )
    if cells.filter(like="_sign").abs().gt(0).any(axis=None):
        caption += ". Arrows point uphill where a slope is clear, and longer ones are steeper"
    undefined = predictions is not None and not np.isfinite(predictions["value"]).all()
    if cells["n"].eq(0).any() or undefined:
        caption += ". Grey cells have no data, or no finite prediction"
    return f"{caption}."
