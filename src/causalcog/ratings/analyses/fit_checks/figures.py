"""Draws the data against what the Gaussian process expects, and the ranks of its chains."""

from collections.abc import Iterator

import numpy as np

from causalcog.analyses.inputs import Inputs
from causalcog.presentation.labels import label
from causalcog.presentation.plotting import (
    GREY,
    PALETTE,
    Captioned,
    intervals,
    legend_below,
    new_figure,
)
from causalcog.report.rank_figure import rank_figure
from causalcog.tables import select


def figures(inputs: Inputs) -> Iterator[Captioned]:
    """Yield the posterior predictive checks, with a row for each response, and then the rank
    plot."""
    responses = inputs.design.ratings
    figure = new_figure(0.4 + 2.2 * len(responses))
    rows = figure.subplots(len(responses), 2, squeeze=False, width_ratios=[3, 2])
    for (histogram, means), (name, response) in zip(rows, responses.items()):
        bins = select(inputs["distribution"], response=name)
        span = response.high - response.low
        x = ticks = np.array((bins["from"] + bins["to"]) / 2)
        if response.traits.continuous:  # the two ends stand apart
            x[[0, -1]] = -0.08, 1.08
            ticks = np.array([-0.08, 0.25, 0.5, 0.75, 1.08])
        histogram.bar(
            x, bins["observed"], 0.85 * np.diff(x).min(), color="0.75", linewidth=0, label="Data"
        )
        histogram.plot(
            x,
            bins["expected"],
            "o",
            color=PALETTE[1],
            markersize=2.5,
            label="Model, with 95% interval",
        )
        intervals(histogram, x, bins, PALETTE[1])
        histogram.set_xticks(ticks, [f"{response.low + span * at:.3g}" for at in ticks.clip(0, 1)])
        histogram.set(xlabel=label(name), ylabel="Share of ratings")

        cells = select(inputs["surfaces"], response=name).dropna(subset="observed")
        fitted, observed = (response.low + span * cells[one] for one in ("mean_median", "observed"))
        means.axline((observed.mean(), observed.mean()), slope=1, color=GREY, linewidth=0.6)
        means.plot(fitted, observed, ".", color=PALETTE[1], alpha=0.6, mew=0)
        means.set(xlabel=f"Fitted mean {name}", ylabel="Observed cell mean")
    legend_below(figure, rows[0, 0])
    caption = (
        "Left: the distribution of ratings, against that of data replicated from the fit. Right: "
        "each cell's observed mean against its fitted mean."
    )
    yield Captioned("predictive_checks", figure, caption)
    yield rank_figure(inputs["ranks"])
