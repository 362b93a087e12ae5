"""Differences in accuracy between conditions: correct ~ condition + (1 | participant)."""

from itertools import combinations

import numpy as np
import pandas as pd
from scipy.special import ndtr, ndtri

from causalcog.learning.accuracy import ALL_DEVICES
from causalcog.stats.mixed_logit import fit_mixed_logit

MODEL_DRAWS = 100


def contrasts(edges: pd.DataFrame, correct: np.ndarray, conditions: list[str]) -> pd.DataFrame:
    """Pairwise Wald tests, for each row of `correct`. Responses collapse to a row a participant."""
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
            estimate = logits[a] - logits[b]
            se = np.sqrt(covariance[a, a] + covariance[b, b] - 2 * covariance[a, b])
            results.append((conditions[a], conditions[b], estimate, se, p_value(estimate, se)))
    return pd.DataFrame(results, columns=["condition", "other", "estimate", "se", "p"])


def p_value(estimate: np.ndarray, se: np.ndarray) -> np.ndarray:
    return 2 * ndtr(-np.abs(estimate / se))


def contrast_table(
    edges: pd.DataFrame, conditions: list[str], rng: np.random.Generator
) -> pd.DataFrame:
    """People overall and by device, then the model averaged over seeded draws of its responses."""
    parts = [
        contrasts(rows, rows["people"].to_numpy(), conditions).assign(
            source="people", device=device
        )
        for device, rows in [(ALL_DEVICES, edges), *edges.groupby("device")]
    ]
    chance = edges["model"].to_numpy()
    draws = np.stack([rng.random(len(edges)) < chance for _ in range(MODEL_DRAWS)])
    model = contrasts(edges, draws, conditions).groupby(["condition", "other"], sort=False)
    model = model.agg(
        estimate=("estimate", "mean"),
        se=("se", "mean"),
        redraw_low=("estimate", "min"),
        redraw_high=("estimate", "max"),
    ).reset_index()
    model = model.assign(
        source="model", device=ALL_DEVICES, p=p_value(model["estimate"], model["se"])
    )
    table = pd.concat([*parts, model], ignore_index=True)
    reach = ndtri(0.975) * table["se"]
    table = table.assign(low95=table["estimate"] - reach, high95=table["estimate"] + reach)
    return table.set_index(["source", "device"]).reset_index()
