"""Draws the fitted mean ratings as heat maps, above the theories' predictions."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from causalcog.analyses.inputs import Inputs
from causalcog.presentation.labels import MEASURE_LABELS
from causalcog.presentation.plotting import Captioned
from causalcog.presentation.prose import Scale
from causalcog.ratings.analyses.surfaces.heatmaps import predictions_figure, surface_figure
from causalcog.ratings.surface.grid import Grid
from causalcog.study.columns import MAIN_MEASURE, UNCERTAINTIES
from causalcog.tables import select


def figures(inputs: Inputs) -> Iterator[Captioned]:
    """Yield a heat map of each rating, and the theories' other measures of uncertainty alone."""
    grid, predicted = Grid.of(inputs["clean"], inputs.design), "predictions" in inputs.tables
    for name, response in inputs.design.ratings.items():
        cells, measure = select(inputs["surfaces"], response=name), MAIN_MEASURE[name]
        predictions = select(inputs["predictions"], measure=measure) if predicted else None
        caption = f"Mean {name}, as smoothed by the Gaussian process"
        if cells.filter(like="_sign").abs().gt(0).any(axis=None):
            caption += ", with arrows that point uphill where a slope is clear"
        caption += "." + " Grey cells have no data." * bool(cells["n"].eq(0).any())
        if predictions is not None:
            caption = f"A: {caption} B: {_of_theories(predictions)}"
        figure = surface_figure(grid, cells, predictions, Scale.of(response))
        yield Captioned(name if measure == "mean" else f"{name}_{measure}", figure, caption)
    if predicted and "confidence" in inputs.design.ratings:
        for measure in (one for one in UNCERTAINTIES if one != MAIN_MEASURE["confidence"]):
            predictions = select(inputs["predictions"], measure=measure)
            figure = predictions_figure(grid, predictions)
            yield Captioned(f"confidence_{measure}", figure, _of_theories(predictions))


def _of_theories(predictions: pd.DataFrame) -> str:
    """Say what the theories' heat maps show under one measure."""
    measure = predictions["measure"].iloc[0]
    certainty = (
        f"certainty: one minus the {MEASURE_LABELS[measure]} of its causal strength, scaled from "
        "0 to 1"
    )
    grey = " Grey cells have no finite prediction." * (not np.isfinite(predictions["value"]).all())
    return f"Each theory's {'prediction' if measure == 'mean' else certainty}.{grey}"
