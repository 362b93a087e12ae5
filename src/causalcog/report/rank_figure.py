"""Draws the rank plot of a fit, in which chains that agree share every rank evenly."""

import pandas as pd

from causalcog.presentation.labels import wrapped
from causalcog.presentation.plotting import GREY, Captioned, legend_below, new_figure, panels

MAX_PANELS = 24


def rank_figure(ranks: pd.DataFrame) -> Captioned:
    """Draw a panel for each parameter, with each chain's share of draws in each bin of ranks."""
    groups = list(ranks.groupby(["parameter", ranks["level"].fillna("")], sort=False))[:MAX_PANELS]
    columns = 4 if len(groups) > 6 else 3
    figure = new_figure(0.6 + 1.05 * -(-len(groups) // columns))
    axes = panels(figure, len(groups), columns)
    bins = ranks["bin"].max()
    for panel, ((parameter, level), rows) in zip(axes, groups):
        panel.axhline(1 / bins, color=GREY, linestyle=":", linewidth=0.8)
        for chain, own in rows.groupby("chain"):
            panel.stairs(own["share"], baseline=None, label=f"Chain {chain}", linewidth=0.8)
        panel.set(xticks=[], yticks=[], ylim=(0, max(2 / bins, 1.05 * rows["share"].max())))
        panel.set_title(f"{parameter}\n{wrapped(level, 30)}".strip(), size="small")
    axes[0].set_ylabel("Share of draws", size="small")
    axes[-1].set_xlabel("Rank, low to high", size="small")
    legend_below(figure, axes[0])
    caption = "Where each chain's draws rank among all draws. Chains that agree give flat lines."
    return Captioned("ranks", figure, caption)
