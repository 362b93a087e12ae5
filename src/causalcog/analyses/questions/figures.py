"""Draws each answer: the model's means in its effect's cells, or its lines along a covariate."""

from collections.abc import Iterator

import pandas as pd

from causalcog.analyses.inputs import Inputs
from causalcog.analyses.model.sentences import Sentence
from causalcog.analyses.questions.words import sentences
from causalcog.presentation import marks
from causalcog.presentation.labels import capitalised, term, wrapped
from causalcog.presentation.plotting import (
    Axes,
    Captioned,
    colours,
    legend_below,
    new_figure,
    panels,
)
from causalcog.tables import select

MAX_PANELS = 9


def figures(inputs: Inputs) -> Iterator[Captioned]:
    """Yield `question_1`, `question_2` and so on."""
    for sentence in sentences(inputs.settings["questions"], inputs.design, inputs.tables):
        number, scale = sentence.row["question"], sentence.scale
        rows = scale.shown(select(inputs["question_means"], question=number))
        if rows.loc[rows["source"] == "participant", "mean"].isin([0, 100]).mean() > 0.9:
            rows = select(rows, source="model")  # single answers of yes or no show nothing
        # What is left to tell apart, first by colour and then by panel.
        names = dict(zip(("first", "second"), map(term, sentence.factors)))
        free = [one for one in ("option", "first", "second", "others") if rows[one].ne("").any()]
        hue, *across = [one for one in free if sentence.powers or one != "first"] or ["option"]
        groups = list(rows.groupby(across, sort=False))[:MAX_PANELS] if across else [((), rows)]
        figure = new_figure(0.7 + 2.5 * -(-len(groups) // 3), 7 if groups[1:] else 4.6)
        axes = panels(figure, len(groups), 3, sharey=True)
        for panel, (key, own) in zip(axes, groups):
            _draw(panel, own, hue, colours(rows[hue].unique()), sentence)
            panel.set_title(wrapped(", ".join(key), 28), size="medium")
            panel.set_ylabel(
                wrapped("share" if "option" in free else sentence.subject, 32)
                + " (%)" * bool(scale.unit)
            )
        if rows[hue].nunique() > 1:
            legend_below(figure, *axes, title=capitalised(names.get(hue, "")))
        where = f", where {sentence.row['where']}" if sentence.row["where"] else ""
        dots = " Dots are participants." * ("participant" in set(rows["source"]))
        shown = f"{capitalised(sentence.subject)}{where}: the model's means, with 95% intervals"
        caption = f"Question {number}. {shown}.{dots}"
        yield Captioned(f"question_{number}", figure, caption)


def _draw(axes: Axes, rows: pd.DataFrame, hue: str, palette: dict, sentence: Sentence) -> None:
    means, dots = select(rows, source="model"), select(rows, source="participant")
    if not sentence.powers:
        marks.means_over_people(axes, means, dots, "first", hue, palette, means["first"].unique())
        axes.set_xlabel(capitalised(term(sentence.factors[0])))
        return
    covariate = next(iter(sentence.powers))
    if response := sentence.design.responses.get(covariate):
        means, dots = (
            one.assign(x=response.low + (response.high - response.low) * one["x"])
            for one in (means, dots)
        )
    for value, colour in palette.items():
        own = dots[dots[hue] == value]
        marks.points(axes, own["x"], own[["mean"]], "mean", color=colour, s=9, alpha=0.3, zorder=1)
        marks.line(axes, means[means[hue] == value], "x", "mean", colour, label=wrapped(value, 22))
    axes.set_xlabel(capitalised(term(covariate)))
