"""Draws the lines and bars that the figures of a learning study share."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from causalcog.presentation import marks
from causalcog.presentation.labels import wrapped
from causalcog.presentation.plotting import GREY, Axes, as_percent
from causalcog.tables import select

MODEL: dict[str, Any] = {"color": "white", "edgecolor": "black", "linewidth": 0.8}
ASIDE = 0.27  # of a bar's width, so that a mark does not cover the bar's interval
MAX_BANDS = 4  # more would hide the lines


def by_trial(
    axes: Axes,
    rows: pd.DataFrame,
    column: str,
    hue: str,
    palette: Mapping,
    band: bool = True,
    **style: Any,
) -> None:
    """Draw `column` against the trial number, with a line for each `hue` in the `palette`."""
    for number, (name, colour) in enumerate(palette.items()):
        looks: dict = {"marker": marks.marker(number), "label": wrapped(name, 22)} | style
        own = select(rows, **{hue: name})
        marks.line(axes, own, "trial", column, colour, band and len(palette) <= MAX_BANDS, **looks)
    axes.locator_params("x", nbins=5, integer=True, min_n_ticks=1)
    axes.set_xlabel("Trial")


def chance_line(axes: Axes, rows: pd.DataFrame) -> None:
    """Mark the mean `share` of the rows whose source is chance."""
    chance = select(rows, source="chance")["share"].mean()
    axes.axhline(chance, color=GREY, linestyle=":", linewidth=1, label="Chance")


def bars(
    axes: Axes,
    rows: pd.DataFrame,
    along: str,
    ticks: Mapping[str, str],
    hue: str,
    palette: Mapping[str, str],
    circles: str = "Ideal learner",
) -> None:
    """Draw people's shares as bars with intervals, and those of any other `source` as circles.

    `ticks` labels the values of the column `along`, which runs along the x axis. `palette` colours
    the values of the column `hue`. `circles` is the circles' entry in the legend.
    """
    levels = list(ticks)
    rows = rows[rows[along].isin(levels) & rows[hue].isin(palette)]
    marks.bars(axes, select(rows, source="people"), "share", along, levels, hue, palette)
    others = rows[rows["source"] != "people"]
    at = marks.places(others, along, levels, hue, list(palette))
    at += ASIDE * marks.WIDTH / len(palette)
    marks.points(axes, at, others[["share"]], "share", label=circles, **MODEL)
    axes.set_xticks(range(len(ticks)), ticks.values())
    as_percent(axes)
