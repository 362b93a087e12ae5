"""Draws each theory's correlations with the ratings, and captions them."""

from collections.abc import Iterator

from causalcog.analyses.inputs import Inputs
from causalcog.presentation.labels import MEASURE_LABELS, label
from causalcog.presentation.plotting import Captioned
from causalcog.ratings.analyses.correlations.forest import correlation_figure
from causalcog.ratings.analyses.correlations.words import ENOUGH_CONDITIONS, main_correlations
from causalcog.study.columns import MAIN_MEASURE, UNCERTAINTIES
from causalcog.tables import select

BARS = "Thick bars are 66% intervals, and thin bars 95%."


def figures(inputs: Inputs) -> Iterator[Captioned]:
    """Yield the correlations with fitted means, with raw means, and by measure of uncertainty,
    where the study has them. There are none if it has too few conditions."""
    rows, bands = main_correlations(inputs), BARS
    if rows["r"].isna().all() or rows["n_cells"].max() < ENOUGH_CONDITIONS:
        return
    main = {label(name): MAIN_MEASURE[name] for name in rows["response"].unique()}
    if confidence := "Confidence" in main:
        bands += " Confidence is predicted by the standard deviation of causal strength."
    if fitted := rows["basis"].iloc[0] == "posterior":
        caption = f"How closely each theory follows the fitted mean ratings. {bands}"
        yield Captioned("correlations", correlation_figure(rows, main), caption)
    raw = correlation_figure(
        select(inputs["correlations"], basis="cell_means"), main, inputs["noise_ceiling"]
    )
    caption = (
        f"Correlations with the raw condition means. {bands} Dashed lines are noise ceilings: the "
        "correlation that a perfect theory could expect."
    )
    yield Captioned("correlations_cell_means" if fitted else "correlations", raw, caption)
    if confidence:
        titles = {f"Confidence, by {MEASURE_LABELS[one]}": one for one in UNCERTAINTIES}
        caption = f"Correlations with confidence under each measure of uncertainty. {BARS}"
        yield Captioned("correlations_by_measure", correlation_figure(rows, titles), caption)
