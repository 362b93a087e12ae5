"""Says where the learning curves start and end, and how well they fit."""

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


def findings(inputs: Inputs) -> Findings:
    """Yield the curves' ends, then sentences on convergence, the priors and any misfit."""
    curves, checks = inputs["curves"], inputs["curve_checks"]
    last = curves.iloc[1:].groupby("condition").tail(1).sort_values("accuracy")
    ends = [
        f"{PERCENT.value(row, 'accuracy')} by trial {row['trial']}{in_condition(row['condition'])}"
        for _, row in last.iterrows()
    ]
    reach = listed(ends) if len(ends) <= MAX_LISTED else f"from {ends[0]} to {ends[-1]}"
    start = PERCENT.value(curves.iloc[0], "accuracy")
    yield Headline(
        Place.CURVES,
        f"The fitted curves extend back to {start} before the first trial, and reach {reach}.",
    )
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
