"""Draws the expected information gain of chosen, best and random tests."""

from collections.abc import Iterator

from causalcog.analyses.inputs import Inputs
from causalcog.learning.analyses.information.tables import TESTS
from causalcog.learning.figures.charts import line
from causalcog.presentation.labels import label
from causalcog.presentation.plotting import Captioned, colours, legend_below, new_figure, panels
from causalcog.tables import select


def figures(inputs: Inputs) -> Iterator[Captioned]:
    """Yield the gains by trial, with a panel for each size of device."""
    sizes = inputs["information_by_trial"].groupby("nodes")
    figure = new_figure(2.9, 7 if len(sizes) > 1 else 4.6)
    axes = panels(figure, len(sizes), 4, sharey=True)
    for panel, (nodes, rows) in zip(axes, sizes):
        for number, (test, colour) in enumerate(colours(TESTS).items()):
            line(panel, select(rows, test=test), "bits", colour, number, f"{label(test)} test")
        panel.set_title(f"{nodes} nodes")
    axes[0].set(ylabel="Expected information gain (bits)", ylim=(0, None))
    legend_below(figure, axes[0])
    caption = (
        "What the ideal learner would expect to learn from the test that a person chose, from the "
        "best test and from a random one, with 95% intervals."
    )
    yield Captioned("information", figure, caption)
