"""Draws the theories' held-out scores, and the top theory's fit to the condition means."""

from collections.abc import Iterator

import pandas as pd
from matplotlib.colors import to_rgba

from causalcog.analyses.inputs import Inputs
from causalcog.presentation import marks
from causalcog.presentation.labels import MEASURE_LABELS, label, wrapped
from causalcog.presentation.plotting import (
    GREY,
    PALETTE,
    Captioned,
    colours,
    legend_below,
    new_figure,
    panels,
)
from causalcog.presentation.prose import Scale
from causalcog.ratings.analyses.theories.words import ranked_theories
from causalcog.study.columns import REFERENCES, UNCERTAINTIES
from causalcog.tables import select

VERDICT_COLOURS = {
    "best": PALETTE[2],
    "tied": PALETTE[1],
    "worse": PALETTE[0],
    "no_evidence": GREY,
    "": "0.1",
}
REFERENCE_LABELS = {"flat": "Flat: one mean", "free": "Free: a mean for each"}


def figures(inputs: Inputs) -> Iterator[Captioned]:
    """Yield the figures `theories` and `theory_means`, or none if no theory could be fitted."""
    if not len(inputs["theory_means"]):
        return
    responses = list(inputs["theories"]["response"].unique())
    scored = inputs["theories"].dropna(subset="elpd")
    theories = [*ranked_theories(inputs, responses[-1])["model"].unique(), *REFERENCES]
    measures = [one for one in UNCERTAINTIES if one in {*scored["measure"]}] or ["mean"]
    figure = new_figure(
        1.1 + len(theories) * (0.27 + 0.04 * len(measures)), 7 if len(responses) > 1 else 5
    )
    axes = panels(figure, len(responses), 3, sharey=True)
    reach, middle = 2 * scored["se"], scored["elpd_difference"]
    scored = scored.assign(
        low95=middle - reach,
        high95=middle + reach,
        at=marks.places(scored, "model", theories, "measure", measures),
    )
    for panel, response in zip(axes, responses):
        panel.axvline(0, color=GREY, linewidth=0.6)
        for measure, rows in select(scored, response=response).groupby("measure"):
            shape = marks.marker(measures.index(measure) if measure in measures else 0)
            at = (
                rows["at"] if measure in measures else pd.Index(theories).get_indexer(rows["model"])
            )
            colour = list(rows["verdict"].map(VERDICT_COLOURS))
            marks.points(panel, at, rows, "elpd_difference", True, color=colour, marker=shape, s=16)
        panel.set(title=label(response), xlabel="Held-out log likelihood,\nfrom the top theory")
    marks.name_levels(axes[0], [REFERENCE_LABELS.get(one, one) for one in theories], across=True)
    for verdict in (one for one in VERDICT_COLOURS if one in {*scored["verdict"]}):
        axes[0].plot(
            [], [], "o", color=VERDICT_COLOURS[verdict], label=label(verdict or "reference")
        )
    for number, measure in enumerate(measures * (len(measures) > 1)):
        name = label(MEASURE_LABELS[measure])
        axes[0].plot([], [], marks.marker(number), mfc="none", color=marks.INK, label=name)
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
        rows, many = scale.shown(rows, "predicted", "observed"), len(rows) > 50
        marks.diagonal(panel, rows["observed"])
        for shape, (structure, colour) in enumerate(palette.items()):
            own, ink = select(rows, structure=structure), to_rgba(colour, 0.18 if many else 0.6)
            looks: dict = {"color": colour, "marker": marks.marker(shape), "s": 8 if many else 24}
            name = wrapped(structure, 22)
            marks.points(panel, own["predicted"], own, "observed", ink=ink, label=name, **looks)
        panel.locator_params(nbins=5)
        what = "share of choices" if response == "choice" else f"mean {response}"
        what += " (%)" * inputs.design.responses[response].traits.is_share
        theory = wrapped(rows["model"].iloc[0], 28)
        panel.set(xlabel=f"Predicted by\n{theory}", ylabel=f"Observed {what}")
    legend_below(figure, *axes, columns=4 if len(groups) > 1 else 2)
    caption = (
        "Each condition's observed mean, with its 95% interval, against the top theory's. A "
        "perfect fit would lie on the line, up to that noise."
    )
    if inputs["theories"]["response"].eq("both").any():
        caption += " That theory is top for both ratings together, and may not be for each alone."
    return Captioned("theory_means", figure, caption)
