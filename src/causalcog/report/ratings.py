"""What a ratings study's report says, in sentences made from its tables."""

from collections.abc import Iterator

import pandas as pd

from causalcog.labels import AXIS_LABELS, MEASURE_LABELS, label
from causalcog.prose import counted, listed, with_interval
from causalcog.study.columns import MAIN_MEASURE
from causalcog.study.schema import RatingsStudy
from causalcog.tables import Tables, select

CLEAR_WIN = 0.95
LIKERT_POINTS = 12
TABLES = {
    "ranking": "Models ranked by their correlation over all structures",
    "correlations": "Every correlation",
    "comparisons": (
        "Each pair of models: the difference in r, and the chance that the first is better"
    ),
    "noise_ceiling": "Noise ceilings of the correlations with raw cell means",
    "stability": "The best stability for each model",
    "repeats": "Repeated ratings within a cell",
    "predictive_checks": "Posterior predictive checks",
    "parameters": "Parameters, and the prior probability of so extreme a value",
}


def findings(tables: Tables) -> Iterator[str]:
    if len(tables["ranking"]):
        yield _overall(tables["ranking"])
        for response in tables["surfaces"]["response"].unique():
            yield _best_by_structure(tables["correlations"], response)
        yield from _confidence_by_measure(select(tables["consistency"], response="confidence"))
    for response, surfaces in tables["surfaces"].groupby("response", sort=False):
        yield _slopes(surfaces[surfaces["n"] > 0], response)
    if len(tables["stability"]):
        best = tables["stability"].sort_values("held_out_r").iloc[-1]
        at = (
            "any stability"
            if pd.isna(best["stability"])
            else f"a stability of {best['stability']:g}"
        )
        yield (
            f"With stability fitted, {label(best['model'])} predicts held-out participants' "
            f"judgments best, at {at}: r = {best['held_out_r']:.2f}, against "
            f"{best['held_out_r_unfitted']:.2f} without fitting."
        )


def _leaders(rows: pd.DataFrame) -> pd.DataFrame:
    return rows[rows["r"] >= rows["r"].max() - 1e-6]


def _overall(ranking: pd.DataFrame) -> str:
    response = ranking["response"].iloc[-1]
    best = _leaders(select(ranking, response=response))
    what = "judgment and confidence together" if response == "both" else "judgment"
    chance = best["p_best"].sum()
    sure = "over 0.99" if chance > 0.99 else f"{chance:.2f}"
    return (
        f"{listed(best['model'].map(label))} {'tie as' if len(best) > 1 else 'gives'} the best "
        f"account of {what}, with an overall r of {best['r'].iloc[0]:.2f}. The posterior "
        "probability "
        f"that no other model does better is {sure}"
        f"{'.' if chance >= CLEAR_WIN else ', so these data do not settle it.'}"
    )


def _best_by_structure(correlations: pd.DataFrame, response: str) -> str:
    rows = select(
        correlations, basis="posterior", response=response, measure=MAIN_MEASURE[response]
    )
    parts = []
    for structure, own in rows.dropna(subset="r").groupby("structure"):
        best = _leaders(own)
        r = with_interval(best.iloc[0], "r")
        names = listed(best["model"].map(label))
        if best["low95"].iloc[0] > 0:
            parts.append(f"In the {structure} structure, {response} follows {names} best: r = {r}.")
        else:
            parts.append(
                f"In the {structure} structure, the highest r with {response} is not clearly "
                f"above zero: {r}, for {names}."
            )
    return " ".join(parts) or f"No model's prediction of {response} varies over these cells."


def _confidence_by_measure(consistency: pd.DataFrame) -> Iterator[str]:
    by_winners: dict[str, list[str]] = {}
    for measure, rows in consistency.groupby("measure", sort=False):
        models = rows.loc[rows["in_all"] == 1, "model"].map(label)
        by_winners.setdefault(listed(models) if len(models) else "no model", []).append(measure)
    sentences = []
    for winners, measures in by_winners.items():
        under = "any measure of uncertainty"
        if len(by_winners) > 1:
            under = f"the {listed((MEASURE_LABELS[one] for one in measures), 'or')}"
        sentences.append(f"Under {under}, confidence is predicted in every structure by {winners}.")
    if sentences:
        yield " ".join(sentences)


def _slopes(surfaces: pd.DataFrame, response: str) -> str:
    parts = []
    for structure, cells in surfaces.groupby("structure"):
        trends = [
            f"{verb} with {name} in {count}"
            for axis, name in AXIS_LABELS.items()
            for sign, verb in ((1, "rises"), (-1, "falls"))
            if (count := cells[f"slope_{axis.removeprefix('p_')}_sign"].eq(sign).sum())
        ]
        trend = listed(trends) if trends else "has no slope that is clearly other than zero"
        parts.append(f"Of the {counted(len(cells), f'{structure} cell')}, {response} {trend}.")
    return " ".join(parts)


def fit_checks(study: RatingsStudy, tables: Tables) -> Iterator[str]:
    words = {
        "share_at_0": "the share of ratings at 0 is {observed:.1%} where it expects {expected:.1%}",
        "share_at_1": "the share of ratings at 1 is {observed:.1%} where it expects {expected:.1%}",
        "misplaced": "{observed:.0%} of ratings lie elsewhere on the scale than it expects, where "
        "chance would misplace {expected:.0%}",
        "cell_error": "cell means miss it by {observed:.3f} where noise would give {expected:.3f}",
    }
    for values in tables["rating_values"].itertuples():
        checks = select(tables["predictive_checks"], response=values.response, misfit=True)
        if checks.empty:
            yield (
                f"The model matches {values.response}: its shares at 0 and 1, its distribution "
                "and its cell means."
            )
            continue
        faults = "; ".join(words[row["check"]].format(**row) for _, row in checks.iterrows())
        text = f"The model misfits {values.response}: {faults}."
        if values.distinct <= LIKERT_POINTS:
            text += f" The scale has {values.distinct} points, and ordered beta is continuous."
        elif values.share_at_midpoint > 0.05:
            text += (
                f" {values.share_at_midpoint:.0%} of ratings sit at the midpoint, a spike that "
                "ordered beta cannot produce."
            )
        if "cell_error" not in set(checks["check"]):
            text += " The cell means, which the correlations rest on, pass their check."
        yield text
    if len(ceilings := tables["noise_ceiling"].dropna()):
        parts = (f"{c.ceiling:.2f} for {c.structure} {c.response}" for c in ceilings.itertuples())
        yield (
            "Given the noise in the raw cell means, a perfect model's r with them would be about "
            f"{listed(parts)}."
        )
    for row in tables["repeats"][tables["repeats"]["design_effect"] > 1.1].itertuples():
        action = (
            "The intervals allow for it"
            if study.repeated_measures == "weight"
            else "The study file asks to ignore it, so intervals are too narrow"
        )
        yield (
            f"People gave about {row.ratings_per_person_and_cell:.1f} {row.response} ratings in "
            "one cell, with an "
            f"intraclass correlation of {row.icc:.2f}: a design effect of "
            f"{row.design_effect:.1f}. {action}."
        )


def _stability(study: RatingsStudy, name: str) -> str:
    structure = study.all_structures[name]
    if isinstance(structure.stability, dict):
        return listed(f"{structure.stability_of(one):g} for {one}" for one in structure.exogenous)
    return f"{structure.stability:g}"


def methods(study: RatingsStudy, tables: Tables, resamples: int) -> str:
    priors, predictions = study.priors, tables["predictions"]
    responses = list(tables["surfaces"]["response"].unique())
    by_structure = {name: _stability(study, name) for name in tables["design"]["structure"]}
    stabilities = listed(f"{value} ({name})" for name, value in by_structure.items())
    if len(shared := set(by_structure.values())) == 1:
        stabilities = shared.pop()
    text = (
        f"We modelled {listed(responses)} ratings, rescaled to run from 0 to 1, with an ordered "
        "beta "
        "likelihood and, for each causal structure, a latent Gaussian process over the "
        "probabilities of the focal and alternate causes (squared-exponential kernel). Priors were "
        f"InvGamma({priors.rho_shape:g}, {priors.rho_scale:g}) on length-scales, "
        f"HalfNormal({priors.alpha_sd:g}) on marginal SDs, "
        + (f"LKJ({priors.omega_eta:g}) on the responses' correlation, " if responses[1:] else "")
        + f"Normal({priors.low_mean:g}, {priors.low_sd:g}) on the lower cutpoint, and the positive "
        f"parts of Normal({priors.gap_mean:g}, {priors.gap_sd:g}) on the gap between cutpoints and "
        f"of Normal({priors.phi_mean:g}, {priors.phi_sd:g}) on the precision. "
    )
    if study.repeated_measures == "weight":
        text += (
            "To allow for repeated ratings, each cell's likelihood was weighted by the inverse of "
            "its design effect, and intervals for mean ratings include the cluster-robust "
            "variance of each surface's height. "
        )
    else:
        text += "Ratings were treated as independent. "
    return text + (
        f"Predictions of {predictions['model'].nunique()} strength models came from exact "
        f"enumeration of counterfactual worlds, with a stability of {stabilities}. We correlated "
        "them with "
        "the mean ratings of every posterior draw, over the cells with data, and report medians "
        "and 95% highest-density intervals. Intervals for correlations with raw cell means come "
        f"from {resamples:,} resamples of participants."
    )
