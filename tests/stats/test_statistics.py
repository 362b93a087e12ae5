import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import integrate
from scipy.special import expit

from causalcog.stats.families.ordered_beta import OrderedBeta
from causalcog.stats.families.ordinal import Ordinal
from causalcog.stats.intervals import summarise_posterior
from causalcog.stats.mixed_logit import fit_mixed_logit
from causalcog.stats.stan.convergence import Diagnostics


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


@given(st.floats(-3, 3), st.lists(st.floats(0.1, 2), min_size=1, max_size=6))
def test_ordinal_chances_are_differences_of_logistics(f, steps):
    answer = Ordinal(np.array(f), np.cumsum(steps) - 2)
    chances = np.diff(expit(answer.cutpoints - f), prepend=0, append=1)
    np.testing.assert_allclose(answer.bin_chances, chances)
    assert answer.mean == pytest.approx(chances @ np.linspace(0, 1, len(chances)))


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


@pytest.mark.parametrize("shape", [(), (7,), (2, 5)])
def test_an_exponential_has_its_highest_density_from_zero_to_a_quantile(shape):
    rng = np.random.default_rng(3)
    scale = rng.uniform(1, 9, shape)
    standard = rng.permutation(-np.log1p(-np.arange(4000) / 4000))
    found = summarise_posterior(np.multiply.outer(standard, scale), 66, 95)
    for percent in (66, 95):
        np.testing.assert_array_equal(found[f"low{percent}"], np.zeros(shape))
        np.testing.assert_allclose(found[f"high{percent}"], -scale * np.log1p(-percent / 100))
