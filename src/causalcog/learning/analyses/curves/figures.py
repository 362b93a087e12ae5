"""Draws the checks of the learning curves: their fit to the data, and the mixing of the chains."""

from collections.abc import Iterator

from causalcog.analyses.inputs import Inputs
from causalcog.learning.figures.charts import line
from causalcog.presentation.labels import wrapped
from causalcog.presentation.plotting import (
    PALETTE,
    Captioned,
    as_percent,
    legend_below,
    new_figure,
    panels,
)
from causalcog.report.rank_figure import rank_figure
from causalcog.tables import select


def figures(inputs: Inputs) -> Iterator[Captioned]:
    """Yield observed against replicated accuracy, for up to 16 conditions, and the rank plots."""
    conditions = inputs.design.conditions_in_order[:16]
    figure = new_figure(0.5 + 2 * -(-len(conditions) // 4), 7 if len(conditions) > 1 else 4.6)
    axes = panels(figure, len(conditions), 4, sharey=True)
    for panel, condition in zip(axes, conditions):
        rows = select(inputs["curve_checks"], condition=condition)
        line(panel, rows, "expected", PALETTE[1], 0, "Fitted curve, with 95% of replicates")
        panel.plot(rows["trial"], rows["observed"], "x", color="black", label="People")
        panel.set_title(wrapped(condition, 20))
    axes[0].set_ylabel("Edges right")
    as_percent(axes[0])
    legend_below(figure, axes[0])
    caption = "Observed accuracy against that of data replicated from the fitted curves."
    yield Captioned("curve_checks", figure, caption)
    yield rank_figure(inputs["ranks"])
