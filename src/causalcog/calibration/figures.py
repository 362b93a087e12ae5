"""Draws how far the calibration's ranks are from a uniform distribution."""

import numpy as np
import pandas as pd
import seaborn as sns

from causalcog.presentation.plotting import (
    PALETTE,
    Figure,
    new_figure,
    panels,
)
from causalcog.tables import select


def calibration_figures(ranks: pd.DataFrame, summary: pd.DataFrame) -> dict[str, Figure]:
    """Return a figure for each program, from the tables of `rank_truths` and `summarise_ranks`."""
    return {
        program: _figure(select(ranks, program=program), rows)
        for program, rows in summary.groupby("program")
    }


def _figure(ranks: pd.DataFrame, summary: pd.DataFrame) -> Figure:
    """Draw a panel for each quantity. A calibrated quantity's line stays inside the grey band."""
    columns = 4 if len(summary) > 6 else 3
    figure = new_figure(0.8 + 1.2 * -(-len(summary) // columns))
    grid = np.linspace(0, 1, 201)
    for axes, row in zip(panels(figure, len(summary), columns, sharey=True), summary.itertuples()):
        sorted_ranks = np.sort(select(ranks, quantity=row.quantity)["rank"])
        axes.axhspan(-row.band, row.band, color="0.9", linewidth=0)
        excess = np.searchsorted(sorted_ranks, grid) / len(sorted_ranks) - grid
        sns.lineplot(x=grid, y=excess, color=PALETTE[int(row.passed)], estimator=None, ax=axes)
        verdict = "" if row.passed else ": FAILS"
        coverage = f"covers {row.coverage66:.0%} and {row.coverage95:.0%}"
        axes.set_title(f"{row.quantity}{verdict}\n{coverage}", size="small")
        axes.margins(y=0.25)
        axes.set(xlim=(0, 1), xticks=[0, 0.5, 1])
    first = summary.iloc[0]
    figure.supxlabel(
        f"Rank of the true value ({first['datasets']} datasets, {first['unconverged']} "
        "unconverged). Titles give the coverage of 66% and 95% intervals.",
        size="medium",
    )
    figure.supylabel("Cumulative share minus uniform", size="medium")
    return figure
