"""Draws how well theories or learners are recovered from simulated data."""

import numpy as np
import pandas as pd

from causalcog.presentation.labels import label, wrapped
from causalcog.presentation.plotting import (
    MARKERS,
    Figure,
    colours,
    dodge,
    intervals,
    legend_below,
    new_figure,
    panels,
)


def recovery_figures(picks: pd.DataFrame) -> dict[str, Figure]:
    """Return the confusion matrices and, for theories, the curve over sample sizes, by name.

    `picks` has the `share` of times that each model was `picked` when each was the `truth`.
    """
    if "task" in picks:
        return {
            "confusion": confusion_figure(picks, picks["task"].map(label), "Best (% of people)")
        }
    sizes = picks["participants"].map("{:,} participants".format)
    return {
        "confusion": confusion_figure(picks, sizes, "Verdict (% of studies)"),
        "curve": curve_figure(picks),
    }


def confusion_figure(picks: pd.DataFrame, titles: pd.Series, across: str) -> Figure:
    """Draw a confusion matrix for each title. `titles` has one a row, and `across` labels x."""
    groups = picks.groupby(titles, sort=False)
    figure = new_figure(3.3 * -(-len(groups) // 3), 7 if len(groups) > 1 else 4.6)
    for axes, (title, rows) in zip(
        panels(figure, len(groups), 3, sharey="task" not in picks), groups
    ):
        truths, picked = rows["truth"].unique(), rows["picked"].unique()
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
        axes.set(title=title, xlabel=across)
    figure.supylabel("Simulated from", size="medium")
    return figure


def curve_figure(picks: pd.DataFrame) -> Figure:
    """Draw how often each theory is named best when it is true, against the sample size."""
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
    axes.set(
        xscale="log",
        xlabel="Participants",
        ylabel="Share of studies that name the true theory best",
        ylim=(-0.03, 1.03),
    )
    sizes = right["participants"].unique()
    axes.set_xticks(sizes, [f"{size:,}" for size in sizes])
    axes.minorticks_off()
    legend_below(figure, axes, columns=3)
    return figure
