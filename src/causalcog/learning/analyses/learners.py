"""Which simple learner describes each person's judgments, and their choice of tests."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy.special import bdtr

from causalcog.analyses.declaration import Analysis, Headline
from causalcog.analyses.given import Findings, Given, Results
from causalcog.grammar import counted
from causalcog.learning.learners.comparison import LearnerComparison, with_own_learners
from causalcog.learning.learners.summary import learner_tables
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

ANALYSIS = Analysis(
    title="Which learner describes each person",
    job="learners",
    requires=("replay",),
    needs=("clean", "learner_fits"),
    settings=("learners", "fit_learners"),
    tables={
        "learners": "Each learner, summed over people",
        "learners_by_condition": "The share of people whom each describes best",
        "learner_parameters": "Their parameters",
        "learners_by_participant": "",
    },
)
TASKS = {"judgment": "judgments", "test": "choices of test"}
ENOUGH_TRIALS = 8  # with fewer, BIC charges under 2 for a parameter, which chance alone repays
MAX_CONDITIONS = 9  # in the figure


def why_not(given: Given) -> str | None:
    return None if len(given.parts) else "No learner that was asked for applies to this design."


def analyse(given: Given) -> Results:
    return learner_tables(given.parts, given["clean"])


def _closest(learners: pd.DataFrame, what: str) -> str:
    rows = learners.sort_values("best_for", ascending=False, kind="stable")
    most, people = rows["best_for"].iloc[0], counted(rows["participants"].iloc[0], "participant")
    text = (
        f"{label(rows['model'].iloc[0])} best describes the {what} of {_people(most)} of {people}"
    )
    if len(rows) > 1 and (second := rows["best_for"].iloc[1]):
        # The sign test, among those whom either describes.
        clear = 2 * bdtr(round(second), round(most + second), 0.5) < 0.05
        tied = rows["model"][1:][np.isclose(rows["best_for"][1:], second)]
        runner_up = label(tied.iloc[0]) if len(tied) == 1 else f"each of {len(tied)} others"
        text += f", {'clearly' if clear else 'which is not clearly'} more than the "
        text += f"{_people(second)} for {runner_up}"
    return f"{text}."


def findings(given: Given) -> Findings:
    scored = given["learners_by_participant"].groupby("task")["trials"].median()
    for task, rows in given["learners"].groupby("task"):
        if scored[task] < ENOUGH_TRIALS:
            yield (
                f"People's {TASKS[task]} are too few to tell learners apart: the median person "
                f"has {scored[task]:g} that could be scored."
            )
        else:
            yield Headline(rank=24 + (task == "test"), text=_closest(rows, TASKS[task]))
    yield (
        "A count means little where learners mimic one another, which the target `recovery` shows."
    )
    settings, reasons = given.settings, dict[str, list[str]]()
    for (_, name), why in LearnerComparison.of(
        given["clean"], with_own_learners(settings["learners"]), settings["fit_learners"]
    ).left_out.items():
        reasons.setdefault(why, []).append(label(name))
    for why, names in reasons.items():
        yield f"Not fitted, since {why}: {'; '.join(names)}."


def _people(count: float) -> str:
    """A person whom several learners describe equally well is shared among them."""
    return f"{count:.1f}".removesuffix(".0")


def methods(given: Given) -> str:
    return (
        "Bounded learners were fitted to each person by maximum likelihood, and compared by BIC. A "
        "response that was partial or had a loop was not scored, and left the learner's last "
        "answer as it was."
    )


def figures(given: Given) -> Iterator[Captioned]:
    counts, conditions = given["learners_by_condition"], given.design.conditions_in_order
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
