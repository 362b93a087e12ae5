"""Draws accuracy by type of device, with a drawing of each, as in Nam et al.'s Figure 3A."""

from typing import Any

import numpy as np
import pandas as pd

from causalcog.learning.devices.graphs import TYPE_NAMES, type_drawing
from causalcog.learning.figures.charts import MODEL
from causalcog.learning.measures.shares import ALL_DEVICES
from causalcog.presentation.labels import label, wrapped
from causalcog.presentation.plotting import (
    GREY,
    Axes,
    Captioned,
    as_percent,
    colours,
    intervals,
    legend_below,
    new_figure,
)
from causalcog.tables import Tables, select

COLUMNS = 6
MAX_TYPES = 24
MAX_POINTS = 200  # participants drawn in one bar
LIMIT_STYLE: dict[str, Any] = {
    "marker": "D",
    "linestyle": "",
    "mec": "black",
    "markersize": 3.5,
    "zorder": 5,
}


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
    axes.set_title(
        label(name) if name in TYPE_NAMES.values() else f"{nodes} nodes", size="medium", pad=2
    )
    axes.set_axis_off()


def device_figure(tables: Tables) -> Captioned:
    """Return the figure, with a drawing and a panel of bars for each of the commonest types."""
    accuracy = tables["accuracy"][tables["accuracy"]["device"] != ALL_DEVICES]
    commonest = accuracy.groupby("device")["n"].sum().sort_values(ascending=False, kind="stable")
    drawings = {name: type_drawing(name) for name in commonest.index[:MAX_TYPES]}
    types = sorted(drawings, key=lambda name: (drawings[name][0], len(drawings[name][1]), name))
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
    if len(commonest) > MAX_TYPES:
        bars[-1].plot([], [], " ", label=f"The {MAX_TYPES} commonest of {len(commonest)} types")
    legend_below(figure, *bars, columns=4 if columns > 3 else 3)
    caption = (
        "Accuracy by type of device. Bars are people's means with 95% intervals, "
        "and dots are individuals."
    )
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
    for x, (condition, colour) in enumerate(colours(design.index).items()):
        own = {"device": device, "condition": condition}
        people = select(tables["accuracy"], source="people", **own)
        if people.empty:
            continue
        axes.bar(x, people["share"], color=colour, alpha=0.6, lw=0, label=wrapped(condition, 22))
        points = select(tables["accuracy_by_participant"], **own)["share"].head(MAX_POINTS)
        scatter = (np.arange(len(points)) * 0.618 % 1 - 0.5) * 0.6  # evenly, without a seed
        axes.plot(x + scatter, points, ".", color=colour, markersize=2.5, alpha=0.6, mew=0)
        intervals(axes, [x], people)
        for source, words, shape in (("model", "sampling", "o"), ("best_guess", "best guess", "^")):
            for share in select(tables["accuracy"], source=source, **own)["share"]:
                axes.plot(x, share, label=f"Ideal learner, {words}", marker=shape, **MODEL)
        if len(tables["asymptotes"]) and not design.at[condition, "interventions"]:
            for _, limits in select(tables["asymptotes"], **own).iterrows():
                _draw_limits(axes, x, limits)
    chance = select(tables["accuracy"], source="chance", device=device)["share"].mean()
    axes.axhline(chance, color=GREY, linestyle=":", linewidth=1, label="Chance")
    axes.set(xticks=[], xlim=(-0.6, len(design) - 0.4), ylim=(0, 1.05), yticks=[0, 0.5, 1])
    as_percent(axes)


def _draw_limits(axes: Axes, x: float, limits: pd.Series) -> None:
    """Mark the limits of accuracy at one bar, side by side if there are two."""
    shown = [("known_parameters", "Limit, parameters known", "black")]
    if pd.notna(limits["independences_only"]):
        shown.append(("independences_only", "Limit, independences only", "0.8"))
    for offset, (column, words, fill) in zip((0.17, -0.17) if shown[1:] else (0,), shown):
        axes.plot(x + offset, limits[column], mfc=fill, label=words, **LIMIT_STYLE)
