"""Draws each condition's mean and interval over people's own, on the study's scale."""

from collections.abc import Iterator
from math import prod
from textwrap import fill

import numpy as np
import pandas as pd

from causalcog.analyses.inputs import Inputs
from causalcog.analyses.model.measures import Measure, by_name, described, response_of
from causalcog.analyses.model.sentences import subject_of
from causalcog.presentation import marks
from causalcog.presentation.labels import capitalised, label, term, wrapped
from causalcog.presentation.plotting import (
    GREY,
    Captioned,
    Figure,
    colours,
    legend_below,
    new_figure,
    panels,
)
from causalcog.presentation.prose import Scale
from causalcog.stats.factorial import Levels
from causalcog.study.design import Design

MAX_PANELS, MAX_COLOURS, MAX_DOTS, MAX_VIGNETTES, MAX_LISTED = 16, 10, 150, 12, 60
HIDDEN = 0.05  # of the scale: about the height of a marker
OPTION = "\noption"  # a column that no factor can be named


def figures(inputs: Inputs) -> Iterator[Captioned]:
    """Yield a figure for each response, and one of the first response in each vignette."""
    design, trials = inputs.design, inputs["clean"]
    if not design.factors and (design.kind == "learning" or design.axes):
        return
    for number, name in enumerate(design.responses):
        measure = by_name(design)[name]
        means = _rows_of(inputs["means"], design, measure)
        suffix = f"_{name if name.isidentifier() else number + 1}" * bool(number)
        dots = _people(trials, design, measure)
        yield _figure(f"means{suffix}", design, measure, design.factors, means, dots)
        few = len(design.factors) in (1, 2) and len(means) <= 12 and not measure.options[1:]
        if (
            not number
            and few
            and design.vignettes
            and trials["vignette"].nunique() <= MAX_VIGNETTES
        ):
            means = _rows_of(inputs["vignette_means"], design, measure)
            factors = {"vignette": list(means["vignette"].unique())} | design.factors
            yield _figure("vignettes", design, measure, factors, means, means[:0])


def _rows_of(table: pd.DataFrame, design: Design, measure: Measure) -> pd.DataFrame:
    """Return a measure's rows of a table of means, with each one's option if it is a choice."""
    parts = (one for one in described(design) if one.column == measure.column)
    shown = {
        one.name: "".join(one.options) for one in parts if {*one.options} <= {*measure.options}
    }
    return table.assign(**{OPTION: table["response"].map(shown)}).dropna(subset=OPTION)


def _people(trials: pd.DataFrame, design: Design, measure: Measure) -> pd.DataFrame:
    """Return each person's mean in each condition, or none where all would be at 0 or 1."""
    values, response = measure.values(trials).iloc[:, 0], response_of(design, measure)
    columns = [*design.factors, "participant"]
    answers = trials.loc[values.index, columns].assign(mean=values.to_numpy())
    dots = answers.groupby(columns)["mean"].mean().reset_index()
    if measure.options[1:] or (len(dots) == len(answers) and response.step == 1):
        return dots[:0]
    if response.points > 2:  # or dots would hide one another
        dots["mean"] += 0.04 * (np.arange(len(dots)) * 2**0.5 % 1 - 0.5)
    return dots


def _figure(
    name: str,
    design: Design,
    measure: Measure,
    factors: Levels,
    means: pd.DataFrame,
    dots: pd.DataFrame,
) -> Captioned:
    scale, subject = Scale.of(response_of(design, measure)), subject_of(design, measure)
    where = " in each vignette" * (name == "vignettes")
    caption = f"{capitalised(subject)}{where}: means with 95% intervals."
    if name != "vignettes" and (means["high95"] - means["low95"]).min() < HIDDEN:
        caption += " An interval that does not show is narrower than its marker."
    axis = wrapped("share" if measure.options[1:] else subject, 30) + " (%)" * bool(scale.unit)
    options, means = list(means[OPTION].unique()), scale.shown(means)
    conditions = len(means) // len(options)
    if len(factors) > 2 and conditions <= min(MAX_LISTED, prod(map(len, factors.values())) / 2):
        return Captioned(name, _listed(means, list(factors), options, axis), caption)

    factors = {**factors, OPTION: options}
    along, hue, across = _roles(factors, name == "vignettes")
    dots = scale.shown(dots).assign(**{OPTION: options[0]})
    if len(dots := dots.groupby(list(factors)).head(MAX_DOTS * (len(means) <= 100))):
        caption += f" Dots are participants, up to {MAX_DOTS} in a condition."
    groups = list(means.groupby(across, sort=False)) if across else [((), means)]
    if len(groups) > MAX_PANELS:
        caption += f" These are the first {MAX_PANELS} of {len(groups)} panels."
    groups, points = groups[:MAX_PANELS], len(factors[along]) * len(factors[hue])
    columns = min(len(groups), max(1, min(4, 24 // points)))
    rows = -(-len(groups) // columns)
    each = (2.6 if rows == 1 else 1.9) + 0.13 * len(across)
    figure = new_figure(0.6 + each * rows, 7 if columns * points > 6 else 4.6)
    axes, palette = panels(figure, len(groups), columns, sharey=True), colours(factors[hue])
    if along == "condition" and len(palette) == 1:  # other figures give each one its own colour
        palette = dict.fromkeys(palette, GREY)
    for number, (panel, (key, own)) in enumerate(zip(axes, groups)):
        people = dots.merge(own[list(factors)])
        marks.means_over_people(panel, own, people, along, hue, palette, factors[along])
        titles = (f"{term(one)}: {label(value)}" for one, value in zip(across, key))
        panel.set(
            title="\n".join(wrapped(one, 88 // columns, 2) for one in titles),
            xlabel=wrapped(term(along), 88 // columns) * (along != OPTION),
            ylabel=axis * (number % columns == 0),
        )
    if name != "vignettes":  # which is there to compare sizes, and so is drawn close up
        axes[0].set_ylim(scale.low - 0.04 * scale.span, scale.low + 1.04 * scale.span)
    if len(palette) > 1 and hue != along:
        legend_below(figure, *axes, title=capitalised(term(hue if hue != OPTION else measure.name)))
    return Captioned(name, figure, caption)


def _listed(means: pd.DataFrame, factors: list[str], options: list[str], axis: str) -> Figure:
    """Draw a line for each condition that occurs, where most combinations of levels do not."""
    levels = means[factors].astype(object).map(lambda one: wrapped(one, 16, 1))
    means = means.assign(**{"\nrow": means.groupby(factors, sort=False).ngroup()})
    names = levels.agg(" · ".join, axis=1).groupby(means["\nrow"]).first()
    figure = new_figure(1 + len(names) * (0.1 + 0.04 * len(options)))
    axes = figure.subplots()
    style: dict = {"across": True, "s": 14}
    marks.estimates(axes, means, "mean", "\nrow", names.index, OPTION, colours(options), **style)
    axes.set_yticks(names.index, names, size="small")
    heading = fill(capitalised(" · ".join(map(term, factors))), 12 * int(figure.get_figheight()))
    axes.set(xlabel=axis, ylabel=heading, ylim=(len(names) - 0.4, -0.6))
    axes.grid(axis="y", color="0.93")
    legend_below(figure, axes)
    return figure


def _roles(factors: Levels, by_vignette: bool) -> tuple[str, str, list[str]]:
    """Pick the factor along the axis, the one shown by colour, and those that make panels."""
    free = [name for name in factors if name != OPTION]
    most = max(free, key=lambda name: len(factors[name]), default=OPTION)
    along = "vignette" if by_vignette else most
    others = [name for name in free if name != along and len(factors[name]) <= MAX_COLOURS]
    hue = min(reversed(others), key=lambda name: name == "structure", default=OPTION)
    hue = OPTION if len(factors[OPTION]) > 1 else hue
    return along, hue, [name for name in factors if name not in (along, hue, OPTION)]
