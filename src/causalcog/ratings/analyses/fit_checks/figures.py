"""Draws the data against what the Gaussian process expects, and the ranks of its chains."""

from collections.abc import Iterator

import numpy as np
import seaborn as sns
from matplotlib.colors import to_rgba

from causalcog.analyses.inputs import Inputs
from causalcog.presentation import marks
from causalcog.presentation.labels import label
from causalcog.presentation.plotting import (
    PALETTE,
    Captioned,
    legend_below,
    new_figure,
)
from causalcog.presentation.prose import Scale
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
        data = {"color": "0.75", "label": "Data", "linewidth": 0, "native_scale": True}
        sns.barplot(x=x, y=bins["observed"].to_numpy(), legend=False, ax=histogram, **data)
        model: dict = {"color": PALETTE[1], "s": 8, "label": "Model, with 95% interval"}
        marks.points(histogram, x, bins, "expected", **model)
        histogram.set_xticks(ticks, [f"{response.low + span * at:.3g}" for at in ticks.clip(0, 1)])
        histogram.set(xlabel=label(name), ylabel="Share of ratings")

        cells = select(inputs["surfaces"], response=name).dropna(subset="observed")
        cells = cells.rename(columns={"mean_low95": "low95", "mean_high95": "high95"})
        cells = Scale(response.low, span).shown(cells, "mean_median", "observed")
        marks.diagonal(means, cells["observed"])
        faint: dict = {"color": PALETTE[1], "ink": to_rgba(PALETTE[1], 0.2), "s": 7}
        marks.points(means, cells["observed"], cells, "mean_median", across=True, **faint)
        means.set(xlabel=f"Fitted mean {name}", ylabel="Observed cell mean")
    legend_below(figure, rows[0, 0])
    caption = (
        "Left: the distribution of ratings, against that of data replicated from the fit. A "
        "slider's two ends stand apart. Right: each cell's observed mean against its fitted mean, "
        "with that one's 95% interval."
    )
    yield Captioned("predictive_checks", figure, caption)
    yield rank_figure(inputs["ranks"])
