"""Draws the rates of switching to and from the correct edge, with their baselines."""

from collections.abc import Iterator

import pandas as pd

from causalcog.analyses.inputs import Inputs
from causalcog.learning.figures.charts import bars
from causalcog.presentation.labels import label
from causalcog.presentation.plotting import Captioned, colours, legend_below, new_figure, panels
from causalcog.tables import select


def figures(inputs: Inputs) -> Iterator[Captioned]:
    """Yield the rates among all responses, beside those among responses that could switch."""
    figure, switches = new_figure(2.9), inputs["switches"]
    axes, palette = panels(figure, 2, 2), colours(inputs.design.conditions_in_order)
    ticks = {switch: label(switch) for switch in switches["switch"].unique()}
    titles = {"all": "Of all responses", "could_switch": "Of those that could switch that way"}
    for panel, (among, title) in zip(axes, titles.items()):
        rows = select(switches, among=among)
        both = pd.concat(
            [rows.assign(source="people"), rows.assign(source="model", share=rows["baseline"])]
        )
        bars(panel, both, "switch", ticks, "condition", palette, "From accuracy alone")
        panel.set(title=title, ylabel="Responses that switched")
    legend_below(figure, axes[0])
    caption = (
        "Responses that left or found the correct edge, with 95% intervals. Circles are the rates "
        "of responders who differ between conditions only in accuracy."
    )
    yield Captioned("switches", figure, caption)
