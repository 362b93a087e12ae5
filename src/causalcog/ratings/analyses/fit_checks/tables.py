"""Compares the data with replicates from the Gaussian process, and its parameters with its
priors."""

import numpy as np
import pandas as pd
from scipy.special import betainc, gammaincc

from causalcog.analyses.inputs import Inputs, Results
from causalcog.ratings.surface.grid import Grid
from causalcog.ratings.surface.knots import at_levels
from causalcog.ratings.surface.likelihood import Distribution, distributions
from causalcog.ratings.surface.repeats import design_effects
from causalcog.stats.bootstrap import percentile_intervals
from causalcog.stats.stan.draws import load_posterior, pooled
from causalcog.stats.stan.parameters import (
    Tail,
    normal_tail,
    parameter_tables,
    positive_normal_tail,
)
from causalcog.study.columns import AXES
from causalcog.study.priors import RatingsPriors

REQUIRES = ("surfaces",)
REPLICATES = 200
# A check fails only if the data are both beyond nearly all replicates and off by enough to matter.
MATERIAL = {"share_at_0": 0.02, "share_at_1": 0.02, "misplaced": 0.03, "cell_error": 0.01}
FLAT = 3  # length-scales beyond this all make a surface about straight from 0 to 1


def prior_tails(priors: RatingsPriors) -> dict[str, Tail]:
    """Return, for each parameter, a function that gives the prior probability of so extreme a
    value."""

    def rho(value: float) -> float:
        below = gammaincc(priors.rho_shape, priors.rho_scale / min(value, FLAT))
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
        "steps": positive_normal_tail(0, priors.step_sd),
    }


def analyse(inputs: Inputs) -> Results:
    """Return the tables of the fit's convergence, parameters, predictive checks and repeated
    ratings."""
    posterior = load_posterior(inputs.posterior)
    trials, rng = inputs["clean"], inputs.rng()
    step = max(1, posterior.sizes["chain"] * posterior.sizes["draw"] // REPLICATES)
    thinned = {str(name): pooled(one[:, ::step]) for name, one in posterior.items()}
    grid = Grid.of(trials, inputs.design)
    thinned["f"] = at_levels(
        thinned["f"], grid.levels, [posterior[axis].to_numpy() for axis in AXES]
    )
    checks, histograms, repeats = [], [], []
    for response, fitted in zip(inputs.design.ratings, distributions(inputs.design, thinned)):
        effects, summary = design_effects(trials, response, grid.cells)
        own_checks, histogram = _check(trials[response], grid, fitted, effects, rng)
        checks += [{"response": response, **one} for one in own_checks]
        histograms.append(pd.DataFrame({"response": response, **histogram}))
        repeats.append(summary)
    return {
        **parameter_tables(posterior, prior_tails(inputs.settings["priors"])),
        "predictive_checks": pd.DataFrame(checks),
        "distribution": pd.concat(histograms),
        "rating_values": pd.DataFrame(
            _values(trials[name], name) for name in inputs.design.ratings
        ),
        "repeats": pd.DataFrame(repeats),
    }


def _check(
    y: pd.Series, grid: Grid, fitted: Distribution, effects: np.ndarray, rng: np.random.Generator
) -> tuple[list[dict], dict]:
    """Compare one response's ratings `y` with replicates. Return a row for each check, and the
    columns of their histogram. `effects` are the cells' design effects."""
    counts, means = grid.cells.totals(y.notna().to_frame())[0], grid.cells.means(y.to_frame())[0]
    rated = counts > 0
    mean, variance, chances = (
        one.reshape(len(one), len(counts), -1)[:, rated]
        for one in (fitted.mean, fitted.variance, fitted.bin_chances)
    )
    n = counts[rated].astype(int)
    observed = fitted.histogram(y.dropna().to_numpy()) / y.count()
    replicated = rng.multinomial(n, chances / chances.sum(-1, keepdims=True)).sum(1) / y.count()
    expected = replicated.mean(axis=0)
    noise = np.sqrt(variance[..., 0] * effects[rated] / n)
    statistics = {
        "share_at_0": (observed[0], replicated[:, 0]),
        "share_at_1": (observed[-1], replicated[:, -1]),
        "misplaced": (
            np.abs(observed - expected).sum() / 2,
            np.abs(replicated - expected).sum(axis=1) / 2,
        ),
        "cell_error": (
            _rms(means[rated] - mean[..., 0]).mean(),
            _rms(noise * rng.standard_normal(noise.shape)),
        ),
    }
    shares = {"observed": observed, "expected": expected, **percentile_intervals(replicated, 95)}
    bins = dict(zip(("from", "to"), fitted.bins))
    return [_judge(name, *values) for name, values in statistics.items()], bins | shares


def _rms(errors: np.ndarray) -> np.ndarray:
    """Return the root mean square along the last axis."""
    return np.sqrt((errors**2).mean(axis=-1))


def _judge(check: str, observed: float, replicated: np.ndarray) -> dict[str, object]:
    """Return one row of `predictive_checks`, from a statistic of the data and of each replicate."""
    low, high = np.quantile(replicated, [0.005, 0.995])
    gap = observed - replicated.mean()
    too_low = observed < low and check.startswith("share")  # a small error is no misfit
    return {
        "check": check,
        "observed": observed,
        "expected": replicated.mean(),
        **percentile_intervals(replicated, 95),
        "misfit": bool((observed > high or too_low) and abs(gap) > MATERIAL[check]),
    }


def _values(ratings: pd.Series, response: str) -> dict[str, object]:
    """Return a row of `rating_values`, which tells a spike at the midpoint from a smooth spread."""
    return {
        "response": response,
        "distinct": ratings.nunique(),
        "share_at_midpoint": ((ratings.dropna() - 0.5).abs() <= 0.01 + 1e-9).mean(),
    }
