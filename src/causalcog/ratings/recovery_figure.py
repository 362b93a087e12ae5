"""Theory recovery: a confusion matrix for each sample size, and the curve over them."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from causalcog.labels import label, wrapped
from causalcog.plotting import (
    GREY,
    MARKERS,
    colours,
    dodge,
    intervals,
    legend_below,
    new_figure,
    panels,
)


def recovery_figures(picks: pd.DataFrame) -> dict[str, Figure]:
    return {"confusion": confusion_figure(picks), "curve": curve_figure(picks)}


def confusion_figure(picks: pd.DataFrame) -> Figure:
    sizes = picks.groupby("participants")
    figure = new_figure(2.9 * -(-len(sizes) // 3), 7 if len(sizes) > 1 else 4)
    truths, picked = picks["truth"].unique(), picks["picked"].unique()
    for axes, (size, rows) in zip(panels(figure, len(sizes), 3, sharey=True), sizes):
        shares = rows.pivot_table("share", "truth", "picked").loc[truths, picked].to_numpy()
        axes.imshow(shares, "Blues", vmin=0, vmax=1, aspect="auto", interpolation="none")
        for (y, x), share in np.ndenumerate(shares):
            colour = "white" if share > 0.55 else "black"
            axes.text(
                x, y, f"{100 * share:.0f}", ha="center", va="center", color=colour, size="small"
            )
        axes.set_xticks(
            range(len(picked)), map(label, picked), rotation=45, ha="right", rotation_mode="anchor"
        )
        axes.set_yticks(range(len(truths)), map(label, truths))
        axes.set(title=f"{size:,} participants", xlabel="Picked (% of studies)")
    figure.supylabel("True model", size="medium")
    return figure


def curve_figure(picks: pd.DataFrame) -> Figure:
    figure = new_figure(3.3, 5)
    axes = figure.subplots()
    right = picks[picks["truth"] == picks["picked"]].sort_values("participants", kind="stable")
    palette = colours(picks["truth"].unique())
    for number, (model, colour) in enumerate(palette.items()):
        rows = right[right["truth"] == model]
        x = rows["participants"] * np.exp(dodge(len(palette), 0.15)[number])
        axes.plot(
            x,
            rows["share"],
            marker=MARKERS[number % len(MARKERS)],
            color=colour,
            label=wrapped(model, 22),
        )
        intervals(axes, x, rows, colour)
    axes.axhline(1 / len(palette), color=GREY, linestyle=":", label="Chance")
    axes.set(
        xscale="log",
        xlabel="Participants",
        ylabel="Share of studies that pick the true model",
        ylim=(-0.03, 1.03),
    )
    sizes = right["participants"].unique()
    axes.set_xticks(sizes, [f"{size:,}" for size in sizes])
    axes.minorticks_off()
    legend_below(figure, axes, columns=3)
    return figure
