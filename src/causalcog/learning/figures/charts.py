"""Draws the lines and bars that the figures of a learning study share."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from causalcog.learning.measures.shares import POOLED
from causalcog.presentation.labels import level, wrapped
from causalcog.presentation.plotting import Axes, as_percent, dodge, intervals, marker
from causalcog.study.columns import ONE_CONDITION
from causalcog.tables import select

MODEL: dict[str, Any] = {"linestyle": "", "mfc": "white", "mec": "black", "zorder": 5}
MAX_LISTED = 4  # conditions in a sentence
MAX_BANDS = 4  # more would hide the lines


def in_condition(condition: str) -> str:
    """Return " in <condition>" for a sentence, or "" if it is the only one or all are pooled."""
    return "" if condition in (ONE_CONDITION, POOLED) else f" in {level(condition)}"


def line(
    axes: Axes,
    rows: pd.DataFrame,
    column: str,
    colour: str,
    number: int,
    name: str,
    band: bool = True,
) -> None:
    """Draw `column` against the trial number, with its 95% interval if `band`.

    `number` chooses the marker, and `name` is the line's entry in the legend.
    """
    axes.plot(
        rows["trial"], rows[column], marker=marker(number), markersize=3.5, color=colour, label=name
    )
    if band and len(rows) > 1:
        axes.fill_between(
            rows["trial"], rows["low95"], rows["high95"], color=colour, alpha=0.18, linewidth=0
        )
    elif band:
        intervals(axes, rows["trial"], rows, colour)
    axes.locator_params("x", integer=True, min_n_ticks=1)
    axes.set_xlabel("Trial")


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
    for offset, (value, colour) in zip(dodge(len(palette), 0.8), palette.items()):
        own = select(rows[rows[along].isin(list(ticks))], **{hue: value})
        for source, shown in own.groupby("source"):
            x, y = pd.Index(list(ticks)).get_indexer(shown[along]) + offset, shown["share"]
            if source == "people":
                name = wrapped(value, 22)
                axes.bar(x, y, 0.75 / len(palette), color=colour, alpha=0.75, lw=0, label=name)
                intervals(axes, x, shown)
            else:
                axes.plot(x, y, label=circles, marker="o", **MODEL)
    axes.set_xticks(range(len(ticks)), ticks.values())
    as_percent(axes)
