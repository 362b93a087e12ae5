"""Each pair of conditions by a mixed logit, as Nam et al. (2023) compared them.

It is for audits only: it finds too much within people, and with under 30 in a condition.
"""

from itertools import combinations

import numpy as np
import pandas as pd
from scipy.special import ndtr, ndtri

from causalcog.analyses.inputs import Inputs, Results
from causalcog.learning.measures.responses import edges_of
from causalcog.learning.measures.shares import ALL_DEVICES
from causalcog.stats.mixed_logit import fit_mixed_logit

MODEL_DRAWS = 100
MAX_CONDITIONS = 12
COLUMNS = ["source", "device", "condition", "other", "estimate", "se", "p", "low95", "high95"]


def analyse(inputs: Inputs) -> Results:
    """Return the table `contrasts`: people's, overall and by device, and the ideal learner's."""
    edges, conditions = inputs.shared(edges_of), inputs.design.conditions_in_order
    if not 1 < len(conditions) <= MAX_CONDITIONS:
        return {}
    parts = [
        mixed_logit_contrasts(rows, rows["people"].to_numpy(), conditions).assign(
            source="people", device=device
        )
        for device, rows in [(ALL_DEVICES, edges), *edges.groupby("device")]
    ]
    if len(replayed := edges.dropna(subset="model")):
        parts.append(summarise_draws(model_contrasts(replayed, conditions, inputs.rng())))
    return {"contrasts": pd.concat(parts, ignore_index=True)[COLUMNS]}


def mixed_logit_contrasts(
    edges: pd.DataFrame, correct: np.ndarray, conditions: list[str]
) -> pd.DataFrame:
    """Fit correct ~ condition + (1 | participant) to each row of `correct`, with Wald tests."""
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
    """Return the contrasts in each of many draws of the ideal learner's responses."""
    chance = edges["model"].to_numpy()
    draws = np.stack([rng.random(len(edges)) < chance for _ in range(MODEL_DRAWS)])
    return mixed_logit_contrasts(edges, draws, conditions)


def summarise_draws(draws: pd.DataFrame) -> pd.DataFrame:
    """Average each contrast, and its standard error, over the draws."""
    mean = (
        draws.groupby(["condition", "other"], sort=False)[["estimate", "se"]].mean().reset_index()
    )
    return _with_wald(mean).assign(source="model", device=ALL_DEVICES)[COLUMNS]
