"""Means and their intervals over the raw answers, on the study's own scale."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from causalcog.analyses.answers import response_of, subject_of
from causalcog.presentation.labels import capitalised, term, wrapped
from causalcog.presentation.plotting import (
    Axes,
    Captioned,
    colours,
    dodge,
    legend_below,
    marker,
    new_figure,
    panels,
)
from causalcog.presentation.prose import Scale
from causalcog.study.design import Design, Level

MAX_PANELS, MAX_COLOURS, MAX_DOTS = 16, 10, 150
GOLDEN = 0.618034  # its multiples scatter dots evenly, with no seed


def means_figure(
    name: str,
    design: Design,
    response: str,
    factors: Mapping[str, list[Level]],
    means: pd.DataFrame,
    answers: pd.DataFrame | None,
) -> Captioned:
    kind, scale = response_of(design, response).kind, Scale.of(response_of(design, response))
    caption = f"{capitalised(subject_of(design, response))}: means with 95% intervals"
    if not factors:
        factors, means = {"": [""]}, means.assign(**{"": ""})
        answers = None if answers is None else answers.assign(**{"": ""})
    along, hue, across = _roles(factors, name == "vignettes")
    dots = None
    if answers is not None:
        dots = answers.groupby([*factors, "participant"])["value"].mean().reset_index()
        dots = dots.groupby(list(factors)).head(MAX_DOTS)
        if (len(dots) == len(answers) and kind in ("binary", "choice")) or len(means) > 100:
            dots = None
        else:
            caption += f". Dots are participants, up to {MAX_DOTS} in a condition"

    groups = list(means.groupby(across, sort=False)) if across else [((), means)]
    if len(groups) > MAX_PANELS:
        caption += f". These are the first {MAX_PANELS} of {len(groups)} panels"
    groups, marks = groups[:MAX_PANELS], len(factors[along]) * len(factors.get(hue, [0]))
    columns = min(len(groups), max(1, min(4, 24 // marks)))
    rows = -(-len(groups) // columns)
    figure = new_figure(0.6 + (2.6 if rows == 1 else 2) * rows, 7 if columns * marks > 6 else 4.6)
    axes = panels(figure, len(groups), columns, sharey=True)
    for number, (panel, (key, rows_here)) in enumerate(zip(axes, groups)):
        own_dots = None if dots is None else dots.merge(rows_here[list(factors)])
        _draw(panel, factors, along, hue, rows_here, own_dots, scale, jitter=kind == "ordinal")
        titles = (
            f"{capitalised(term(one))}: {wrapped(value, 22)}" for one, value in zip(across, key)
        )
        panel.set_title("\n".join(titles), size="medium")
        if number % columns == 0:
            panel.set_ylabel(wrapped(subject_of(design, response), 30) + " (%)" * bool(scale.unit))
    if hue:
        legend_below(figure, *axes, title=capitalised(term(hue)))
    return Captioned(name, figure, f"{caption}.")


def _roles(factors: Mapping[str, list[Level]], by_vignette: bool) -> tuple[str, str, list[str]]:
    """The factor along the axis, the one shown by colour if any, and those that make panels."""
    free = [name for name in factors if not (by_vignette and name == "vignette")]
    along = max(free, key=lambda name: len(factors[name]))
    others = [name for name in free if name != along and len(factors[name]) <= MAX_COLOURS]
    hue = min(reversed(others), key=lambda name: name == "structure", default="")
    return along, hue, [name for name in factors if name not in (along, hue)]


def _draw(
    axes: Axes,
    factors: Mapping[str, list[Level]],
    along: str,
    hue: str,
    means: pd.DataFrame,
    dots: pd.DataFrame | None,
    scale: Scale,
    jitter: bool,
) -> None:
    ticks, palette = pd.Index(factors[along]), colours(factors[hue] if hue else [""])
    for number, (offset, (value, colour)) in enumerate(zip(dodge(len(palette)), palette.items())):
        if dots is not None:
            own = dots[dots[hue] == value] if hue else dots
            spread = np.arange(len(own))[:, None] * [GOLDEN, 2**0.5] % 1 - 0.5
            x = ticks.get_indexer(own[along]) + offset + 0.45 / len(palette) * spread[:, 0]
            y = scale.low + scale.span * (own["value"] + 0.04 * jitter * spread[:, 1])
            axes.plot(x, y, ".", color=colour, alpha=0.28, markersize=4, mew=0)
        rows = means[means[hue] == value] if hue else means
        x = ticks.get_indexer(rows[along]) + offset
        mean, low, high = (
            scale.low + scale.span * rows[one] for one in ("mean", "low95", "high95")
        )
        axes.vlines(x, low, high, "0.1", linewidth=1.4, zorder=3)
        style: dict = {"color": colour, "mec": "0.1", "mew": 0.7, "markersize": 6, "zorder": 4}
        axes.plot(x, mean, marker(number), label=wrapped(value, 22), **style)
    shown = np.arange(0, len(ticks), -(-len(ticks) // 20))
    labels = [wrapped(ticks[at], 14) for at in shown]
    slanted: dict = {"rotation": 45, "ha": "right", "rotation_mode": "anchor"}
    axes.set_xticks(shown, labels, **(slanted if len(ticks) > 7 else {}))
    ends = scale.low + scale.span * np.array([-0.04, 1.04])
    axes.set(xlabel=capitalised(term(along)), xlim=(-0.6, len(ticks) - 0.4), ylim=ends)
