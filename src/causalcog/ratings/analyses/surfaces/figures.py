"""Draws the figures of the section "Ratings across probabilities"."""

from collections.abc import Iterator

import numpy as np

from causalcog.analyses.inputs import Inputs
from causalcog.presentation.labels import MEASURE_LABELS
from causalcog.presentation.plotting import Captioned
from causalcog.presentation.prose import Scale
from causalcog.ratings.analyses.surfaces.heatmaps import surface_figure
from causalcog.ratings.surface.grid import Grid
from causalcog.study.columns import UNCERTAINTIES
from causalcog.tables import select


def figures(inputs: Inputs) -> Iterator[Captioned]:
    grid, predicted = Grid.of(inputs["clean"], inputs.design), "predictions" in inputs.tables
    for name, response in inputs.design.responses.items():
        cells = select(inputs["surfaces"], response=name)
        measures = (
            ["mean"]
            if name == "judgment"
            else ["sd", *(one for one in UNCERTAINTIES if one != "sd")]
        )
        for measure in measures if predicted else measures[:1]:
            predictions = select(inputs["predictions"], measure=measure) if predicted else None
            caption = f"Mean {name}"
            if predicted:
                certainty = (
                    f"certainty (B): one minus the {MEASURE_LABELS[measure]} of its causal "
                    f"strength, scaled from 0 to 1"
                )
                caption += (
                    f" (A) and each theory's {'prediction (B)' if measure == 'mean' else certainty}"
                )
            if cells.filter(like="_sign").abs().gt(0).any(axis=None):
                caption += (
                    ". Arrows point uphill where a slope is clear, and longer ones are steeper"
                )
            if cells["n"].eq(0).any() or (
                predictions is not None and not np.isfinite(predictions["value"]).all()
            ):
                caption += ". Grey cells have no data, or no finite prediction"
            figure = surface_figure(grid, cells, predictions, Scale.of(response))
            yield Captioned(
                name if measure == "mean" else f"{name}_{measure}", figure, f"{caption}."
            )
