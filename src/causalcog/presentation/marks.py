"""Seaborn's points, strips, bars and lines, each on intervals that we computed.

Seaborn's own intervals would resample rows, and so ignore who gave them.
"""

from collections.abc import Mapping, Sequence
from typing import Any
from unicodedata import east_asian_width

import numpy as np
import pandas as pd
import seaborn as sns

from causalcog.presentation.labels import label, wrapped
from causalcog.presentation.plotting import GREY, Axes

MARKERS = "os^DvPX*<>"
INK = "0.1"
WIDTH = 0.8  # of a level, which seaborn shares out among the hues
MAX_TICKS = 20
LETTERS_AN_INCH = 13  # in a tick's label


def marker(number: int) -> str:
    """Return the marker for a series, given its number. Markers repeat when they run out."""
    return MARKERS[number % len(MARKERS)]


def places(
    rows: pd.DataFrame, along: str, levels: Sequence, hue: str, hues: Sequence
) -> np.ndarray:
    """Return where each row stands: at its level's number, and beside the other hues."""
    side = pd.Index(hues).get_indexer(rows[hue]) - (len(hues) - 1) / 2
    return pd.Index(levels).get_indexer(rows[along]) + side * WIDTH / len(hues)


def points(
    axes: Axes,
    at: Any,
    rows: pd.DataFrame,
    value: str,
    across: bool = False,
    ink: Any = None,
    **style: Any,
) -> None:
    """Draw each row's `value` as a point, on a line from its `low95` to its `high95`.

    `at` is each one's place along the x axis or, if `across`, the y axis. `style` goes to seaborn,
    and the lines take its colour unless they are given an `ink`.
    """
    at, values = np.asarray(at, float), rows[value].to_numpy(float)
    if np.isnan(values).all():
        return
    if "low95" in rows:
        lines = axes.hlines if across else axes.vlines
        lines(at, rows["low95"], rows["high95"], ink or style["color"], linewidth=1, zorder=4)
    x, y = (values, at) if across else (at, values)
    style = {"s": 22, "linewidth": 0, "zorder": 5} | style
    sns.scatterplot(x=x, y=y, legend=False, ax=axes, **style)


def estimates(
    axes: Axes,
    rows: pd.DataFrame,
    value: str,
    along: str,
    levels: Sequence,
    hue: str,
    palette: Mapping,
    across: bool = False,
    **style: Any,
) -> None:
    """Draw `points` at the `levels` of the column `along`, with each `hue` side by side."""
    for number, (name, colour) in enumerate(palette.items()):
        if len(own := rows[rows[hue] == name]):
            looks = {"color": colour, "marker": marker(number), "label": wrapped(name, 22)}
            at = places(own, along, levels, hue, list(palette))
            points(axes, at, own, value, across, **looks | style)


def strips(
    axes: Axes,
    dots: pd.DataFrame,
    value: str,
    along: str,
    levels: Sequence,
    hue: str,
    palette: Mapping,
) -> None:
    """Draw a faint dot for each row, where `estimates` or `bars` would put its level and hue."""
    if dots.empty:
        return
    numbered = {
        "x": pd.Index(levels).get_indexer(dots[along]),
        "hue": pd.Index(list(palette)).get_indexer(dots[hue]),
        "y": dots[value].to_numpy(),
    }
    sns.stripplot(
        **numbered,
        order=range(len(levels)),
        hue_order=range(len(palette)),
        palette=list(palette.values()),
        dodge=True,
        jitter=0.22,
        size=2.4,
        alpha=0.35,
        legend=False,
        ax=axes,
    )


def bars(
    axes: Axes,
    rows: pd.DataFrame,
    value: str,
    along: str,
    levels: Sequence,
    hue: str,
    palette: Mapping,
) -> None:
    """Draw each row's `value` as a bar with its interval, where `estimates` would put a point."""
    for name, colour in palette.items():
        if len(own := rows[rows[hue] == name]):
            at = places(own, along, levels, hue, list(palette))
            style = {"color": colour, "alpha": 0.65, "saturation": 1, "label": wrapped(name, 22)}
            style |= {"native_scale": True, "errorbar": None, "legend": False, "linewidth": 0}
            spacing = np.diff(np.sort(at)).min() if len(at) > 1 else 1  # seaborn's unit of width
            width = 0.94 * WIDTH / len(palette) / spacing
            sns.barplot(x=at, y=own[value].to_numpy(), width=width, ax=axes, **style)
            axes.vlines(at, own["low95"], own["high95"], INK, linewidth=1, zorder=4)


def line(
    axes: Axes, rows: pd.DataFrame, x: str, y: str, colour: str, band: bool = True, **style: Any
) -> None:
    """Draw `y` against `x`, in the band of its 95% interval if `band`. `style` goes to seaborn."""
    if rows.empty:
        return
    style = {"markersize": 3.5, "markeredgewidth": 0} | style
    along, values = rows[x].to_numpy(), rows[y].to_numpy()
    sns.lineplot(x=along, y=values, color=colour, estimator=None, legend=False, ax=axes, **style)
    if band and len(rows) > 1:
        axes.fill_between(along, rows["low95"], rows["high95"], color=colour, alpha=0.18, lw=0)
    elif band:
        axes.vlines(along, rows["low95"], rows["high95"], colour, linewidth=1)


def diagonal(axes: Axes, values: pd.Series) -> None:
    """Draw the line on which x equals y, through the middle of some `values`."""
    axes.axline((values.mean(), values.mean()), slope=1, color=GREY, linewidth=0.6)


def name_levels(axes: Axes, levels: Sequence, across: bool = False, width: int = 22) -> None:
    """Name the levels down the y axis if `across`, and otherwise along the x axis.

    There they slant if they would touch, and some are skipped if they are many.
    """
    if across:
        axes.set_yticks(range(len(levels)), [wrapped(one, width) for one in levels])
        axes.set_ylim(len(levels) - 0.5, -0.5)
        return
    inches = axes.bbox.width / axes.figure.dpi
    shown = range(0, len(levels), -(-len(levels) // min(MAX_TICKS, int(5 * inches))))
    room = int(LETTERS_AN_INCH * inches / len(shown))
    upright = max(_width(word) for one in levels for word in label(one).split() or [""]) <= room
    slanted: dict = {} if upright else {"rotation": 45, "ha": "right", "rotation_mode": "anchor"}
    names = [wrapped(levels[at], room) if upright else wrapped(levels[at], 24, 1) for at in shown]
    axes.set_xticks(shown, names, **slanted)
    axes.set_xlim(-0.6, len(levels) - 0.4)


def _width(word: str) -> int:
    """Count a word's letters, with the wide ones of East Asian scripts as two."""
    return sum(1 + (east_asian_width(letter) == "W") for letter in word)


def means_over_people(
    axes: Axes,
    means: pd.DataFrame,
    dots: pd.DataFrame,
    along: str,
    hue: str,
    palette: Mapping,
    levels: Sequence,
) -> None:
    """Draw each `mean` with its interval, over the `dots` of single people."""
    strips(axes, dots, "mean", along, levels, hue, palette)
    style: dict = {"ink": INK, "edgecolor": INK, "linewidth": 0.7, "s": 36}
    estimates(axes, means, "mean", along, levels, hue, palette, **style)
    name_levels(axes, levels)
