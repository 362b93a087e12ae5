"""Summarises the posterior of the learning curves, and checks it against the data."""

from collections.abc import Callable
from itertools import combinations

import numpy as np
import pandas as pd
import xarray as xr
from scipy.special import expit

from causalcog.analyses.inputs import Inputs, Results
from causalcog.learning.curves.scores import Scores
from causalcog.learning.measures.shares import POOLED
from causalcog.stats.intervals import summarise_posterior
from causalcog.stats.sandwich import Widening, coordinates
from causalcog.stats.stan.draws import load_posterior, pooled
from causalcog.stats.stan.parameters import normal_tail, parameter_tables, positive_normal_tail

REQUIRES = ("curves",)


def analyse(inputs: Inputs) -> Results:
    """Return the tables of the curves, their slopes' differences, their checks and parameters."""
    posterior, priors, rng = (
        load_posterior(inputs.posterior),
        inputs.settings["priors"],
        inputs.rng(),
    )
    scores = Scores.of(inputs["clean"], inputs.design.conditions_in_order)
    robust = inputs.settings["repeated_measures"] == "weight"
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
    """Return each condition's slope minus each later one's, with an equal-tailed 95% interval."""
    rows = []
    for (a, condition), (b, other) in combinations(enumerate(conditions), 2):
        gap = slopes[:, a] - slopes[:, b]
        rows.append((condition, other, gap.mean(), *np.quantile(gap, [0.025, 0.975])))
    return pd.DataFrame(rows, columns=["condition", "other", "difference", "low95", "high95"])


def widening(posterior: xr.Dataset, scores: Scores, rng: np.random.Generator) -> Widening:
    """Return what widens draws of the posterior to the covariance clustered by participant.

    People repeat their answers within a set, which the binomial takes for new evidence.
    """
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
    """Return participants' mean accuracy by condition and trial, with its credible interval.

    Trial 0 is the shared intercept. `participants_low` and `participants_high` span the middle 95%
    of people, and are no credible interval.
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
    """Return observed accuracy by condition and trial, beside that of replicated data."""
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
