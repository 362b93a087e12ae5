"""The lines and bars that the figures of a learning study share."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from causalcog.learning.measures.shares import POOLED
from causalcog.presentation.labels import level, wrapped
from causalcog.presentation.plotting import Axes, as_percent, dodge, intervals, marker
from causalcog.study.columns import ONE_CONDITION
from causalcog.tables import select

type Palette = Mapping[str, str]

MODEL: dict[str, Any] = {
    "marker": "o",
    "linestyle": "",
    "mfc": "white",
    "mec": "black",
    "zorder": 5,
}
MAX_BANDS = 4  # more would hide the lines


def in_condition(condition: str) -> str:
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
    palette: Palette,
    circles: str = "Ideal learner",
) -> None:
    """People as bars with intervals, and a model, if `rows` has one, as circles."""
    for offset, (value, colour) in zip(dodge(len(palette), 0.8), palette.items()):
        own = select(rows, **{hue: value})
        for source, shown in own.groupby(own.get("source", pd.Series("people", own.index))):
            shown = shown[shown[along].isin(list(ticks))]
            x = pd.Index(list(ticks)).get_indexer(shown[along]) + offset
            if source == "people":
                name = wrapped(value, 22)
                axes.bar(
                    x,
                    shown["share"],
                    0.75 / len(palette),
                    color=colour,
                    alpha=0.75,
                    linewidth=0,
                    label=name,
                )
                intervals(axes, x, shown)
            else:
                axes.plot(x, shown["share"], label=circles, **MODEL)
    axes.set_xticks(range(len(ticks)), ticks.values())
    as_percent(axes)
