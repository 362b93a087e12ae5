"""Draws the checks of the learning curves: their fit to the data, and the mixing of the chains."""

from collections.abc import Iterator

from causalcog.analyses.inputs import Inputs
from causalcog.learning.figures.charts import by_trial
from causalcog.presentation import marks
from causalcog.presentation.labels import wrapped
from causalcog.presentation.plotting import (
    PALETTE,
    Captioned,
    as_percent,
    facets,
    legend_below,
)
from causalcog.report.rank_figure import rank_figure
from causalcog.tables import select


def figures(inputs: Inputs) -> Iterator[Captioned]:
    """Yield observed against replicated accuracy, for up to 16 conditions, and the rank plots."""
    checks, curve = inputs["curve_checks"], "Fitted curve, with 95% of replicates"
    grid = facets(checks, "condition", inputs.design.conditions_in_order[:16], 4, 1.9)
    for condition, panel in grid.axes_dict.items():
        rows = select(checks, condition=condition)
        by_trial(panel, rows, "expected", "condition", {condition: PALETTE[1]}, label=curve)
        people: dict = {"color": marks.INK, "marker": "x", "linewidth": 0.8, "label": "People"}
        marks.points(panel, rows["trial"], rows[["observed"]], "observed", **people)
        panel.set(title=wrapped(condition, 20), xlabel="")
    grid.set_axis_labels("Trial", "Edges right")
    as_percent(panel)
    legend_below(grid.figure, panel)
    caption = "Observed accuracy against that of data replicated from the fitted curves."
    yield Captioned("curve_checks", grid.figure, caption)
    yield rank_figure(inputs["ranks"])
