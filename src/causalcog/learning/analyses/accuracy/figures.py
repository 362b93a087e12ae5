"""Draws accuracy by trial and by type of device."""

from collections.abc import Iterator

from causalcog.analyses.inputs import Inputs
from causalcog.learning.analyses.accuracy.tables import SOURCES
from causalcog.learning.figures.by_device import device_figure
from causalcog.learning.figures.charts import MAX_BANDS, line
from causalcog.presentation.labels import wrapped
from causalcog.presentation.plotting import (
    GREY,
    Captioned,
    as_percent,
    colours,
    legend_below,
    new_figure,
    panels,
)
from causalcog.tables import select


def figures(inputs: Inputs) -> Iterator[Captioned]:
    """Yield accuracy by trial, if there are several, and then accuracy by type of device."""
    if (by_trial := inputs["accuracy_by_trial"])["trial"].nunique() > 1:
        palette = colours(inputs.design.conditions_in_order)
        sources, figure = (
            [one for one in SOURCES if by_trial["source"].eq(one).any()],
            new_figure(3),
        )
        axes, bands = panels(figure, len(sources), 3, sharey=True), len(palette) <= MAX_BANDS
        chance = select(by_trial, source="chance")["share"].mean()
        for panel, source in zip(axes, sources):
            for number, (condition, colour) in enumerate(palette.items()):
                rows = select(by_trial, source=source, condition=condition)
                line(panel, rows, "share", colour, number, wrapped(condition, 22), bands)
            panel.axhline(chance, color=GREY, linestyle=":", linewidth=1, label="Chance")
            panel.set(title=SOURCES[source], ylim=(by_trial["share"].min() - 0.06, 1.01))
        axes[0].set_ylabel("Edges right")
        as_percent(axes[0])
        legend_below(figure, axes[0])
        caption = f"Accuracy after each trial{', with 95% intervals' * bands}."
        yield Captioned("accuracy_by_trial", figure, caption)
    yield device_figure(inputs.tables)
