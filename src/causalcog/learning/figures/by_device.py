"""Draws accuracy by type of device, with a drawing of each, as in Nam et al.'s Figure 3A."""

from textwrap import fill
from typing import Any

import numpy as np
import pandas as pd

from causalcog.learning.devices.graphs import TYPE_NAMES, type_drawing
from causalcog.learning.figures.charts import ASIDE, MODEL, chance_line
from causalcog.learning.measures.shares import ALL_DEVICES
from causalcog.presentation import marks
from causalcog.presentation.labels import label
from causalcog.presentation.plotting import (
    Axes,
    Captioned,
    as_percent,
    colours,
    legend_below,
    new_figure,
)
from causalcog.study.columns import NODES
from causalcog.tables import Tables, select

COLUMNS = 6
MAX_TYPES = 24
MAX_POINTS = 200  # participants drawn in one bar
IDEAL = {  # each one's words, its marker, and how far it stands aside
    "model": ("Ideal learner, sampling", "o", -ASIDE),
    "best_guess": ("Ideal learner, best guess", "^", ASIDE),
}
LIMITS = {  # each one's words, its colour, and how far it stands aside where there are two
    "known_parameters": ("Limit, parameters known", "black", 0.2),
    "independences_only": ("Limit, independences only", "0.8", -0.2),
}


def type_title(name: str, with_edges: bool = False) -> str:
    """Return the name of a type of device or, if it has none, its size and perhaps its edges."""
    if name in TYPE_NAMES.values():
        return label(name)
    nodes, edges = type_drawing(name)
    arrows = ", ".join(f"{NODES[start]}→{NODES[end]}" for start, end in edges) or "no edges"
    return fill(f"{nodes} nodes" + f": {arrows}" * with_edges, 28)


def commonest_types(tables: Tables, count: int) -> list[str]:
    """Return up to so many types of device, with the simplest first."""
    accuracy = tables["accuracy"][tables["accuracy"]["device"] != ALL_DEVICES]
    commonest = accuracy.groupby("device")["n"].sum().nlargest(count).index
    drawings = {name: type_drawing(name) for name in commonest}
    return sorted(drawings, key=lambda name: (drawings[name][0], len(drawings[name][1]), name))


def draw_graph(axes: Axes, name: str) -> None:
    """Draw the type of device that has this name, with its nodes on a circle."""
    nodes, edges = type_drawing(name)
    angles = np.pi / 2 + 2 * np.pi * np.arange(nodes) / nodes + (nodes % 2 == 0) * np.pi / nodes
    x, y = np.cos(angles), np.sin(angles)
    axes.scatter(x, y, s=28, facecolor="white", edgecolor="black", linewidth=0.8, zorder=3)
    arrow = {"arrowstyle": "-|>", "color": "black", "shrinkA": 3, "shrinkB": 3, "mutation_scale": 7}
    for start, end in edges:
        axes.annotate("", (x[end], y[end]), (x[start], y[start]), arrowprops=arrow)
    axes.set(xlim=(-1.4, 1.4), ylim=(-1.1, 1.3), aspect="equal")
    axes.set_title(type_title(name), size="medium", pad=2)
    axes.set_axis_off()


def device_figure(tables: Tables) -> Captioned:
    """Return the figure, with a drawing and a panel of bars for each of the commonest types."""
    accuracy, types = tables["accuracy"], commonest_types(tables, MAX_TYPES)
    columns = min(COLUMNS, len(types))
    rows = -(-len(types) // columns)
    figure = new_figure(0.75 + (2.5 if rows == 1 else 1.9) * rows, 7 if columns > 3 else 5.5)
    grid = figure.add_gridspec(2 * rows, columns, height_ratios=[1, 3 if rows == 1 else 2.2] * rows)

    bars = []
    for number, name in enumerate(types):
        row, column = divmod(number, columns)
        draw_graph(figure.add_subplot(grid[2 * row, column]), name)
        bars.append(figure.add_subplot(grid[2 * row + 1, column]))
        _draw_bars(bars[-1], tables, name)
        bars[-1].tick_params(labelleft=column == 0)
        bars[-1].set_ylabel("Edges right" if column == 0 else "")
    legend_below(figure, *bars, columns=4 if columns > 3 else 3)
    caption = (
        "Accuracy by type of device. Bars are people's means with 95% intervals, "
        "and dots are individuals."
    )
    if (count := accuracy["device"].nunique() - 1) > MAX_TYPES:
        caption += f" These are the {MAX_TYPES} commonest of {count} types."
    if accuracy["source"].eq("model").any():
        caption += (
            " Circles are the ideal learner as it samples its beliefs, "
            "and triangles its best guess."
        )
    if any(entry.get_text().startswith("Limit") for entry in figure.legends[0].texts):
        caption += " Diamonds are its limits with endless trials."
    return Captioned("accuracy_by_device", figure, caption)


def _draw_bars(axes: Axes, tables: Tables, device: str) -> None:
    """Draw one type's panel: a bar for each condition, with individuals and the ideal learner."""
    design = tables["design"].set_index("condition")
    palette, rows = colours(design.index), select(tables["accuracy"], device=device)
    layout = "device", [device], "condition", palette
    dots = select(tables["accuracy_by_participant"], device=device)
    marks.strips(axes, dots.groupby("condition").head(MAX_POINTS), "share", *layout)
    marks.bars(axes, select(rows, source="people"), "share", *layout)

    def mark(shown: pd.DataFrame, column: str, aside: Any = 0, **style: Any) -> None:
        at = marks.places(shown, "device", [device], "condition", list(palette))
        at += aside * marks.WIDTH / len(palette)
        marks.points(axes, at, shown[[column]], column, **MODEL | style)

    for source, (words, shape, aside) in IDEAL.items():
        mark(select(rows, source=source), "share", aside, label=words, marker=shape, s=16)
    if len(limits := tables["asymptotes"]):
        watched = design.index[~design["interventions"].astype(bool)]
        limits = select(limits[limits["condition"].isin(watched)], device=device)
        for column, (words, colour, aside) in LIMITS.items():
            own = limits.dropna(subset=column)
            aside *= own["independences_only"].notna().to_numpy()
            mark(own, column, aside, label=words, color=colour, marker="D", s=12)
    chance_line(axes, rows)
    axes.set(xticks=[], xlim=(-0.45, 0.45), ylim=(0, 1.05), yticks=[0, 0.5, 1])
    as_percent(axes)
