"""Whether the fitted model could have produced the data, and how much signal the data hold."""

import numpy as np
import pandas as pd
import xarray as xr
from scipy.special import betainc, gammaincc

from causalcog.ratings.surface.grid import Grid
from causalcog.ratings.surface.posterior import rating_distribution
from causalcog.ratings.surface.repeats import design_effects, shared_level_sd
from causalcog.stats.bootstrap import percentile_intervals
from causalcog.stats.families.ordered_beta import OrderedBeta
from causalcog.stats.stan.parameters import (
    Tail,
    normal_tail,
    parameter_tables,
    positive_normal_tail,
)
from causalcog.study.priors import RatingsPriors

REPLICATES = 200
EDGES = np.linspace(0, 1, 22)  # an odd number of bins, so that one is centred on the midpoint
# A check fails only if the data are both beyond nearly all replicates and off by enough to matter.
MATERIAL = {"share_at_0": 0.02, "share_at_1": 0.02, "misplaced": 0.03, "cell_error": 0.01}


def prior_tails(priors: RatingsPriors) -> dict[str, Tail]:
    def rho(value: float) -> float:
        below = gammaincc(priors.rho_shape, priors.rho_scale / value)
        return 2 * min(below, 1 - below)

    return {
        "rho": rho,
        "alpha": positive_normal_tail(0, priors.alpha_sd),
        "omega": lambda value: (
            2 * betainc(priors.omega_eta, priors.omega_eta, (1 - abs(value)) / 2)
        ),
        "phi": positive_normal_tail(priors.phi_mean, priors.phi_sd),
        "low": normal_tail(priors.low_mean, priors.low_sd),
        "gap": positive_normal_tail(priors.gap_mean, priors.gap_sd),
    }


def check_tables(
    posterior: xr.Dataset, trials: pd.DataFrame, priors: RatingsPriors, seed: int
) -> dict[str, pd.DataFrame]:
    grid, rng = Grid.of(trials), np.random.default_rng(seed)
    step = max(1, posterior.sizes["chain"] * posterior.sizes["draw"] // REPLICATES)
    fitted = rating_distribution(posterior.isel(draw=slice(None, None, step)))
    counts, means = grid.counts(trials), grid.means(trials)
    effects, repeats = design_effects(trials, grid)

    checks, histograms = [], []
    for r, response in enumerate(grid.responses):
        rated = counts[:, r] > 0
        phi, low, high = (np.asarray(one)[:, 0, r] for one in (fitted.phi, fitted.low, fitted.high))
        cells = OrderedBeta(fitted.f[:, :, r][:, rated], phi, low, high)
        n = counts[:, r][rated].astype(int)
        observed, replicated = _histograms(trials[response].dropna().to_numpy(), cells, n, rng)
        expected = replicated.mean(axis=0)
        noise = np.sqrt(cells.variance * effects[:, r][rated] / n)
        statistics = {
            "share_at_0": (observed[0], replicated[:, 0]),
            "share_at_1": (observed[-1], replicated[:, -1]),
            "misplaced": (
                np.abs(observed - expected).sum() / 2,
                np.abs(replicated - expected).sum(axis=1) / 2,
            ),
            "cell_error": (
                _rms(means[:, r][rated] - cells.mean).mean(),
                _rms(noise * rng.standard_normal(noise.shape)),
            ),
        }
        checks += [_judge(response, name, *values) for name, values in statistics.items()]
        bins = {"from": [0, *EDGES[:-1], 1], "to": [0, *EDGES[1:], 1]}
        shares = {
            "observed": observed,
            "expected": expected,
            **percentile_intervals(replicated, 95),
        }
        histograms.append(pd.DataFrame({"response": response, **bins, **shares}))
    return {
        **parameter_tables(posterior, prior_tails(priors)),
        "predictive_checks": pd.DataFrame(checks),
        "distribution": pd.concat(histograms),
        "rating_values": pd.DataFrame(_values(trials[name], name) for name in grid.responses),
        "noise_ceiling": noise_ceilings(trials, grid, effects),
        "repeats": repeats,
    }


def _rms(errors: np.ndarray) -> np.ndarray:
    return np.sqrt((errors**2).mean(axis=-1))


def _histograms(
    y: np.ndarray, cells: OrderedBeta, n: np.ndarray, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Shares at 0, in each bin and at 1: in the data, and in one replicate for each draw."""
    inside = np.histogram(y[(y > 0) & (y < 1)], EDGES)[0]
    observed = np.array([(y == 0).sum(), *inside, (y == 1).sum()]) / len(y)
    below = np.stack([cells.inside_below(edge) for edge in EDGES], axis=-1)
    chances = np.dstack([cells.p_zero, np.diff(below).clip(0), cells.p_one])
    return observed, rng.multinomial(n, chances / chances.sum(-1, keepdims=True)).sum(axis=1) / len(
        y
    )


def _judge(response: str, check: str, observed: float, replicated: np.ndarray) -> dict[str, object]:
    low, high = np.quantile(replicated, [0.005, 0.995])
    gap = observed - replicated.mean()
    too_low = observed < low and check.startswith("share")  # a small error is no misfit
    return {
        "response": response,
        "check": check,
        "observed": observed,
        "expected": replicated.mean(),
        **{name: float(end) for name, end in percentile_intervals(replicated, 95).items()},
        "misfit": bool((observed > high or too_low) and abs(gap) > MATERIAL[check]),
    }


def _values(ratings: pd.Series, response: str) -> dict[str, object]:
    """What tells a Likert scale, or a spike at the midpoint, from a smooth distribution."""
    ratings = ratings.dropna()
    return {
        "response": response,
        "distinct": ratings.nunique(),
        "share_at_midpoint": ((ratings - 0.5).abs() <= 0.01 + 1e-9).mean(),
    }


def noise_ceilings(trials: pd.DataFrame, grid: Grid, effects: np.ndarray) -> pd.DataFrame:
    """A perfect model's r with the raw cell means: the root of their reliability."""
    counts, means = grid.counts(trials), grid.means(trials)
    squares = grid.totals(trials, trials[grid.responses].to_numpy() ** 2)
    shared, rows = shared_level_sd(trials, grid, means), []
    for s, r in np.ndindex(counts.shape[:2]):
        rated = counts[s, r] > 0
        n, mean, effect = counts[s, r, rated], means[s, r, rated], effects[s, r, rated]
        ceiling = np.nan
        if (n - effect).sum() > 0 and len(mean) > 1 and mean.var() > 0:
            variance = (squares[s, r, rated] - n * mean**2).sum() / (n - effect).sum()
            # What one person adds to all cells alike does not disturb a correlation.
            noise = max(0, (variance * effect / n).mean() - shared[s, r] ** 2)
            ceiling = np.sqrt(max(0, 1 - noise / mean.var(ddof=1)))
        rows.append((grid.structures[s], grid.responses[r], ceiling))
    return pd.DataFrame(rows, columns=["structure", "response", "ceiling"])
