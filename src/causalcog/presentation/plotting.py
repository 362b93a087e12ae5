"""The one style of all figures, their panels and legends, and saving them."""

from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib import pyplot
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure, SubFigure

from causalcog.presentation.fonts import common_font, cover_labels

WIDTH = 7.0  # inches: a journal's two columns
GREY = "0.45"
# Okabe and Ito's colours, then Paul Tol's, which stay apart under common kinds of colour blindness.
PALETTE = [
    *("#D55E00", "#0072B2", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000"),
    *("#999933", "#882255", "#332288", "#888888"),
]
STYLE = {
    "backend": "agg",  # a job never opens a window
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.linewidth": 0.8,
    "figure.constrained_layout.h_pad": 0.06,
    "figure.constrained_layout.w_pad": 0.06,
    **dict.fromkeys(["font.size", "axes.labelsize", "axes.titlesize"], 8.2),
    **dict.fromkeys(["xtick.labelsize", "ytick.labelsize", "legend.fontsize"], 7.5),
    **dict.fromkeys(["xtick.major.size", "ytick.major.size"], 2.5),
    **dict.fromkeys(["xtick.major.width", "ytick.major.width", "lines.markeredgewidth"], 0.8),
    "legend.title_fontsize": 8.2,
    "legend.frameon": False,
    "pdf.fonttype": 42,  # journals refuse Type 3
    "text.parse_math": False,  # a label such as $x$ is text
}


class Captioned(NamedTuple):
    """A figure, with the name of its files and its caption."""

    name: str  # of its files
    figure: Figure
    caption: str


@cache
def _set_theme() -> None:
    sns.set_theme("paper", "ticks", PALETTE, common_font(), rc=STYLE)


def new_figure(height: float, width: float = WIDTH) -> Figure:
    """Return an empty figure in the common style. Its height and width are in inches."""
    _set_theme()
    np.random.seed(0)  # noqa: NPY002  # seaborn's jitter draws from this generator
    figure = FigureCanvasAgg(Figure(figsize=(width, height), layout="constrained")).figure
    figure.set_visible(False)  # until it is finished, or each heat map would draw it all
    return figure


def facets(
    rows: pd.DataFrame, by: str, order: Sequence, columns: int, height: float, **options: Any
) -> sns.FacetGrid:
    """Return a panel for each value of the column `by` that is in `order`, in rows of `columns`.

    `height` is each row's, in inches, and `options` go to seaborn.
    """
    _set_theme()
    columns = min(columns, len(order))
    grid = sns.FacetGrid(rows, col=by, col_order=order, col_wrap=columns, **options)
    pyplot.close(grid.figure)  # it is ours to keep, not pyplot's
    FigureCanvasAgg(grid.figure)
    size = WIDTH if columns > 1 else 4.6, 0.6 + height * -(-len(order) // columns)
    grid.figure.set(size_inches=size, layout_engine="constrained")
    return grid


def as_percent(axes: Axes) -> None:
    """Label the y axis, which holds shares from 0 to 1, in per cent."""
    axes.yaxis.set_major_formatter(lambda share, _: f"{100 * share:g}%")


def panels(figure: Figure | SubFigure, count: int, columns: int, **options: object) -> list[Axes]:
    """Add `count` axes to a figure, in rows of at most `columns`. `options` go to `subplots`."""
    columns = min(count, columns)
    axes = figure.subplots(-(-count // columns), columns, squeeze=False, **options).ravel()  # type: ignore[call-overload]
    for unused in axes[count:]:
        unused.remove()
    return list(axes[:count])


def colours[Name](names: Iterable[Name]) -> dict[Name, str]:
    """Return a colour for each name. Colours repeat when they run out."""
    return {name: PALETTE[number % len(PALETTE)] for number, name in enumerate(names)}


def legend_below(
    figure: Figure, *sources: Axes, columns: int = 4, title: str | None = None
) -> None:
    """Add one legend below the whole figure, with each label of the `sources` once.

    It has up to so many `columns` as fit.
    """
    entries: dict[str, Any] = {}
    for axes in sources:
        handles, labels = axes.get_legend_handles_labels()
        entries |= dict(zip(labels, handles))
    for count in range(columns, 0, -1) if entries else ():
        legend = figure.legend(
            entries.values(), entries.keys(), loc="outside lower center", ncols=count, title=title
        )
        if count == 1 or legend.get_window_extent().width < 0.98 * figure.bbox.width:
            extra = legend.get_window_extent().height / figure.dpi - 0.55  # beyond the usual room
            figure.set_figheight(figure.get_figheight() + max(0, extra))
            return
        legend.remove()


def finish(figure: Figure, simulated: bool) -> None:
    """Lay a figure out, with a mark if its data are simulated."""
    figure.set_visible(True)
    cover_labels(figure)
    if simulated:
        figure.suptitle("Simulated data", x=0.995, ha="right", color=GREY, size="small")
    # Once; left alone, matplotlib would do so again for each file.
    if engine := figure.get_layout_engine():
        engine.execute(figure)
    figure.set_layout_engine(None)


def save_figure(figure: Figure, stem: Path, simulated: bool) -> None:
    """Finish a figure, and save it as PDF and PNG."""
    finish(figure, simulated)
    stem.parent.mkdir(parents=True, exist_ok=True)
    figure.savefig(stem.with_suffix(".pdf"), dpi=300, metadata={"CreationDate": None})
    figure.savefig(stem.with_suffix(".png"), dpi=300, pil_kwargs={"compress_level": 3})
