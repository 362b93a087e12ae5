"""The Gaussian process: its slopes, its knots, and its intervals for people who differ."""

import numpy as np
import pytest
from helpers import FIVE, REAL_PEOPLE, cleaning, grid_design, simulated_ratings

from causalcog.analyses.inputs import Inputs
from causalcog.analyses.running import run_analyses
from causalcog.ratings.analyses.surfaces import tables as surfaces
from causalcog.ratings.surface import fit as sampling
from causalcog.ratings.surface import knots, unseen
from causalcog.ratings.surface.fit import fit_ratings
from causalcog.ratings.surface.kernel import draw_slopes, jitter
from causalcog.ratings.surface.posterior import Surfaces
from causalcog.ratings.surface.repeats import design_effects
from causalcog.ratings.surface.unseen import restore_unseen
from causalcog.stats.conditions import Conditions
from causalcog.stats.stan.draws import save_draws
from causalcog.study.priors import RatingsPriors
from causalcog.study.simulations import TENTHS

ONE = {"structures": ["conjunctive"], "confidence": False}


def test_slopes_follow_the_dense_conditional_normal():
    levels, rho, count = (np.array([0.1, 0.5, 0.9]), np.array([0.2, 0.7])), (0.3, 0.6), 40_000
    alpha, omega, rng, h = np.array([1.5, 0.5]), 0.6, np.random.default_rng(1), 1e-4

    def kernel(axis, shift=0.0):
        return np.exp(-0.5 * ((levels[axis][:, None] + shift - levels[axis]) / rho[axis]) ** 2)

    def whole(first):
        responses = np.outer(alpha, alpha) * [[1, omega], [omega, 1]]
        return np.kron(responses, np.kron(first, kernel(1) + np.diag(jitter(levels[1]))))

    own = whole(kernel(0) + np.diag(jitter(levels[0])))
    cross = whole((kernel(0, h) - kernel(0, -h)) / (2 * h))
    slope = whole((2 * kernel(0) - kernel(0, h) - kernel(0, -h)) / h**2)
    f = rng.multivariate_normal(np.zeros(12), own)
    repeated = (np.tile(one, (count, 1)) for one in (rho, alpha, [omega]))
    draws = draw_slopes(np.tile(f.reshape(2, 3, 2), (count, 1, 1, 1)), levels, *repeated, rng)
    draws, covariance = draws.reshape(count, -1), slope - cross @ np.linalg.solve(own, cross.T)
    sd = np.sqrt(covariance.diagonal())
    assert (np.abs(draws.mean(0) - cross @ np.linalg.solve(own, f)) < 4 * sd / count**0.5).all()
    assert (np.abs(np.cov(draws.T) - covariance) < 4 * np.outer(sd, sd) * (2 / count) ** 0.5).all()


def test_design_effect_is_the_inflation_of_a_cell_means_variance():
    design = {"p_focal": TENTHS, "p_alternate": TENTHS, "participants": 4000, "effect": 0}
    trials = simulated_ratings(**design, between_subjects=True, icc=0.5)
    cells = Conditions.of(trials, ["structure", "p_focal", "p_alternate"])
    inflation = cells.means(trials[["judgment"]]).var() / (trials["judgment"].var() / 120)
    # A variance over 200 cells has a standard error of 10%.
    assert design_effects(trials, "judgment", cells)[0].mean() == pytest.approx(inflation, rel=0.3)
    assert inflation > 2.5


def test_knots_carry_a_surface_of_the_least_length_scale():
    levels, coarse = np.linspace(0, 1, 50), np.linspace(0, 1, 11)
    points = np.r_[levels, coarse]
    kernel = np.exp(-0.5 * ((points[:, None] - points) / (0.1 * knots.LEAST_LENGTH)) ** 2)
    error = np.hstack([np.eye(50), -knots.interpolation(levels, coarse)])
    assert np.sqrt(np.mean(np.diag(error @ kernel @ error.T))) < 0.01


def fitted(runner, trials):
    fit = fit_ratings(runner, trials, grid_design(trials), RatingsPriors(), "ignore")
    assert fit.diagnostics.converged
    posterior = fit.draws["posterior"].to_dataset()
    return Surfaces(posterior, trials, grid_design(trials), "ignore", np.random.default_rng(1))


@pytest.mark.heavy
def test_knots_leave_the_posterior_within_monte_carlo_error(ratings_runner, monkeypatch):
    levels = list(np.linspace(0.05, 1, 20))
    trials = simulated_ratings(
        **ONE, p_focal=levels, p_alternate=levels, participants=1500, theory="effect_size"
    )
    coarse = fitted(ratings_runner, trials)
    monkeypatch.setattr(knots, "FEWEST", 20)
    full = fitted(ratings_runner, trials)
    assert (len(coarse.knots[0]), len(full.knots[0])) == (13, 20)
    for a, b in ((coarse.means, full.means), (coarse.slopes(0), full.slopes(0))):
        # Two means of 1,000 effective draws differ with an SD of .045 of the posterior's.
        assert np.max(np.abs(a.mean(axis=0) - b.mean(axis=0)) / b.std(axis=0)) < 0.18
        np.testing.assert_allclose(a.std(axis=0), b.std(axis=0), rtol=0.13)


@pytest.mark.heavy
def test_a_rough_surface_gets_more_knots(ratings_runner):
    trials = simulated_ratings(
        **ONE, p_focal=list(np.linspace(0, 1, 30)), p_alternate=[0.5], participants=600
    )
    trials["judgment"] = (
        0.2 + 0.4 * trials["judgment"] + 0.15 * np.sin(22 * trials["p_focal"])
    ).round(3)
    assert len(fitted(ratings_runner, trials).knots[0]) > knots.FEWEST


def surface_tables(runner, folder, data, **keys):
    found = cleaning(folder, data, **keys)
    repeats = keys.get("repeated_measures", "weight")
    fit = fit_ratings(runner, found.tables["clean"], found.design, RatingsPriors(), repeats)
    assert fit.diagnostics.converged
    save_draws(fit.draws, folder / "posterior.nc")
    settings = {"priors": RatingsPriors(), "repeated_measures": repeats, "seed": 1}
    inputs = Inputs(found.design, found.tables, settings, posterior=folder / "posterior.nc")
    return run_analyses([surfaces], inputs)[0]


@pytest.mark.heavy
def test_a_trends_interval_is_that_of_peoples_own_slopes(ratings_runner, tmp_path):
    data = simulated_ratings(
        **ONE, p_focal=FIVE, p_alternate=[0.5], ratings_each=40, slopes=2.5, effect=1, icc=0
    )
    own = data.groupby("participant").apply(
        lambda rows: 0.8 * np.polyfit(rows["p_focal"], rows["judgment"], 1)[0]
    )
    widths = [
        surface_tables(ratings_runner, tmp_path, data, repeated_measures=repeats)["trends"].eval(
            "high95 - low95"
        )[0]
        for repeats in ("weight", "ignore")
    ]
    assert widths[0] == pytest.approx(2 * 2.02 * own.sem(), rel=0.2)
    assert widths[1] < 0.6 * widths[0]


@pytest.mark.heavy
@pytest.mark.parametrize(
    ("datasets", "most"), [(6, 1), pytest.param(40, 4, marks=pytest.mark.slow)]
)
@pytest.mark.parametrize("points", [None, 7])
def test_flat_surfaces_of_people_with_slopes(ratings_runner, tmp_path, points, datasets, most):
    settings = (
        ONE
        | REAL_PEOPLE
        | {"p_focal": FIVE, "p_alternate": FIVE, "effect": 0, "ratings_each": 25, "points": points}
    )
    keys, span = ({"scales": {"judgment": [1, 7]}}, (1, 6)) if points else ({}, (0, 1))
    truth = (
        simulated_ratings(**settings | {"participants": 20_000, "ratings_each": 5})[
            "judgment"
        ].mean()
        - span[0]
    ) / span[1]
    found = [
        surface_tables(ratings_runner, tmp_path, simulated_ratings(**settings, seed=seed), **keys)[
            "surfaces"
        ]
        for seed in range(datasets)
    ]
    assert sum(one.filter(like="_sign").abs().gt(0).any(axis=None) for one in found) <= most
    covered = np.mean(
        [(one["mean_low95"] <= truth) & (truth <= one["mean_high95"]) for one in found]
    )
    assert covered >= (0.9 if datasets > 10 else 0.8)


@pytest.mark.heavy
def test_a_gentle_rise_gets_arrows_that_no_one_slope_would_earn(ratings_runner, tmp_path):
    data = simulated_ratings(
        **ONE, p_focal=FIVE, p_alternate=FIVE, participants=600, ratings_each=1, effect=0.2,
        theory="delta_p",
    )  # fmt: skip
    cells = surface_tables(ratings_runner, tmp_path, data)["surfaces"]
    assert (cells["slope_alternate_median"] / cells["slope_alternate_sd"]).max() < 3.3
    assert set(cells["slope_alternate_sign"]) == {0, 1}


@pytest.mark.heavy
def test_leaving_out_unseen_components_keeps_the_posterior(ratings_runner, monkeypatch):
    """Against sampling them all, for the means and for the slopes, which rough components move."""
    levels = {axis: list(np.arange(1, 11) / 10) for axis in ("p_focal", "p_alternate")}
    trials = simulated_ratings(**levels, structures=["conjunctive"], participants=1500)
    kept = []
    monkeypatch.setattr(
        sampling, "restore_unseen", lambda *a: kept.append(a[1]["M"]) or restore_unseen(*a)
    )
    fewer = fitted(ratings_runner, trials)
    monkeypatch.setattr(unseen, "WORTH_IT", 0)
    every = fitted(ratings_runner, trials)
    assert len(kept) == 1
    assert kept[0] < 80
    for a, b in ((fewer.means, every.means), (fewer.slopes(0), every.slopes(0))):
        assert (np.abs(a.mean(axis=0) - b.mean(axis=0)) / b.std(axis=0)).max() < 0.15
        np.testing.assert_allclose(a.std(axis=0), b.std(axis=0), rtol=0.13)
