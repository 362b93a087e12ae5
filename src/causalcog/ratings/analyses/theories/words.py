"""Says which theory predicts best, how well it fits, and how the theories were compared."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from causalcog.analyses.inputs import Inputs
from causalcog.causal.declaration import FITTED_FOR_ALL
from causalcog.grammar import listed
from causalcog.presentation.findings import Caution, Findings, Headline, Place
from causalcog.presentation.labels import MEASURE_LABELS, label
from causalcog.presentation.prose import PLAIN, Scale, number, p_value
from causalcog.ratings.fitting.comparison import FOLDS, splits_for
from causalcog.ratings.fitting.parameters import AT_A_BOUND
from causalcog.ratings.fitting.tables import REFITS
from causalcog.stats.intervals import ALPHA
from causalcog.study.columns import RATINGS
from causalcog.tables import select

TITLE = "Which theory fits"
TABLES = {
    "theories": "Each theory, scored on held-out participants",
    "theory_parameters": "Their parameters",
    "theory_explained": "The share of real variation between conditions that the top one explains",
}
IN_PERCENT = ["theory_explained"]
WHAT = {"both": "judgment and confidence", "choice": "the choices"}
WHOLE_PERCENT = Scale(0, 100, 0, "%")


def ranked_theories(inputs: Inputs, response: str) -> pd.DataFrame:
    """Return one response's rows of `theories` that have a verdict, with the best first."""
    rows = select(inputs["theories"], response=response).query("verdict != ''")
    return rows.sort_values("elpd", ascending=False, kind="stable")


def _verdict(rows: pd.DataFrame, what: str) -> str:
    """Return a clause on which of the ranked theories predicts `what` best, if any does."""
    top, best = rows.iloc[0], rows.drop_duplicates("model")
    if top["verdict"] == "no_evidence":
        return f"no theory predicts {what} clearly better than one that ignores the conditions"
    if len(tied := best[best["verdict"] != "worse"]) > 1:
        return (
            f"{listed(tied['model'].map(label))} predict {what} about equally well, and these "
            f"data do not choose among them"
        )
    if top["verdict"] != "best":
        return (
            f"{label(top['model'])} leads in predicting {what}, but is not clearly better than "
            f"ignoring the conditions"
        )
    if len(best) == 1:
        return f"{label(top['model'])} predicts {what} best"
    second = best.iloc[1]
    return (
        f"{label(top['model'])} predicts {what} best, ahead of {label(second['model'])} by "
        f"{number(-second['elpd_difference'], 1)} (SE {number(second['se'], 1)}) in held-out log "
        "likelihood"
    )


def findings(inputs: Inputs) -> Findings:
    """Yield the verdict for each response, the top theory's fit and stability, and which theories
    were left out."""
    responses = list(inputs["theories"]["response"].unique())
    scored_names = inputs["theories"].query("note == ''")["model"]
    unscored = set(inputs["theories"]["model"]) - set(scored_names)
    for response in sorted(responses, key=lambda name: name != "both"):
        rows, what = ranked_theories(inputs, response), WHAT.get(response, response)
        if rows.empty:
            yield Headline(Place.THEORY_VERDICT, f"No theory could be fitted to {what}.")
            continue
        text = _verdict(rows, what)
        # A supplied column says nothing of confidence, so it is fairly judged on judgment alone.
        joint = "judgment" if inputs.design.predictions else "both"
        main = response in (joint, "choice") or "both" not in responses
        if all_misfit := (rows["p_misfit"] < ALPHA).all():  # never so if one is untested, as NaN
            scored = " that could be scored" * bool(unscored)
            text = (
                f"No theory{scored} accounts for {what}: each misfits the condition means "
                f"({p_value(rows['p_misfit'].max())} at best)"
            ) + (f". Of those tried, {text}" if main else "")
        text = f"{text[0].upper()}{text[1:]}."
        yield Headline(Place.THEORY_VERDICT, text) if main or all_misfit else text
        if response != "both" and rows["verdict"].iloc[0] != "no_evidence":
            for headline in _how_well(inputs, response, what):
                yield headline.text if all_misfit and not main else headline
    if len(parameters := inputs["theory_parameters"]):
        own = parameters[~parameters["parameter"].isin(FITTED_FOR_ALL)]
        yield from _estimates(pd.concat([select(parameters[:1], parameter="stability"), own]))
    left_out = inputs["theories"].query("note != ''").drop_duplicates(["model", "measure"])
    for note, rows in left_out.groupby("note"):
        names = (
            label(theory) + f" by its {MEASURE_LABELS[measure]}" * (measure != "mean")
            for theory, measure in zip(rows["model"], rows["measure"])
        )
        reason = f"is {note}" if note.startswith("undefined") else note
        text = f"Left out of the comparison, since it {reason}: {listed(names)}."
        yield Headline(Place.THEORY_VERDICT, text) if unscored & set(rows["model"]) else text
        if note == "did not converge":
            yield Caution(words="a theory's fit did not converge")


def _how_well(inputs: Inputs, response: str, what: str) -> Iterator[Headline]:
    """Yield a headline on how much the top theory explains of a response, if that is known."""
    shares = inputs["theory_explained"]
    if not len(shares):
        return
    is_joint = response != "choice" and inputs["theories"]["response"].eq("both").any()
    standing = ", the top theory for both ratings together," * bool(is_joint)
    for _, row in select(shares, response=response).dropna(subset="share").iterrows():
        p = select(
            inputs["theories"], response=response, model=row["model"], measure=row["measure"]
        )["p_misfit"].iloc[0]
        verb = "misfits" if p < ALPHA else "shows no clear misfit to"
        fit = (
            "this design is too small to test its fit"
            if np.isnan(p)
            else f"it {verb} the means ({p_value(p)})"
        )
        yield Headline(
            Place.THEORY_FIT if response != "confidence" else Place.THEORY_FIT_TO_CONFIDENCE,
            f"{label(row['model'])}{standing} explains {WHOLE_PERCENT.value(row, 'share')} of the "
            f"real variation in {what} between conditions, and {fit}.",
        )


def _estimates(rows: pd.DataFrame) -> Findings:
    """Yield a sentence for each of these rows of `theory_parameters`."""
    for _, row in rows.iterrows():
        name = f"{label(row['model'])}'s {row['parameter'].replace('_', ' ')}"
        if row["note"] == AT_A_BOUND:
            ends = row[["low95", "high95"]].dropna().map(number)
            interval = f"; the 95% interval is [{', '.join(ends)}]" * (ends.nunique() > 1)
            bound = number(row["estimate"])
            yield f"{name} sits at its bound, {bound}, so that is no estimate{interval}."
        elif row["note"]:
            yield f"This design cannot identify {name}."
        else:
            yield f"{name} is {PLAIN.value(row, 'estimate')}."


def methods(inputs: Inputs) -> str:
    """Return the sentences of Methods on how the theories were fitted and scored."""
    likelihoods = listed(
        f"{one.traits.likelihood} for {name}"
        for name, one in inputs.design.responses.items()
        if name in (*RATINGS, "choice")
    )
    parameters = inputs["theory_parameters"]
    fitted = set(parameters.dropna(subset="estimate")["parameter"] if len(parameters) else ())
    words = {"stability": "its stability", "probability": "subjective probabilities"}
    extras = [words[name] for name in words if name in fitted]
    extras += ["any parameters of its own"] * bool(fitted - set(FITTED_FOR_ALL))
    splits = splits_for(inputs["clean"]["participant"].nunique())
    return (
        "Each theory was fitted at its posterior mode, with a latent value linear in its "
        f"prediction ({likelihoods}){', and with ' * bool(extras)}{' and '.join(extras)}. "
        f"Fits were scored by {FOLDS}-fold cross-validation over participants"
        f"{f', averaged over {splits} splits' * (splits > 1)}. "
        "One beat another if it led by over two standard errors and over 4 in log likelihood. "
        "Evidence for a theory was a slope on its predictions at fixed parameters, clustered by "
        "participant and with Holm's correction over all theories. "
        "Misfit was tested on the raw condition means, and intervals for parameters are from "
        f"{REFITS} resamples of participants."
    )
