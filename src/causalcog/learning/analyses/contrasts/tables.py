"""Computes the tables of the section "Contrasts between conditions"."""

from itertools import combinations

import numpy as np
import pandas as pd
from scipy.special import logit, ndtr, ndtri

from causalcog.analyses.inputs import Inputs, Results
from causalcog.learning.measures.responses import edges_of
from causalcog.learning.measures.shares import ALL_DEVICES
from causalcog.stats.clustered import Means
from causalcog.stats.mixed_logit import fit_mixed_logit

MODEL_DRAWS = 100
ENOUGH_FOR_WALD = 30  # people in each condition; with fewer, the mixed logit's test finds too much
MAX_CONDITIONS, MAX_PAIRS = 12, 3  # in the table, and in a sentence
COLUMNS = ["source", "device", "condition", "other", "estimate", "se", "p", "low95", "high95"]


def why_not(inputs: Inputs) -> str | None:
    count = len(inputs.design.conditions_in_order)
    return (
        "There is one condition."
        if count == 1
        else f"There are over {MAX_CONDITIONS} conditions."
        if count > MAX_CONDITIONS
        else None
    )


def is_mixed_logit(inputs: Inputs) -> bool:
    """A random intercept does not absorb answers that repeat within a set, so it needs each person
    in one condition."""
    return not inputs.design.within and inputs["design"]["participants"].min() >= ENOUGH_FOR_WALD


def analyse(inputs: Inputs) -> Results:
    edges, conditions, parts = inputs.shared(edges_of), inputs.design.conditions_in_order, []
    mixed = is_mixed_logit(inputs)
    for device, rows in [(ALL_DEVICES, edges), *edges.groupby("device")]:
        enough = (
            mixed and rows.groupby("condition")["participant"].nunique().min() >= ENOUGH_FOR_WALD
        )
        found = (mixed_logit_contrasts if enough else clustered_contrasts)(
            rows, rows["people"].to_numpy(), conditions
        )
        parts.append(found.assign(source="people", device=device))
    if len(replayed := edges.dropna(subset="model")):
        if mixed:
            parts.append(summarise_draws(model_contrasts(replayed, conditions, inputs.rng())))
        else:
            found = clustered_contrasts(replayed, replayed["model"].to_numpy(), conditions)
            parts.append(found.assign(source="model", device=ALL_DEVICES))
    return {"contrasts": pd.concat(parts, ignore_index=True)[COLUMNS]}


def clustered_contrasts(
    edges: pd.DataFrame, correct: np.ndarray, conditions: list[str]
) -> pd.DataFrame:
    """Of the logits of mean accuracy. The test is that of the difference in accuracy itself, and
    the interval is that difference's, rescaled, since the logit is unsteady in small samples."""
    condition = pd.Index(conditions).get_indexer(edges["condition"])
    means, rows = (
        Means(correct, condition, pd.factorize(edges["participant"])[0], len(conditions), 1),
        [],
    )
    logits = np.where((means.mean > 0) & (means.mean < 1), logit(means.mean), np.nan)
    for a, b in combinations(range(len(conditions)), 2):
        test, gap = (
            means.test(np.eye(len(conditions))[[a]] - np.eye(len(conditions))[b]),
            means.mean[a] - means.mean[b],
        )
        with np.errstate(divide="ignore"):
            stretch = (
                (logits[a] - logits[b]) / gap
                if abs(gap) > 1e-9
                else 1 / (means.mean[a] * (1 - means.mean[a]))
            )
        row = test.row() | {"se": test.se}
        rescaled = {name: row[name] * stretch for name in ("estimate", "se", "low95", "high95")}
        rows.append({"condition": conditions[a], "other": conditions[b], "p": test.p, **rescaled})
    return pd.DataFrame(rows).replace([np.inf, -np.inf], np.nan)


def mixed_logit_contrasts(
    edges: pd.DataFrame, correct: np.ndarray, conditions: list[str]
) -> pd.DataFrame:
    """correct ~ condition + (1 | participant), for each row of `correct`, with Wald tests."""
    person = pd.factorize(edges["participant"])[0]
    condition = pd.Index(conditions).get_indexer(edges["condition"])
    row, cells = pd.factorize(person * len(conditions) + condition)
    person, condition = np.divmod(cells, len(conditions))
    totals, results = np.bincount(row), []

    for draw in np.atleast_2d(correct):
        successes = np.bincount(row, draw)
        # A condition that is always right, or never, has no finite logit.
        right, asked = (np.bincount(condition, n, len(conditions)) for n in (successes, totals))
        finite = np.flatnonzero((right > 0) & (right < asked))
        logits = np.full(len(conditions), np.nan)
        covariance = np.full((len(conditions), len(conditions)), np.nan)
        if len(finite) > 1:
            used = np.isin(condition, finite)
            design = (condition[used, None] == finite).astype(float)
            fit = fit_mixed_logit(successes[used], totals[used], design, person[used])
            logits[finite], covariance[np.ix_(finite, finite)] = fit.coefficients, fit.covariance
        for a, b in combinations(range(len(conditions)), 2):
            se = np.sqrt(covariance[a, a] + covariance[b, b] - 2 * covariance[a, b])
            results.append((conditions[a], conditions[b], logits[a] - logits[b], se))
    return _with_wald(pd.DataFrame(results, columns=["condition", "other", "estimate", "se"]))


def _with_wald(table: pd.DataFrame) -> pd.DataFrame:
    estimate, reach = table["estimate"], ndtri(0.975) * table["se"]
    return table.assign(
        p=2 * ndtr(-abs(estimate / table["se"])), low95=estimate - reach, high95=estimate + reach
    )


def model_contrasts(
    edges: pd.DataFrame, conditions: list[str], rng: np.random.Generator
) -> pd.DataFrame:
    """For each of many draws of the ideal learner's responses."""
    chance = edges["model"].to_numpy()
    draws = np.stack([rng.random(len(edges)) < chance for _ in range(MODEL_DRAWS)])
    return mixed_logit_contrasts(edges, draws, conditions)


def summarise_draws(draws: pd.DataFrame) -> pd.DataFrame:
    mean = (
        draws.groupby(["condition", "other"], sort=False)[["estimate", "se"]].mean().reset_index()
    )
    return _with_wald(mean).assign(source="model", device=ALL_DEVICES)[COLUMNS]
