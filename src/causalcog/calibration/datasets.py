"""Small datasets drawn from each Stan program's own model, and how its fit ranks the truth.

The draws are made the plain way, with a dense covariance and numerical derivatives of the kernel,
so that they share none of the programs' shortcuts.
"""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
import pandas as pd
from scipy import stats
from scipy.special import expit

from causalcog.learning.curves.fit import fit_curves
from causalcog.learning.curves.scores import Scores
from causalcog.ratings.surface.fit import fit_ratings
from causalcog.ratings.surface.kernel import jitter
from causalcog.ratings.surface.likelihood import cutpoints
from causalcog.ratings.surface.posterior import Surfaces
from causalcog.stats.families.ordered_beta import OrderedBeta
from causalcog.stats.families.ordinal import Ordinal
from causalcog.stats.stan.draws import pooled
from causalcog.stats.stan.runner import Fit, Runner
from causalcog.study.columns import AXES, RATINGS
from causalcog.study.design import Design, Response
from causalcog.study.priors import LearningPriors, RatingsPriors

# Each quantity's true value and its posterior draws.
type Quantities = dict[str, tuple[float, np.ndarray]]
type Experiment = Callable[[Runner, np.random.Generator], tuple[Fit, Quantities]]

# Narrow, and the same for simulating and fitting. Under the defaults most datasets would have no
# rating inside the scale.
RATINGS_PRIORS = RatingsPriors(
    rho_shape=6,
    rho_scale=2.5,
    alpha_sd=0.7,
    omega_eta=3,
    phi_mean=6,
    phi_sd=1.5,
    low_mean=-2,
    low_sd=0.5,
    gap_mean=4,
    gap_sd=0.7,
    step_sd=1.5,
)
LEARNING_PRIORS = LearningPriors(intercept_sd=0.7, slope_sd=0.15, participant_sd=0.7)
LEVELS = np.array([0.2, 0.5, 0.9]), np.array([0.1, 0.4, 0.7, 1.0])
# Ratings in each cell: even in half the datasets, and uneven enough in the rest to take the
# program's joint path.
EVEN, UNEVEN = np.full(12, 8), np.array([40, 0, 0, 0, 20, 10, 0, 0, 10, 10, 6, 1])
STEP = 1e-4


def _positive_normal(mean: float, sd: float, size: int, rng: np.random.Generator) -> np.ndarray:
    """Draw from a normal distribution that is cut off below zero."""
    return stats.truncnorm.rvs(-mean / sd, np.inf, mean, sd, size, random_state=rng)


def _axis_covariance(levels: np.ndarray, rho: float) -> np.ndarray:
    """Return the covariance of a process's values at the levels, followed by its slopes there."""
    points = np.concatenate([levels, levels + STEP, levels - STEP])
    kernel = np.exp(-0.5 * ((points[:, None] - points) / rho) ** 2)
    pick = np.kron([[1, 0, 0], [0, 0.5 / STEP, -0.5 / STEP]], np.eye(len(levels)))
    return pick @ kernel @ pick.T + np.diag(np.append(jitter(levels), np.zeros(len(levels))))


def ratings_experiment(
    runner: Runner, rng: np.random.Generator, points: tuple[int, ...] = ()
) -> tuple[Fit, Quantities]:
    """Simulate and fit one ratings dataset. Return the fit, and each quantity's truth and draws.

    The responses are two sliders or, if `points` is given, two ordinal scales of those lengths.
    """
    priors = RATINGS_PRIORS
    rho = priors.rho_scale / rng.gamma(priors.rho_shape, size=2)
    alpha = _positive_normal(0, priors.alpha_sd, 2, rng)
    omega = 2 * rng.beta(priors.omega_eta, priors.omega_eta) - 1
    shared = {"rho": rho, "alpha": alpha, "omega": np.array([omega])}
    if points:
        steps = [_positive_normal(0, priors.step_sd, count - 2, rng) for count in points]
        shared["steps"] = np.concatenate(steps)
    else:
        shared["phi"] = phi = _positive_normal(priors.phi_mean, priors.phi_sd, 2, rng)
        shared["low"] = low = rng.normal(priors.low_mean, priors.low_sd, 2)
        shared["gap"] = gap = _positive_normal(priors.gap_mean, priors.gap_sd, 2, rng)

    responses = np.array([[1, omega], [omega, 1]]) * np.outer(alpha, alpha)
    covariance = np.kron(responses, np.kron(*map(_axis_covariance, LEVELS, rho, strict=True)))
    joint = rng.multivariate_normal(np.zeros(len(covariance)), covariance, method="eigh", tol=1e-4)
    joint = joint.reshape(2, 2, len(LEVELS[0]), 2, len(LEVELS[1]))
    f, along_focal, along_alternate = (
        joint[:, i, :, j].reshape(2, -1) for i, j in ((0, 0), (1, 0), (0, 1))
    )

    def answers(latent: np.ndarray) -> Sequence[Ordinal | OrderedBeta]:
        if points:
            return [
                Ordinal(own, cutpoints(step, len(step) // 2)) for own, step in zip(latent, steps)
            ]
        return list(map(OrderedBeta, latent, phi, low, low + gap, strict=True))

    cell = np.repeat(np.arange(f.shape[1]), EVEN if rng.random() < 0.5 else UNEVEN)
    focal, alternate = np.divmod(cell, len(LEVELS[1]))
    trials = pd.DataFrame(
        {
            "participant": np.arange(len(cell)),
            "p_focal": LEVELS[0][focal],
            "p_alternate": LEVELS[1][alternate],
            **{
                name: one.quantile(rng.random(len(cell)))
                for name, one in zip(RATINGS, answers(f[:, cell]))
            },
        }
    )
    kinds = [
        Response(kind="ordinal", points=count, anchor=(count - 2) // 2) for count in points
    ] or [Response(kind="slider")] * 2
    design = Design(
        kind="ratings",
        simulated=True,
        responses=dict(zip(RATINGS, kinds)),
        factors={},
        conditions=list(AXES),
        axes=list(AXES),
    )
    fit = fit_ratings(runner, trials, design, priors, "ignore")

    fitted = Surfaces(fit.draws["posterior"].to_dataset(), trials, design, "ignore", rng)
    quantities: Quantities = {}
    for name, values in shared.items():
        draws = fitted.draws[name].reshape(-1, len(values))
        quantities |= {f"{name} {n + 1}": (value, draws[:, n]) for n, value in enumerate(values)}
    surfaces = {
        "f": (f, fitted.draws["f"].reshape(-1, *f.shape)),
        "mean": (np.stack([one.mean for one in answers(f)]), fitted.means),
        "slope focal": (along_focal, fitted.slopes(0)),
        "slope alternate": (along_alternate, fitted.slopes(1)),
    }
    for name, (true, draws) in surfaces.items():
        for where, at in (("corner", (0, 3)), ("inner", (1, 5))):
            quantities[f"{name}, {where}"] = true[at], draws[:, *at]
    return fit, quantities


def learning_experiment(runner: Runner, rng: np.random.Generator) -> tuple[Fit, Quantities]:
    """Simulate and fit one learning dataset. Return the fit, and each quantity's truth and
    draws."""
    priors, people, conditions = LEARNING_PRIORS, 16, ["first", "second"]
    intercept = rng.normal(0, priors.intercept_sd)
    slope = rng.normal(0, priors.slope_sd, len(conditions))
    sd = _positive_normal(0, priors.participant_sd, 1, rng)[0]
    effect = rng.normal(0, sd, people)
    person, trial = np.mgrid[:people, 1:6].reshape(2, -1)
    condition = person % len(conditions)
    correct = rng.binomial(6, expit(intercept + slope[condition] * trial + effect[person]))
    rows = {"person": person, "condition": np.array(conditions)[condition], "trial": trial}
    scores = Scores(pd.DataFrame({**rows, "correct": correct, "total": 6}), conditions)
    fit = fit_curves(runner, scores, priors)

    draws = {str(name): pooled(one) for name, one in fit.draws["posterior"].to_dataset().items()}
    return fit, {
        "intercept": (intercept, draws["intercept"]),
        "participant sd": (sd, draws["participant_sd"]),
        **{f"slope {n + 1}": (slope[n], draws["slope"][:, n]) for n in range(2)},
        **{f"effect {n + 1}": (effect[n], draws["effect"][:, n]) for n in range(2)},
    }


EXPERIMENTS: dict[str, Experiment] = {
    "ratings": ratings_experiment,
    "ordinal": partial(ratings_experiment, points=(5, 2)),
    "learning": learning_experiment,
}
PROGRAMS = {"ratings": "ratings", "ordinal": "ratings", "learning": "learning"}
