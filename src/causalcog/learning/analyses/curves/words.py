"""Says where the learning curves start and end, and how well they fit."""

import pandas as pd

from causalcog.analyses.inputs import Inputs
from causalcog.grammar import listed
from causalcog.learning.wording import MAX_LISTED, in_condition
from causalcog.presentation.findings import Caution, Findings, Headline, Place
from causalcog.presentation.prose import PERCENT
from causalcog.report import stan_words

TITLE = "Learning curves"
TABLES = {
    "curves": "Fitted accuracy after each trial",
    "slope_differences": "Differences between the conditions' slopes, in logits a trial",
    "diagnostics": "Convergence",
    "parameters": "Parameters, and the prior probability of so extreme a value",
}
IN_PERCENT = ["curves"]


def _span(curve: pd.DataFrame) -> str:
    """Say where one condition's curve starts and ends."""
    first, last = curve.iloc[0], curve.iloc[-1]
    return (
        f"from {PERCENT.value(first, 'accuracy', False)} at trial {first['trial']} to "
        f"{PERCENT.value(last, 'accuracy')} at trial {last['trial']}"
        f"{in_condition(last['condition'])}"
    )


def findings(inputs: Inputs) -> Findings:
    """Yield the curves' ends, then sentences on convergence, the priors and any misfit."""
    curves, checks = inputs["curves"], inputs["curve_checks"]
    by_condition = curves.iloc[1:].groupby("condition")
    spans = sorted((rows for _, rows in by_condition), key=lambda rows: rows["accuracy"].iloc[-1])
    each = list(map(_span, spans if len(spans) <= MAX_LISTED else [spans[0], spans[-1]]))
    extremes = " Those conditions end lowest and highest." * (len(spans) > MAX_LISTED)
    yield Headline(Place.CURVES, f"Fitted accuracy goes {listed(each)}.{extremes}")
    yield stan_words.convergence(inputs)
    yield from stan_words.prior_conflicts(inputs)
    worst = 100 * (checks["observed"] - checks["expected"]).abs().max()
    yield (
        f"The curves are straight lines in logits. Of {len(checks)} observed accuracies, "
        f"{checks['outside'].sum()} lie outside their 95% predictive interval, "
        f"and the largest gap is {worst:.1f} points."
    )
    if checks["misfit"].any():
        yield Caution(words="the learning curves misfit in places")


def methods(inputs: Inputs) -> str:
    """Return the sentences on the regression, its priors and how it was sampled."""
    priors = inputs.settings["priors"]
    repeats = "Their posterior was widened to the covariance clustered by participant."
    if inputs.settings["repeated_measures"] == "ignore":
        repeats = "Given the intercepts, responses were treated as independent."
    return (
        "Learning curves were a Bayesian logistic regression with one intercept, a slope over "
        "trials for each condition and a random intercept for each participant, with priors "
        f"Normal(0, {priors.intercept_sd:g}), Normal(0, {priors.slope_sd:g}) and "
        f"HalfNormal({priors.participant_sd:g}) on the random intercepts' SD. {repeats} "
        + stan_words.sampling(inputs)
    )
