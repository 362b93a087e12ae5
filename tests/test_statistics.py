import numpy as np
import pandas as pd
import pytest
from causalcog.learning.contrasts import contrasts
from causalcog.learning.evidence import fit_lapses
from causalcog.ratings.cell_means import cell_mean_correlations
from causalcog.ratings.checks import noise_ceilings
from causalcog.ratings.correlations import pearson
from causalcog.ratings.stability import stability_tables
from helpers import simulated_learning, simulated_ratings
from hypothesis import given
from hypothesis import strategies as st
from scipy import integrate, optimize, stats

from causalcog.causal.predict import predict_grid
from causalcog.causal.structure import BUILT_IN
from causalcog.causal.theories import MODELS
from causalcog.learning.learners.ideal import replay
from causalcog.learning.responses import edge_responses
from causalcog.learning.shares import Bootstrap
from causalcog.ratings.simulate import rate, true_ratings
from causalcog.ratings.surface.grid import Grid
from causalcog.ratings.surface.kernel import draw_slopes, jitter
from causalcog.ratings.surface.repeats import design_effects
from causalcog.stats.families.ordered_beta import OrderedBeta
from causalcog.stats.mixed_logit import fit_mixed_logit
from causalcog.stats.stan.convergence import Diagnostics
from causalcog.study.simulations import TENTHS, Raters


def test_mixed_logit_equals_lme4():
    # glmer(cbind(k, 20 - k) ~ 0 + condition + (1 | person), binomial), lme4 2.0.6, tolPwrss 1e-13
    right = np.array([3, 9, 5, 12, 7, 2, 14, 10, 18, 11, 16, 8])
    fit = fit_mixed_logit(right, np.full(12, 20), np.repeat(np.eye(2), 6, axis=0), np.arange(12))
    assert fit.coefficients == pytest.approx([-0.8515707, 0.6481364], abs=1e-4)
    assert np.sqrt(fit.covariance.diagonal()) == pytest.approx([0.3497998, 0.3450854], abs=1e-4)
    assert fit.group_sd == pytest.approx(0.6818518, abs=1e-4)


def test_mixed_logit_of_identical_people_is_a_plain_logit():
    fit = fit_mixed_logit(np.full(8, 15), np.full(8, 20), np.ones((8, 1)), np.arange(8))
    assert fit.coefficients[0] == pytest.approx(np.log(3), abs=1e-5)
    assert fit.covariance[0, 0] == pytest.approx(1 / (160 * 0.75 * 0.25), rel=1e-3)


def test_a_condition_that_is_always_right_has_no_contrast():
    edges = pd.DataFrame(
        {"participant": np.arange(60) // 10, "condition": np.repeat(list("abc"), 20)}
    )
    correct = np.r_[np.ones(20), np.arange(20) % 2, np.arange(20) % 5 > 0]
    found = contrasts(edges, correct, list("abc"))["estimate"]
    assert list(found) == pytest.approx([np.nan, np.nan, -np.log(4)], nan_ok=True, abs=1e-4)


@given(st.floats(-3, 3), st.floats(2, 30), st.floats(-4, 0), st.floats(0.5, 6))
def test_ordered_beta_moments_by_integration(f, phi, low, gap):
    rating = OrderedBeta(np.array(f), phi, low, low + gap)
    u = np.linspace(0, 1, 20_001)
    y = rating.quantile(u)
    assert rating.p_zero + rating.p_inside + rating.p_one == pytest.approx(1)
    assert rating.mean == pytest.approx(integrate.trapezoid(y, u), abs=2e-4)
    assert rating.variance == pytest.approx(
        integrate.trapezoid((y - rating.mean) ** 2, u), abs=2e-4
    )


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


@given(st.integers(0, 10**6))
def test_pearson_skips_empty_cells(seed):
    rng = np.random.default_rng(seed)
    values, prediction = rng.random((2, 9))
    values[rng.integers(9, size=3)] = np.nan
    kept = np.isfinite(values)
    assert pearson(values[None], prediction)[0] == pytest.approx(
        stats.pearsonr(values[kept], prediction[kept])[0]
    )


def test_design_effect_is_the_inflation_of_a_cell_means_variance():
    design = {"p_focal": TENTHS, "p_alternate": TENTHS, "participants": 4000, "effect": 0}
    trials = simulated_ratings(**design, between_subjects=True, icc=0.5)
    grid = Grid.of(trials)
    independent = trials["judgment"].var() / grid.counts(trials)[0, 0, 0]
    inflation = grid.means(trials)[:, 0].var() / independent
    # A variance over 200 cells has a standard error of 10%.
    assert design_effects(trials, grid)[0][:, 0].mean() == pytest.approx(inflation, rel=0.3)
    assert inflation > 2.5


def test_raw_correlations_have_the_spread_and_ceiling_of_repeated_studies():
    design = {"p_focal": TENTHS, "p_alternate": TENTHS, "participants": 150, "confidence": False}
    studies = [simulated_ratings(**design, structures=["conjunctive"], seed=n) for n in range(60)]
    grid = Grid.of(studies[0])
    theory = {"model": MODELS["necessity_sufficiency"]}
    predictions = predict_grid(BUILT_IN, grid.p_focal, grid.p_alternate, theory)
    found = pd.concat(cell_mean_correlations(one, predictions, 200, 1) for one in studies)
    # The SD of 60 values has a standard error of 9%.
    assert (found["high95"] - found["low95"]).mean() == pytest.approx(
        3.92 * found["r"].std(), rel=0.27
    )
    assert (found["high66"] + found["low66"]).mean() / 2 == pytest.approx(
        found["r"].mean(), abs=0.02
    )

    truth = true_ratings(grid, BUILT_IN, theory["model"], Raters()).mean[0]
    perfect = np.mean([pearson(grid.means(one)[0], truth) for one in studies])
    ceilings = [
        noise_ceilings(one, grid, design_effects(one, grid)[0])["ceiling"] for one in studies
    ]
    assert np.mean(ceilings) == pytest.approx(perfect, abs=0.04)


def test_the_noise_ceiling_when_everyone_rates_every_cell():
    grid = Grid(["conjunctive"], ["judgment"], *[np.array([0.1, 0.3, 0.5, 0.7, 0.9])] * 2)
    truth, rng = (
        true_ratings(grid, BUILT_IN, MODELS["effect_size"], Raters()),
        np.random.default_rng(1),
    )
    index = pd.MultiIndex.from_product([range(20), grid.structures, grid.p_focal, grid.p_alternate])
    design = index.to_frame(
        index=False, name=["participant", "structure", "p_focal", "p_alternate"]
    )
    studies = [rate(design, grid, truth, 0.5, rng) for _ in range(50)]
    perfect = np.mean([pearson(grid.means(one)[0], truth.mean[0]) for one in studies])
    ceilings = [noise_ceilings(one, grid, np.ones((1, 1, 25)))["ceiling"] for one in studies]
    assert np.mean(ceilings) == pytest.approx(perfect, abs=0.04)


def test_people_who_each_met_other_conditions_are_still_resampled():
    rng = np.random.default_rng(1)
    met = [(person, condition) for person in range(200) for condition in rng.permutation(12)[:6]]
    rows = pd.DataFrame(met, columns=["participant", "condition"]).eval("hit = participant % 2")
    rows.loc[len(rows)] = 0, 12, 1
    shares = Bootstrap(2000, rng).shares(rows, ["condition"])
    assert shares.draws[:, :12].std(axis=0) == pytest.approx(
        0.5 / shares.groups["n"][:12] ** 0.5, rel=0.1
    )
    assert np.isnan(shares.table()["low95"][12])


def test_the_stability_that_made_the_data_is_found():
    stable = {name: one.model_copy(update={"stability": 0.6}) for name, one in BUILT_IN.items()}
    # Judgments that are linear in the prediction, as a correlation assumes, plus a little noise.
    cells = predict_grid(stable, np.array(TENTHS), np.array(TENTHS))
    trials = pd.concat([cells.query("model == 'effect_size' and measure == 'mean'")] * 20)
    rng = np.random.default_rng(1)
    trials["participant"] = rng.integers(100, size=len(trials))
    trials["judgment"] = rng.normal(trials["value"], 0.02)
    found = stability_tables(trials, BUILT_IN, MODELS, seed=1)
    best = found["stability"].set_index("model")
    assert best["held_out_r"].idxmax() == "effect_size"
    assert best.loc["effect_size", "stability"] == 0.6
    assert best.loc["effect_size", "held_out_r"] > best.loc["effect_size", "held_out_r_unfitted"]
    assert np.isnan(best.loc["delta_p", "stability"])


@given(st.integers(0, 10**6))
def test_lapse_is_the_maximum_likelihood(seed):
    chance = np.random.default_rng(seed).random(40) ** 2
    best = optimize.minimize_scalar(
        lambda e: -np.log((1 - e) * chance + e / 3).sum(), bounds=(0, 1)
    )
    assert fit_lapses(chance, np.zeros(40, dtype=int))[0] == pytest.approx(best.x, abs=1e-4)


def test_resampling_people_sees_that_they_differ():
    people = np.repeat(np.arange(100), 50)
    rows = pd.DataFrame({"participant": people, "condition": "a", "hit": people % 2.0})
    for unit, count in (("participants", 100), ("rows", 5000)):
        draws = Bootstrap(4000, np.random.default_rng(1), unit).shares(rows, ["condition"]).draws
        assert draws.std() == pytest.approx(0.5 / count**0.5, rel=0.05)


def test_a_lagging_model_holds_the_previous_trials_belief():
    trials = simulated_learning()
    now, lagging = (edge_responses(trials, replay(trials), lag) for lag in (0, 1))
    earlier = now.groupby(["participant", "set", "pair"])["p_none"].shift().fillna(0.36)
    np.testing.assert_allclose(lagging["p_none"], earlier)


@pytest.mark.parametrize(
    "miss",
    [
        (1.01, 400, 400, 0),
        (1, 399, 400, 0),
        (1, 400, 399, 0),
        (1, 400, 400, 1),
        (np.nan, 400, 400, 0),
    ],
)
def test_the_gate_refuses_each_kind_of_miss(miss):
    assert Diagnostics("fit", 1.009, 400, 400, 0, {}).converged
    assert not Diagnostics("fit", *miss, {}).converged
