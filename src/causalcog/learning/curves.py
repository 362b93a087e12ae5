"""Learning curves in Stan: correct ~ condition:trial + (1 | participant)."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import xarray as xr
from scipy.special import expit

from causalcog.learning.devices.graphs import STATES
from causalcog.learning.shares import POOLED
from causalcog.learning.trials import positions
from causalcog.stats.intervals import summarise_posterior
from causalcog.stats.stan.draws import pooled
from causalcog.stats.stan.parameters import normal_tail, parameter_tables, positive_normal_tail
from causalcog.stats.stan.pilot import StanData, run_pilot
from causalcog.stats.stan.runner import Fit, Runner
from causalcog.study.columns import per_pair
from causalcog.study.priors import LearningPriors

DIMS = {"intercept": [], "slope": ["condition"], "participant_sd": [], "effect": ["person"]}


@dataclass(frozen=True)
class Scores:
    """One row for each person (numbered from 0), condition and trial number."""

    rows: pd.DataFrame  # person, condition, trial, correct, total
    conditions: list[str]

    @classmethod
    def of(cls, trials: pd.DataFrame, conditions: list[str]) -> "Scores":
        truth, response = (positions(trials, per_pair(p), STATES) for p in ("true", "response"))
        rows = trials[["participant", "condition", "trial"]].assign(
            correct=((response >= 0) & (response == truth)).sum(axis=1),
            total=(response >= 0).sum(axis=1),
        )
        rows = rows[rows["total"] > 0]
        rows["person"] = pd.factorize(rows.pop("participant"))[0]
        return cls(rows.groupby(["person", "condition", "trial"]).sum().reset_index(), conditions)


def stan_data(runner: Runner, scores: Scores, priors: LearningPriors) -> StanData:
    rows, count = scores.rows, len(scores.conditions)
    person, total = rows["person"].to_numpy(), rows["total"].to_numpy()
    trial = np.eye(count)[pd.Index(scores.conditions).get_indexer(rows["condition"])]
    trial *= rows[["trial"]].to_numpy()
    asked = np.bincount(person, total)
    accuracy = (np.bincount(person, rows["correct"]) + 0.5) / (asked + 1)
    data = {
        "N": len(rows),
        "P": len(asked),
        "C": count,
        "participant": person + 1,
        "trial": trial,
        "correct": rows["correct"].to_numpy(),
        "total": total,
        "precision": asked * accuracy * (1 - accuracy),
        "overall_logit": np.log(accuracy / (1 - accuracy)),
        "mean_trial": np.stack(
            [np.bincount(person, total * one) / asked for one in trial.T], axis=1
        ),
        **priors.stan_data(),
    }
    return run_pilot(runner.model, data, np.zeros(count + 2), len(asked))


def fit_curves(runner: Runner, scores: Scores, priors: LearningPriors) -> Fit:
    data = stan_data(runner, scores, priors)
    coords: dict[str, list] = {"condition": scores.conditions, "person": list(range(data["P"]))}
    return runner.sample("learning_curves", data, DIMS, coords)


def curve_table(posterior: xr.Dataset, scores: Scores) -> pd.DataFrame:
    """Participants' mean accuracy, with its credible interval. Trial 0 is the shared intercept.

    `participants_low` and `_high` span the middle 95% of people. They are no credible interval.
    """
    start = pooled(posterior["intercept"])[:, None] + pooled(posterior["effect"])

    def row(condition: str, trial: int, logits: np.ndarray) -> dict[str, object]:
        accuracy = expit(logits)
        mean = summarise_posterior(accuracy.mean(axis=1), 95)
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


def check_table(posterior: xr.Dataset, scores: Scores, seed: int) -> pd.DataFrame:
    """Observed accuracy by condition and trial, beside that of data replicated from the fit."""
    rng, rows = np.random.default_rng(seed), []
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


def curve_tables(
    fit: Fit, scores: Scores, priors: LearningPriors, seed: int
) -> dict[str, pd.DataFrame]:
    posterior = fit.draws["posterior"].to_dataset()
    tails = {
        "intercept": normal_tail(0, priors.intercept_sd),
        "slope": normal_tail(0, priors.slope_sd),
        "participant_sd": positive_normal_tail(0, priors.participant_sd),
    }
    return {
        "diagnostics": fit.diagnostics.table(),
        "curves": curve_table(posterior, scores),
        "curve_checks": check_table(posterior, scores, seed),
        **parameter_tables(posterior, tails),
    }
