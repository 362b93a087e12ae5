"""Draws the responses for the edge between X and Y after a negative explanation."""

from collections.abc import Iterator

from causalcog.analyses.inputs import Inputs
from causalcog.learning.figures.charts import bars
from causalcog.presentation.plotting import Captioned, colours, legend_below, new_figure, panels
from causalcog.tables import select


def figures(inputs: Inputs) -> Iterator[Captioned]:
    """Yield the shares of no edge and of the reverse edge, with a panel for each template."""
    shares, palette = inputs["named_edge"], colours(inputs.design.conditions_in_order)
    shown = {name: colour for name, colour in palette.items() if shares["condition"].eq(name).any()}
    titles = {
        "factual": "“Y activated, but not\nbecause X activated”",
        "counterfactual": "“Y would not have activated,\neven if X had activated”",
    }
    ticks = {"none": "No connection", "reverse": "Reverse, Y → X"}
    figure = new_figure(3)
    axes = panels(figure, 2, 2, sharey=True)
    for panel, (template, title) in zip(axes, titles.items()):
        bars(panel, select(shares, template=template), "answer", ticks, "condition", shown)
        panel.set_title(title)
    axes[0].set_ylabel("Responses")
    legend_below(figure, *axes)
    caption = (
        "The response for the edge between X and Y after a negative explanation, with 95% "
        "intervals. The remaining responses were X to Y."
    )
    yield Captioned("named_edge", figure, caption)
