"""Draws the theories' held-out scores, and the top theory's fit to the condition means."""

from collections.abc import Iterator

import pandas as pd

from causalcog.analyses.inputs import Inputs
from causalcog.presentation.labels import MEASURE_LABELS, label, wrapped
from causalcog.presentation.plotting import (
    GREY,
    PALETTE,
    Captioned,
    colours,
    dodge,
    legend_below,
    marker,
    new_figure,
    panels,
)
from causalcog.presentation.prose import Scale
from causalcog.ratings.analyses.theories.words import ranked_theories
from causalcog.study.columns import REFERENCES
from causalcog.tables import select

VERDICT_COLOURS = {
    "best": PALETTE[2],
    "tied": PALETTE[1],
    "worse": PALETTE[0],
    "no_evidence": GREY,
    "": "0.1",
}
REFERENCE_LABELS = {"flat": "Conditions ignored", "free": "A mean for each"}


def figures(inputs: Inputs) -> Iterator[Captioned]:
    """Yield the figures `theories` and `theory_means`, or none if no theory could be fitted."""
    if not len(inputs["theory_means"]):
        return
    responses = list(inputs["theories"]["response"].unique())
    scored = inputs["theories"].dropna(subset="elpd")
    theories = [*ranked_theories(inputs, responses[-1])["model"].unique(), *REFERENCES]
    measures = [one for one in scored["measure"].unique() if one]
    figure = new_figure(
        1.1 + len(theories) * (0.27 + 0.04 * len(measures)), 7 if len(responses) > 1 else 5
    )
    axes = panels(figure, len(responses), 3, sharey=True)
    for panel, response in zip(axes, responses):
        panel.axvline(0, color=GREY, linewidth=0.6)
        groups = select(scored, response=response).groupby(["verdict", "measure"])
        for (verdict, measure), rows in groups:
            shape = measures.index(measure) if measure else 0
            offset = dodge(len(measures))[shape] if measure else 0
            y = pd.Index(theories).get_indexer(rows["model"]) + offset
            x, colour = rows["elpd_difference"], VERDICT_COLOURS[verdict]
            panel.hlines(y, x - 2 * rows["se"], x + 2 * rows["se"], colour, linewidth=1)
            panel.plot(
                x,
                y,
                marker(shape),
                color=colour,
                markersize=4,
                label=label(verdict or "reference") if not shape else None,
            )
        panel.set(
            title=label(response),
            ylim=(len(theories) - 0.5, -0.5),
            xlabel="Log likelihood,\nfrom the top theory",
        )
    axes[0].set_yticks(
        range(len(theories)), [REFERENCE_LABELS.get(one) or wrapped(one, 22) for one in theories]
    )
    for shape, measure in enumerate(measures * (len(measures) > 1)):
        axes[-1].plot(
            [],
            [],
            marker(shape),
            mfc="none",
            color="0.1",
            markersize=4,
            label=label(MEASURE_LABELS[measure]),
        )
    legend_below(figure, *axes)
    caption = (
        "How well each theory predicts held-out participants, beside the top theory, with two "
        "standard errors either way. Further right is better."
    )
    yield Captioned(
        "theories", figure, caption + " Shapes are measures of uncertainty." * (len(measures) > 1)
    )
    yield against_means(inputs)


def against_means(inputs: Inputs) -> Captioned:
    """Plot each condition's observed mean against the top theory's, in a panel for each
    response."""
    means = inputs["theory_means"].assign(structure=inputs["theory_means"].get("structure", ""))
    groups = means.groupby("response", sort=False)
    figure = new_figure(3.6, 7 if len(groups) > 1 else 4.4)
    axes = panels(figure, len(groups), 3)
    palette = colours(means["structure"].unique())
    for panel, (response, rows) in zip(axes, groups):
        scale = Scale.of(inputs.design.responses[response])
        predicted, observed = (
            scale.low + scale.span * rows[one] for one in ("predicted", "observed")
        )
        panel.axline((observed.mean(), observed.mean()), slope=1, color=GREY, linewidth=0.6)
        for shape, (structure, colour) in enumerate(palette.items()):
            own = rows["structure"] == structure
            panel.plot(
                predicted[own],
                observed[own],
                marker(shape),
                label=wrapped(structure, 22),
                color=colour,
                markersize=3 if len(rows) > 50 else 5,
                alpha=0.7,
                mew=0,
            )
        panel.locator_params(nbins=5)
        what = "share of choices" if response == "choice" else f"mean {response}"
        what += " (%)" * inputs.design.responses[response].traits.is_share
        panel.set(xlabel=f"Predicted by {label(rows['model'].iloc[0])}", ylabel=f"Observed {what}")
    legend_below(figure, *axes, columns=4 if len(groups) > 1 else 2)
    caption = (
        "Each condition's observed mean against the top theory's. A perfect fit would lie on the "
        "line, up to noise."
    )
    return Captioned("theory_means", figure, caption)
