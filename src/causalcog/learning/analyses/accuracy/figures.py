"""Draws accuracy by trial, by type of device, and by both."""

from collections.abc import Iterator

import pandas as pd

from causalcog.analyses.inputs import Inputs
from causalcog.learning.analyses.accuracy.tables import SOURCES
from causalcog.learning.figures.by_device import commonest_types, device_figure, type_title
from causalcog.learning.figures.charts import MAX_BANDS, by_trial, chance_line
from causalcog.presentation.plotting import (
    GREY,
    Captioned,
    as_percent,
    colours,
    facets,
    legend_below,
)
from causalcog.tables import select

MAX_TYPES = 12


def figures(inputs: Inputs) -> Iterator[Captioned]:
    """Yield accuracy by trial, if there are several, and accuracy by type of device."""
    palette = colours(inputs.design.conditions_in_order)
    several = inputs["accuracy_by_trial"]["trial"].nunique() > 1
    if several:
        yield _by_source(inputs["accuracy_by_trial"], palette)
    yield device_figure(inputs.tables)
    if several and len(types := commonest_types(inputs.tables, MAX_TYPES)) > 1:
        yield _by_device(inputs["accuracy_by_device_and_trial"], types, palette)


def _by_source(rows: pd.DataFrame, palette: dict) -> Captioned:
    grid = facets(rows, "source", [one for one in SOURCES if one in {*rows["source"]}], 3, 2.4)
    for source, panel in grid.axes_dict.items():
        by_trial(panel, select(rows, source=source), "share", "condition", palette)
        chance_line(panel, rows)
        panel.set(title=SOURCES[source], ylim=(rows["share"].min() - 0.06, 1.01))
    grid.set_ylabels("Edges right")
    as_percent(panel)
    legend_below(grid.figure, panel)
    caption = f"Accuracy after each trial{', with 95% intervals' * (len(palette) <= MAX_BANDS)}."
    return Captioned("accuracy_by_trial", grid.figure, caption)


def _by_device(rows: pd.DataFrame, types: list[str], palette: dict) -> Captioned:
    grid = facets(rows, "device", types, 3, 1.75, ylim=(0, 1.02))
    ideal: dict = {"band": False, "marker": "", "label": None, "linestyle": "--", "linewidth": 0.9}
    for device, panel in grid.axes_dict.items():
        people, model = (select(rows, device=device, source=one) for one in ("people", "model"))
        by_trial(panel, people, "share", "condition", palette)
        by_trial(panel, model, "share", "condition", palette, **ideal)
        chance_line(panel, select(rows, device=device))
        panel.set(title=type_title(device, with_edges=True), xlabel="")
    if has_ideal := rows["source"].eq("model").any():
        panel.plot([], [], "--", color=GREY, linewidth=0.9, label=SOURCES["model"])
    grid.set_axis_labels("Trial", "Edges right")
    as_percent(panel)
    legend_below(grid.figure, *grid.axes, columns=5)
    caption = (
        "People's accuracy after each trial, within each of the commonest types of device"
        f"{', with 95% intervals' * (len(palette) <= MAX_BANDS)}."
        f"{' Dashed lines are the ideal learner as it samples its beliefs.' * bool(has_ideal)}"
    )
    return Captioned("accuracy_by_device_and_trial", grid.figure, caption)
