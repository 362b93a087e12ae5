"""Draws the expected information gain of chosen, best and random tests."""

from collections.abc import Iterator

from causalcog.analyses.inputs import Inputs
from causalcog.learning.analyses.information.tables import TESTS
from causalcog.learning.figures.charts import by_trial
from causalcog.presentation.plotting import (
    Captioned,
    colours,
    facets,
    legend_below,
)
from causalcog.tables import select


def figures(inputs: Inputs) -> Iterator[Captioned]:
    """Yield the gains by trial, with a panel for each size of device."""
    rows = inputs["information_by_trial"].assign(test=lambda table: table["test"] + " test")
    grid = facets(rows, "nodes", sorted(rows["nodes"].unique()), 4, 2.3)
    palette = colours(f"{test} test" for test in TESTS)
    for nodes, panel in grid.axes_dict.items():
        by_trial(panel, select(rows, nodes=nodes), "bits", "test", palette)
        panel.set_title(f"{nodes} nodes")
    grid.set_ylabels("Expected information gain (bits)").set(ylim=(0, None))
    legend_below(grid.figure, panel)
    caption = (
        "What the ideal learner would expect to learn from the test that a person chose, from the "
        "best test and from a random one, with 95% intervals."
    )
    yield Captioned("information", grid.figure, caption)
