"""Draws each condition's mean and interval over people's own, on the study's scale."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from causalcog.analyses.inputs import Inputs
from causalcog.analyses.model.measures import Measure, by_name, described, response_of
from causalcog.analyses.model.sentences import subject_of
from causalcog.presentation.labels import capitalised, term, wrapped
from causalcog.presentation.plotting import (
    Captioned,
    colours,
    legend_below,
    new_figure,
    panels,
    points_with_intervals,
)
from causalcog.presentation.prose import Scale
from causalcog.stats.factorial import Levels
from causalcog.study.design import Design

MAX_PANELS, MAX_COLOURS, MAX_DOTS, MAX_VIGNETTES = 16, 10, 150, 12
OPTION = "\noption"  # a column that no factor can be named


def figures(inputs: Inputs) -> Iterator[Captioned]:
    """Yield a figure for each response, and one of the first response in each vignette."""
    design, trials = inputs.design, inputs["clean"]
    if not design.factors and (design.kind == "learning" or design.axes):
        return
    for number, name in enumerate(design.responses):
        measure = by_name(design)[name]
        options = {one.name: one.options for one in described(design) if one.column == name}
        shown = {
            own: "".join(one) for own, one in options.items() if set(one) <= set(measure.options)
        }

        def rows_of(table: str, shown: dict = shown) -> pd.DataFrame:
            return (
                inputs[table]
                .assign(**{OPTION: inputs[table]["response"].map(shown)})
                .dropna(subset=OPTION)
            )

        values = measure.values(trials).iloc[:, 0].rename("mean")
        people = trials.loc[values.index, [*design.factors, "participant"]].assign(
            mean=values.to_numpy()
        )
        dots = people.groupby([*design.factors, "participant"])["mean"].mean().reset_index()
        if measure.options[1:] or (
            len(dots) == len(people) and response_of(design, measure).step == 1
        ):
            dots = dots[:0]
        yield _figure(
            f"means_{number + 1}"
            if number and not name.isidentifier()
            else "means" + f"_{name}" * bool(number),
            design,
            measure,
            design.factors,
            rows_of("means"),
            dots,
        )
        few = (
            len(design.factors) in (1, 2)
            and len(rows_of("means")) <= 12
            and not measure.options[1:]
        )
        if (
            design.vignettes
            and not number
            and few
            and trials["vignette"].nunique() <= MAX_VIGNETTES
        ):
            means = rows_of("vignette_means")
            factors = {"vignette": list(means["vignette"].unique())} | design.factors
            yield _figure("vignettes", design, measure, factors, means, means[:0])


def _figure(
    name: str,
    design: Design,
    measure: Measure,
    factors: Levels,
    means: pd.DataFrame,
    dots: pd.DataFrame,
) -> Captioned:
    response, subject = response_of(design, measure), subject_of(design, measure)
    scale, caption = Scale.of(response), f"{capitalised(subject)}: means with 95% intervals"
    factors = {**factors, OPTION: list(means[OPTION].unique())}
    along, hue, across = _roles(factors, name == "vignettes")
    dots = (
        dots.assign(**{OPTION: factors[OPTION][0]})
        .groupby(list(factors))
        .head(MAX_DOTS * (len(means) <= 100))
    )
    if len(dots):
        caption += f". Dots are participants, up to {MAX_DOTS} in a condition"
    if response.points > 2:  # or dots would hide one another
        dots["mean"] += 0.04 * (np.arange(len(dots)) * 2**0.5 % 1 - 0.5)
    means, dots = (scale.shown(one) for one in (means, dots))

    groups = list(means.groupby(across, sort=False)) if across else [((), means)]
    if len(groups) > MAX_PANELS:
        caption += f". These are the first {MAX_PANELS} of {len(groups)} panels"
    groups, marks = groups[:MAX_PANELS], len(factors[along]) * len(factors[hue])
    columns = min(len(groups), max(1, min(4, 24 // marks)))
    rows = -(-len(groups) // columns)
    figure = new_figure(0.6 + (2.6 if rows == 1 else 2) * rows, 7 if columns * marks > 6 else 4.6)
    axes = panels(figure, len(groups), columns, sharey=True)
    palette = colours(factors[hue])
    for number, (panel, (key, own)) in enumerate(zip(axes, groups)):
        points_with_intervals(
            panel, own, dots.merge(own[list(factors)]), along, hue, palette, factors[along]
        )
        titles = (
            f"{capitalised(term(one))}: {wrapped(value, 22)}" for one, value in zip(across, key)
        )
        panel.set_title("\n".join(titles), size="medium")
        panel.set(
            xlabel=capitalised(term(along)) * (along != OPTION),
            ylim=scale.low + scale.span * np.array([-0.04, 1.04]),
        )
        if number % columns == 0:
            panel.set_ylabel(
                wrapped("share" if measure.options[1:] else subject, 30) + " (%)" * bool(scale.unit)
            )
    if hue != along and len(palette) > 1:
        legend_below(figure, *axes, title=capitalised(term(hue if hue != OPTION else measure.name)))
    return Captioned(name, figure, f"{caption}.")


def _roles(factors: Levels, by_vignette: bool) -> tuple[str, str, list[str]]:
    """Pick the factor along the axis, the one shown by colour, and those that make panels."""
    free = [name for name in factors if name != OPTION and not (by_vignette and name == "vignette")]
    along = max(free, key=lambda name: len(factors[name]), default=OPTION)
    others = [name for name in free if name != along and len(factors[name]) <= MAX_COLOURS]
    hue = min(reversed(others), key=lambda name: name == "structure", default=OPTION)
    hue = OPTION if len(factors[OPTION]) > 1 else hue
    return along, hue, [name for name in factors if name not in (along, hue, OPTION)]
