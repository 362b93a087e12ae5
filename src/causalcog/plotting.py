"""The one style of all figures, and saving them."""

from collections.abc import Iterable, Mapping
from pathlib import Path

import matplotlib as mpl
import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure, SubFigure

from causalcog.files import atomic

WIDTH = 7.0  # inches: a journal's two columns
GREY = "0.45"
# Okabe and Ito's colours, which stay apart under the common kinds of colour blindness.
PALETTE = ["#D55E00", "#0072B2", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", "#F0E442"]
MARKERS = "os^DvPX*"

sns.set_theme(
    context="paper",
    style="ticks",
    palette=PALETTE,
    font="DejaVu Sans",  # ships with matplotlib, so figures are the same everywhere
    font_scale=0.85,
    rc={
        "axes.spines.top": False,
        "axes.spines.right": False,
        "figure.constrained_layout.h_pad": 0.06,
        "figure.constrained_layout.w_pad": 0.06,
        "legend.frameon": False,
        "xtick.major.size": 2.5,
        "ytick.major.size": 2.5,
        "pdf.fonttype": 42,  # journals refuse Type 3
        "text.parse_math": False,  # a label such as $x$ is text
    },
)


def new_figure(height: float, width: float = WIDTH) -> Figure:
    figure = Figure(figsize=(width, height), layout="constrained")
    FigureCanvasAgg(figure)
    return figure


def panels(figure: Figure | SubFigure, count: int, columns: int, **options: object) -> list[Axes]:
    """`count` axes, in rows of at most `columns`."""
    columns = min(count, columns)
    axes = figure.subplots(-(-count // columns), columns, squeeze=False, **options).ravel()  # type: ignore[call-overload]
    for unused in axes[count:]:
        unused.remove()
    return list(axes[:count])


def colours(names: Iterable[str]) -> dict[str, str]:
    return {name: PALETTE[number % len(PALETTE)] for number, name in enumerate(names)}


def dodge(count: int, span: float = 0.7) -> np.ndarray:
    """Offsets that set `count` things side by side."""
    return (np.arange(count) - (count - 1) / 2) * span / count


def intervals(axes: Axes, x: object, rows: pd.DataFrame, colour: str = "0.1") -> None:
    axes.vlines(np.asarray(x), rows["low95"], rows["high95"], color=colour, linewidth=1, zorder=4)


def legend_below(figure: Figure, *sources: Axes, columns: int = 4) -> None:
    """One legend for the whole figure, with each label once."""
    entries: dict[str, Artist] = {}
    for axes in sources:
        handles, labels = axes.get_legend_handles_labels()
        entries |= dict(zip(labels, handles))
    figure.legend(entries.values(), entries.keys(), loc="outside lower center", ncols=columns)


def save_figures(figures: Mapping[str, Figure], folder: Path | str, simulated: bool) -> None:
    """Write each as PDF and PNG. The folder appears only when all are done."""
    with atomic(folder) as scratch:
        scratch.mkdir()
        for name, figure in figures.items():
            finish(figure, simulated)
            figure.savefig(scratch / f"{name}.pdf", metadata={"CreationDate": None})
            figure.savefig(scratch / f"{name}.png", dpi=300, pil_kwargs={"compress_level": 3})
            figure.clear()


def finish(figure: Figure, simulated: bool) -> None:
    """Lay the figure out once; left alone, matplotlib would do so again for each file."""
    if simulated:
        size = mpl.rcParams["axes.labelsize"]
        figure.suptitle(
            "Simulated data", x=0.995, ha="right", color=GREY, style="italic", size=size
        )
    if engine := figure.get_layout_engine():
        engine.execute(figure)
    figure.set_layout_engine(None)
