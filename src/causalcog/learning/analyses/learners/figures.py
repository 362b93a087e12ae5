"""Draws the share of people whom each learner describes best."""

from collections.abc import Iterator

from causalcog.analyses.inputs import Inputs
from causalcog.learning.analyses.learners.words import TASKS
from causalcog.learning.measures.shares import POOLED
from causalcog.presentation import marks
from causalcog.presentation.labels import label
from causalcog.presentation.plotting import (
    GREY,
    Captioned,
    colours,
    legend_below,
    new_figure,
    panels,
)
from causalcog.presentation.prose import PERCENT
from causalcog.tables import select

MAX_CONDITIONS = 9  # in the figure


def figures(inputs: Inputs) -> Iterator[Captioned]:
    """Yield the shares with a panel for each task, by condition if there are few enough."""
    counts, conditions = inputs["learners_by_condition"], inputs.design.conditions_in_order
    shown = [one for one in conditions if one in {*counts["condition"]}]
    shown = shown if len(conditions) <= MAX_CONDITIONS else []
    palette, tasks = colours(shown) or {POOLED: GREY}, counts.groupby("task")
    height = 1.2 + tasks["model"].nunique().max() * (0.22 + 0.05 * len(palette))
    figure = new_figure(height, 7 if len(tasks) > 1 else 5)
    axes = panels(figure, len(tasks), 2)
    for panel, (task, rows) in zip(axes, tasks):
        ranked = select(rows, condition=POOLED).sort_values("share", ascending=False, kind="stable")
        models, percents = list(ranked["model"]), PERCENT.shown(rows, "share")
        marks.estimates(
            panel, percents, "share", "model", models, "condition", palette, across=True
        )
        marks.name_levels(panel, models, across=True, width=16)
        panel.set(title=label(TASKS[task]), xlabel="People best described (%)", xlim=(-2, None))
    if shown:
        legend_below(figure, axes[0], columns=3)
    yield Captioned(
        "learners",
        figure,
        "The share of people whom each learner describes best, by BIC, with 95% intervals.",
    )
