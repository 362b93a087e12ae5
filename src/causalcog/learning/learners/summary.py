"""Sums up the learners' fits to each person."""

import numpy as np
import pandas as pd

from causalcog.learning.measures.shares import POOLED
from causalcog.stats.clustered import wilson

FIT = ["task", "model", "participant", "trials", "log_likelihood", "bic", "best"]


def learner_tables(fits: pd.DataFrame, trials: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """Return the tables of totals, winners and parameters, from `LearnerComparison.fit`."""
    fits = fits.rename(columns={"lambda_": "lambda"}).sort_values("task", kind="stable")
    totals = fits.groupby(["task", "model"], sort=False).agg(
        log_likelihood=("log_likelihood", "sum"),
        bic=("bic", "sum"),
        best_for=("best", "sum"),
        participants=("best", "size"),
    )
    # A fit is to all of a person's trials, so only conditions that vary between people divide them.
    condition = trials.groupby("participant")["condition"].agg(["first", "nunique"])
    groups = [fits.assign(condition=POOLED)]
    if condition["nunique"].eq(1).all() and condition["first"].nunique() > 1:
        groups.append(fits.assign(condition=fits["participant"].map(condition["first"])))
    rows, key = pd.concat(groups), ["task", "condition", "model"]

    counts = (
        rows.groupby(key, sort=False)["best"].agg(best_for="sum", participants="size").reset_index()
    )
    counts["share"] = counts["best_for"] / counts["participants"]
    counts["low95"], counts["high95"] = wilson(
        counts["share"].to_numpy(), counts["participants"].to_numpy()
    )
    values = (
        rows.melt(key, list(fits.columns.drop(FIT)), "parameter")
        .dropna()
        .groupby([*key, "parameter"], sort=False)["value"]
    )
    quartiles = {"lower_quartile": values.quantile(0.25), "upper_quartile": values.quantile(0.75)}
    return {
        "learners": totals.reset_index(),
        "learners_by_condition": counts,
        "learner_parameters": values.agg(["mean", "median"])
        .assign(**quartiles)
        .reset_index()
        .sort_values("task", kind="stable"),
        "learners_by_participant": fits.astype({"trials": np.int64}),
    }


def recovery_table(picks: pd.DataFrame) -> pd.DataFrame:
    """Return how often each learner is best for people who were simulated from each."""
    table = picks.groupby(["task", "truth", "model"], sort=False)["best"].agg(
        share="mean", simulated="size"
    )
    table["low95"], table["high95"] = wilson(table["share"], table["simulated"])
    return table.reset_index().rename(columns={"model": "picked"})
