"""Simulation-based calibration (Talts et al. 2018): a right fit ranks the truth uniformly."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy import stats

from causalcog.calibration.datasets import EXPERIMENTS
from causalcog.stats.intervals import summarise_posterior
from causalcog.stats.stan.runner import Runner

# The chance that a right program fails, over all of its quantities together.
FALSE_ALARM = 0.01
MAX_UNCONVERGED = 0.05


def rank_truths(runner: Runner, model: str, datasets: Iterable[int]) -> pd.DataFrame:
    """Return a row for each dataset and quantity, with the truth's rank among the draws, from 0 to
    1.

    `model` is a key of `EXPERIMENTS`, and `datasets` are numbers. A dataset depends only on the
    seed and its number, so batches can be of any size.
    """
    rows = []
    for dataset in datasets:
        rng = np.random.default_rng([runner.seed, dataset])
        reseeded = replace(runner, seed=int(rng.integers(2**31)), threads=1)
        fit, quantities = EXPERIMENTS[model](reseeded, rng)
        for quantity, (truth, draws) in quantities.items():
            ends = summarise_posterior(draws, 66, 95)
            rows.append(
                {
                    "program": model,
                    "dataset": dataset,
                    "quantity": quantity,
                    "rank": ((draws < truth).sum() + 0.5) / (len(draws) + 1),
                    "in66": bool(ends["low66"] <= truth <= ends["high66"]),
                    "in95": bool(ends["low95"] <= truth <= ends["high95"]),
                    "converged": fit.diagnostics.converged,
                }
            )
    return pd.DataFrame(rows)


def summarise_ranks(ranks: pd.DataFrame) -> pd.DataFrame:
    """Return a row for each quantity, which says whether its ranks and coverages pass.

    Unconverged fits are counted, and their ranks stay in.
    """
    table = (
        ranks.groupby(["program", "quantity"], sort=False)
        .agg(
            datasets=("rank", "size"),
            unconverged=("converged", lambda converged: (~converged).sum()),
            coverage66=("in66", "mean"),
            coverage95=("in95", "mean"),
            distance=("rank", lambda own: stats.ks_1samp(own, stats.uniform.cdf).statistic),
        )
        .reset_index()
    )
    # Half the false alarms go to the ranks and half to the two coverages.
    level = FALSE_ALARM / 2 / table.groupby("program")["quantity"].transform("size")
    table["band"] = stats.kstwo.isf(level, table["datasets"])
    passed = table["distance"] <= table["band"]
    passed &= table["unconverged"] <= MAX_UNCONVERGED * table["datasets"]
    for percent in (66, 95):
        low, high = stats.binom.interval(1 - level / 2, table["datasets"], percent / 100)
        passed &= (table[f"coverage{percent}"] * table["datasets"]).round().between(low, high)
    return table.assign(passed=passed)


def verdict(summary: pd.DataFrame) -> str:
    """Return a sentence for each program, on how many of its quantities are calibrated."""
    return "\n".join(
        f"{program}: {rows['passed'].sum()} of {len(rows)} quantities are calibrated, and "
        f"{rows['unconverged'].max()} of {rows['datasets'].max()} fits did not converge."
        for program, rows in summary.groupby("program")
    )
