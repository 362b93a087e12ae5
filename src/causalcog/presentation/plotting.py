"""The one style of all figures, and saving them."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from matplotlib import style
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure, SubFigure

from causalcog.presentation.fonts import cover_labels
from causalcog.presentation.labels import label, wrapped

WIDTH = 7.0  # inches: a journal's two columns
FONT = "DejaVu Sans"  # ships with matplotlib, so figures are the same everywhere
GREY = "0.45"
# Okabe and Ito's colours, then Paul Tol's, which stay apart under common kinds of colour blindness.
PALETTE = [
    *("#D55E00", "#0072B2", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000"),
    *("#999933", "#882255", "#332288", "#888888"),
]
MARKERS = "os^DvPX*<>"
GOLDEN = 0.618034  # its multiples scatter dots evenly, with no seed
LETTERS_AN_INCH = 14  # in a tick's label
STYLE = {
    "axes.prop_cycle": f"cycler(color={PALETTE})",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "figure.constrained_layout.h_pad": 0.06,
    "figure.constrained_layout.w_pad": 0.06,
    "font.family": [FONT],
    **dict.fromkeys(["font.size", "axes.labelsize", "axes.titlesize"], 8.2),
    **dict.fromkeys(["xtick.labelsize", "ytick.labelsize", "legend.fontsize"], 7.5),
    "legend.frameon": False,
    "lines.linewidth": 1.2,
    "lines.markersize": 4.8,
    "lines.markeredgewidth": 0.8,
    "patch.linewidth": 0.8,
    "xtick.major.size": 2.5,
    "ytick.major.size": 2.5,
    "pdf.fonttype": 42,  # journals refuse Type 3
    "text.parse_math": False,  # a label such as $x$ is text
}


class Captioned(NamedTuple):
    """A figure, with the name of its files and its caption."""

    name: str  # of its files
    figure: Figure
    caption: str


def new_figure(height: float, width: float = WIDTH) -> Figure:
    """Return an empty figure in the common style. Its height and width are in inches."""
    style.use(STYLE)
    return FigureCanvasAgg(Figure(figsize=(width, height), layout="constrained")).figure


def marker(number: int) -> str:
    """Return the marker for a series, given its number. Markers repeat when they run out."""
    return MARKERS[number % len(MARKERS)]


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


def dodge(count: int, span: float = 0.7) -> np.ndarray:
    """Return `count` offsets about zero that set things side by side, within a width of `span`."""
    return (np.arange(count) - (count - 1) / 2) * span / count


def intervals(axes: Axes, x: object, rows: pd.DataFrame, colour: str = "0.1") -> None:
    """Draw a vertical line at each `x`, from its row's `low95` to its `high95`."""
    axes.vlines(np.asarray(x), rows["low95"], rows["high95"], color=colour, linewidth=1, zorder=4)


def legend_below(
    figure: Figure, *sources: Axes, columns: int = 4, title: str | None = None
) -> None:
    """Add one legend below the whole figure, with each label of the `sources` once."""
    entries: dict[str, Any] = {}
    for axes in sources:
        handles, labels = axes.get_legend_handles_labels()
        entries |= dict(zip(labels, handles))
    figure.legend(
        entries.values(), entries.keys(), loc="outside lower center", ncols=columns, title=title
    )


def save_figure(figure: Figure, stem: Path, simulated: bool) -> None:
    """Save a figure as PDF and PNG, with a mark if its data are simulated."""
    cover_labels(figure)
    if simulated:
        figure.suptitle(
            "Simulated data", x=0.995, ha="right", color=GREY, style="italic", size="small"
        )
    # Lay it out once; left alone, matplotlib would do so again for each file.
    if engine := figure.get_layout_engine():
        engine.execute(figure)
    figure.set_layout_engine(None)
    stem.parent.mkdir(parents=True, exist_ok=True)
    figure.savefig(stem.with_suffix(".pdf"), metadata={"CreationDate": None})
    figure.savefig(stem.with_suffix(".png"), dpi=300, pil_kwargs={"compress_level": 3})


def points_with_intervals(
    axes: Axes,
    means: pd.DataFrame,
    dots: pd.DataFrame,
    along: str,
    hue: str,
    palette: dict,
    ticks: Sequence = (),
) -> None:
    """Draw each `mean` with its interval, over the `dots` of single people, at the levels `along`.

    Those of each `hue` in the `palette` stand side by side.
    """
    levels = pd.Index(ticks if len(ticks) else means[along].unique())
    for number, (offset, (value, colour)) in enumerate(zip(dodge(len(palette)), palette.items())):
        own, rows = (one[one[hue] == value] for one in (dots, means))
        scatter = 0.45 / len(palette) * (np.arange(len(own)) * GOLDEN % 1 - 0.5)
        x = levels.get_indexer(own[along]) + offset + scatter
        axes.plot(x, own["mean"], ".", color=colour, alpha=0.28, markersize=4, mew=0)
        x = levels.get_indexer(rows[along]) + offset
        intervals(axes, x, rows)
        style: dict = {"color": colour, "mec": "0.1", "mew": 0.7, "markersize": 6, "zorder": 5}
        axes.plot(x, rows["mean"], marker(number), label=wrapped(value, 22), **style)
    shown = np.arange(0, len(levels), -(-len(levels) // 20))
    room = int(LETTERS_AN_INCH * axes.bbox.width / axes.figure.dpi / len(shown))
    upright = max(len(word) for one in levels for word in label(one).split() or [""]) <= room
    slanted: dict = {} if upright else {"rotation": 45, "ha": "right", "rotation_mode": "anchor"}
    axes.set_xticks(
        shown, [wrapped(levels[at], max(room, 1) if upright else 24) for at in shown], **slanted
    )
    axes.set_xlim(-0.6, len(levels) - 0.4)
