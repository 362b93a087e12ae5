"""Draws how well theories or learners are recovered from simulated data."""

import numpy as np
import pandas as pd
import seaborn as sns

from causalcog.presentation import marks
from causalcog.presentation.labels import label
from causalcog.presentation.plotting import (
    Figure,
    colours,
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
    figure = new_figure(3.3 * -(-len(groups) // 2), 7 if len(groups) > 1 else 4.6)
    for axes, (title, rows) in zip(
        panels(figure, len(groups), 2, sharey="task" not in picks), groups
    ):
        truths, picked = rows["truth"].unique(), rows["picked"].unique()
        shares = 100 * rows.pivot_table("share", "truth", "picked").loc[truths, picked]
        looks = {"cmap": "Blues", "annot": True, "fmt": ".0f", "annot_kws": {"size": "small"}}
        sns.heatmap(shares, vmin=0, vmax=100, cbar=False, ax=axes, **looks)
        slanted: dict = {"rotation": 45, "ha": "right", "rotation_mode": "anchor"}
        axes.set_xticks(np.arange(len(picked)) + 0.5, map(label, picked), **slanted)
        axes.set_yticks(np.arange(len(truths)) + 0.5, map(label, truths), rotation=0)
        axes.set(title=title, xlabel=across, ylabel="")
    figure.supylabel("Simulated from", size="medium")
    return figure


def curve_figure(picks: pd.DataFrame) -> Figure:
    """Draw how often each theory is named best when it is true, against the sample size."""
    figure = new_figure(3.3, 5)
    axes = figure.subplots()
    right = picks[picks["truth"] == picks["picked"]].sort_values("participants", kind="stable")
    palette, sizes = colours(picks["truth"].unique()), list(right["participants"].unique())
    right = right.assign(at=marks.places(right, "participants", sizes, "truth", list(palette)))
    for model, rows in right.groupby("truth"):
        marks.line(axes, rows, "at", "share", palette[model], band=False, linewidth=0.7)
    marks.estimates(axes, right, "share", "participants", sizes, "truth", palette)
    marks.name_levels(axes, [f"{size:,}" for size in sizes])
    ylabel = "Share of studies that name\nthe true theory best"
    axes.set(xlabel="Participants", ylabel=ylabel, ylim=(-0.03, 1.03))
    legend_below(figure, axes, columns=3)
    return figure
