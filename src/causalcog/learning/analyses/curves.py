"""The fitted learning curves, and whether they could have produced the data."""

from collections.abc import Callable, Iterator
from itertools import combinations

import numpy as np
import pandas as pd
import xarray as xr
from scipy.special import expit

from causalcog.analyses.declaration import Analysis, Caution, Headline
from causalcog.analyses.given import Findings, Given, Results
from causalcog.grammar import listed
from causalcog.learning.curves.scores import Scores
from causalcog.learning.figures.charts import in_condition, line
from causalcog.learning.measures.shares import POOLED
from causalcog.presentation.labels import wrapped
from causalcog.presentation.plotting import (
    PALETTE,
    Captioned,
    as_percent,
    legend_below,
    new_figure,
    panels,
)
from causalcog.presentation.prose import PERCENT
from causalcog.report import stan_words
from causalcog.report.rank_figure import rank_figure
from causalcog.stats.intervals import summarise_posterior
from causalcog.stats.sandwich import Widening, coordinates
from causalcog.stats.stan.draws import load_posterior, pooled
from causalcog.stats.stan.parameters import normal_tail, parameter_tables, positive_normal_tail
from causalcog.tables import select

ANALYSIS = Analysis(
    title="Learning curves",
    job="curve_tables",
    requires=("curves",),
    needs=("clean", "posterior"),
    settings=("priors", "repeated_measures", "seed"),
    tables={
        "curves": "Fitted accuracy after each trial",
        "slope_differences": "Differences between the conditions' slopes, in logits a trial",
        "diagnostics": "Convergence",
        "parameters": "Parameters, and the prior probability of so extreme a value",
        "curve_checks": "",
        "ranks": "",
    },
)
MAX_LISTED = 4  # conditions in a sentence


def analyse(given: Given) -> Results:
    posterior, priors, rng = load_posterior(given.posterior), given.settings["priors"], given.rng()
    scores = Scores.of(given["clean"], given.design.conditions_in_order)
    robust = given.settings["repeated_measures"] == "weight"
    tails = {
        "intercept": normal_tail(0, priors.intercept_sd),
        "slope": normal_tail(0, priors.slope_sd),
        "participant_sd": positive_normal_tail(0, priors.participant_sd),
    }
    widen: Callable = widening(posterior, scores, rng) if robust else np.asarray
    return {
        "curves": curve_table(posterior, scores, widen),
        "slope_differences": slope_differences(
            widen(pooled(posterior["slope"])), scores.conditions
        ),
        "curve_checks": check_table(posterior, scores, rng),
        **parameter_tables(posterior, tails, widen),
    }


def slope_differences(slopes: np.ndarray, conditions: list[str]) -> pd.DataFrame:
    rows = []
    for (a, condition), (b, other) in combinations(enumerate(conditions), 2):
        gap = slopes[:, a] - slopes[:, b]
        rows.append((condition, other, gap.mean(), *np.quantile(gap, [0.025, 0.975])))
    return pd.DataFrame(rows, columns=["condition", "other", "difference", "low95", "high95"])


def widening(posterior: xr.Dataset, scores: Scores, rng: np.random.Generator) -> Widening:
    """People repeat their answers within a set, which the binomial takes for new evidence."""
    shared = np.column_stack([pooled(posterior["intercept"]), pooled(posterior["slope"])])
    rows, z = scores.rows, coordinates(shared, rng)
    design = np.column_stack([np.ones(len(rows)), scores.trial_by_condition])
    chance = expit(
        design @ shared.mean(axis=0) + pooled(posterior["effect"]).mean(axis=0)[rows["person"]]
    )
    residual = (rows["correct"] - rows["total"] * chance).to_numpy()
    by_person = pd.DataFrame(design * residual[:, None]).groupby(rows["person"]).sum().to_numpy()
    return Widening.of(z, by_person @ (shared.T @ z / len(z)), np.eye(z.shape[1]), rng)


def curve_table(
    posterior: xr.Dataset, scores: Scores, widen: Callable[[np.ndarray], np.ndarray]
) -> pd.DataFrame:
    """Participants' mean accuracy, with its credible interval. Trial 0 is the shared intercept.

    `participants_low` and `_high` span the middle 95% of people. They are no credible interval.
    """
    start = pooled(posterior["intercept"])[:, None] + pooled(posterior["effect"])

    def row(condition: str, trial: int, logits: np.ndarray) -> dict[str, object]:
        accuracy = expit(logits)
        mean = summarise_posterior(widen(accuracy.mean(axis=1)), 95)
        low, high = np.quantile(accuracy.mean(axis=0), [0.025, 0.975])
        return {
            "condition": condition,
            "trial": trial,
            "accuracy": accuracy.mean(),
            "low95": float(mean["low95"]),
            "high95": float(mean["high95"]),
            "participants_low": low,
            "participants_high": high,
        }

    rows = [row(POOLED, 0, start)]
    for condition, own in scores.rows.groupby("condition"):
        slope = pooled(posterior["slope"].sel(condition=condition))[:, None]
        own_start = start[:, own["person"].unique()]
        for trial in range(1, own["trial"].max() + 1):
            rows.append(row(condition, trial, own_start + slope * trial))
    return pd.DataFrame(rows)


def check_table(posterior: xr.Dataset, scores: Scores, rng: np.random.Generator) -> pd.DataFrame:
    """Observed accuracy by condition and trial, beside that of data replicated from the fit."""
    rows = []
    thinned = posterior.isel(draw=slice(None, None, max(1, posterior.sizes["draw"] // 100)))
    start = pooled(thinned["intercept"])[:, None] + pooled(thinned["effect"])
    for (condition, trial), own in scores.rows.groupby(["condition", "trial"]):
        slope = pooled(thinned["slope"].sel(condition=condition))[:, None]
        chance, asked = expit(start[:, own["person"]] + slope * trial), own["total"].sum()
        replicated = rng.binomial(own["total"], chance).sum(axis=1) / asked
        ends = np.quantile(replicated, [0.025, 0.975])
        rows.append((condition, trial, own["correct"].sum() / asked, replicated.mean(), *ends))
    table = pd.DataFrame(
        rows, columns=["condition", "trial", "observed", "expected", "low95", "high95"]
    )
    outside = ~table["observed"].between(table["low95"], table["high95"])
    # It is a misfit only if three times as many lie outside as chance would put there.
    return table.assign(
        outside=outside, misfit=outside & (outside.sum() > max(1, 0.15 * len(table)))
    )


def findings(given: Given) -> Findings:
    curves, checks = given["curves"], given["curve_checks"]
    last = curves.iloc[1:].groupby("condition").tail(1).sort_values("accuracy")
    ends = [
        f"{PERCENT.value(row, 'accuracy')} by trial {row['trial']}{in_condition(row['condition'])}"
        for _, row in last.iterrows()
    ]
    reach = listed(ends) if len(ends) <= MAX_LISTED else f"from {ends[0]} to {ends[-1]}"
    start = PERCENT.value(curves.iloc[0], "accuracy")
    yield Headline(
        rank=55,
        text=f"The fitted curves extend back to {start} before the first trial, and reach {reach}.",
    )
    yield stan_words.convergence(given)
    yield from stan_words.prior_conflicts(given)
    worst = 100 * (checks["observed"] - checks["expected"]).abs().max()
    yield (
        f"The curves are straight lines in logits. Of {len(checks)} observed accuracies, "
        f"{checks['outside'].sum()} lie outside their 95% predictive interval, and "
        f"the largest gap is "
        f"{worst:.1f} points."
    )
    if checks["misfit"].any():
        yield Caution(words="the learning curves misfit in places")


def methods(given: Given) -> str:
    priors = given.settings["priors"]
    repeats = "Their posterior was widened to the covariance clustered by participant."
    if given.settings["repeated_measures"] == "ignore":
        repeats = "Given the intercepts, responses were treated as independent."
    return (
        "Learning curves were a Bayesian logistic regression with one intercept, a slope over "
        "trials for each condition and a random intercept for each participant, with priors "
        f"Normal(0, {priors.intercept_sd:g}), Normal(0, {priors.slope_sd:g}) and "
        f"HalfNormal({priors.participant_sd:g}) on the random intercepts' SD. {repeats} "
        + stan_words.sampling(given)
    )


def figures(given: Given) -> Iterator[Captioned]:
    conditions = given.design.conditions_in_order[:16]
    figure = new_figure(0.5 + 2 * -(-len(conditions) // 4), 7 if len(conditions) > 1 else 4.6)
    axes = panels(figure, len(conditions), 4, sharey=True)
    for panel, condition in zip(axes, conditions):
        rows = select(given["curve_checks"], condition=condition)
        line(panel, rows, "expected", PALETTE[1], 0, "Fitted curve, with 95% of replicates")
        panel.plot(rows["trial"], rows["observed"], "x", color="black", label="People")
        panel.set_title(wrapped(condition, 20))
    axes[0].set_ylabel("Edges right")
    as_percent(axes[0])
    legend_below(figure, axes[0])
    caption = "Observed accuracy against that of data replicated from the fitted curves."
    yield Captioned("curve_checks", figure, caption)
    yield rank_figure(given["ranks"])
