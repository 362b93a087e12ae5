"""Draws the share of people whom each learner describes best."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from causalcog.analyses.inputs import Inputs
from causalcog.learning.analyses.learners.words import TASKS
from causalcog.learning.measures.shares import POOLED
from causalcog.presentation.labels import label, wrapped
from causalcog.presentation.plotting import (
    GREY,
    Captioned,
    colours,
    dodge,
    legend_below,
    marker,
    new_figure,
    panels,
)
from causalcog.tables import select

MAX_CONDITIONS = 9  # in the figure


def figures(inputs: Inputs) -> Iterator[Captioned]:
    """Yield the shares with a panel for each task, by condition if there are few enough."""
    counts, conditions = inputs["learners_by_condition"], inputs.design.conditions_in_order
    shown = (
        [one for one in conditions if one in set(counts["condition"])]
        if len(conditions) <= MAX_CONDITIONS
        else []
    )
    palette, tasks = colours(shown) or {POOLED: GREY}, counts.groupby("task")
    figure = new_figure(
        1.2 + tasks["model"].nunique().max() * (0.22 + 0.05 * len(palette)),
        7 if len(tasks) > 1 else 5,
    )
    axes = panels(figure, len(tasks), 2)
    for panel, (task, rows) in zip(axes, tasks):
        models = pd.Index(
            select(rows, condition=POOLED).sort_values("share", ascending=False, kind="stable")[
                "model"
            ]
        )
        for number, (offset, (condition, colour)) in enumerate(
            zip(dodge(len(palette)), palette.items())
        ):
            own = select(rows, condition=condition)
            y = models.get_indexer(own["model"]) + offset
            panel.hlines(y, 100 * own["low95"], 100 * own["high95"], colour, linewidth=1)
            panel.plot(
                100 * own["share"],
                y,
                marker(number),
                color=colour,
                markersize=4,
                label=wrapped(condition, 30),
            )
        panel.set_yticks(np.arange(len(models)), [wrapped(one, 16) for one in models])
        panel.set(
            title=label(TASKS[task]),
            xlabel="People best described (%)",
            ylim=(len(models) - 0.5, -0.5),
            xlim=(-2, None),
        )
    if shown:
        legend_below(figure, axes[0], columns=3)
    yield Captioned(
        "learners",
        figure,
        "The share of people whom each learner describes best, by BIC, with 95% intervals.",
    )
