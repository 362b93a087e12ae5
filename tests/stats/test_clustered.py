import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import linalg, stats

from causalcog.stats.clustered import Means


def by_the_book(y, condition, cluster, contrasts):
    """CR2 and HTZ from Pustejovsky and Tipton's matrices, for any regression."""
    x = np.eye(condition.max() + 1)[condition]
    bread = np.linalg.inv(x.T @ x)
    maker, beta, q = np.eye(len(y)) - x @ bread @ x.T, bread @ x.T @ y, len(contrasts)
    own = [np.flatnonzero(cluster == one) for one in np.unique(cluster)]
    loadings = [
        maker[:, i] @ linalg.inv(linalg.sqrtm(maker[np.ix_(i, i)])) @ x[i] @ bread @ contrasts.T
        for i in own
    ]
    covariance = sum(np.outer(y @ one, y @ one) for one in loadings)
    p = np.array(loadings) @ linalg.inv(linalg.sqrtm(contrasts @ bread @ contrasts.T))
    products = np.einsum("ins,jnt->ijst", p, p)
    df = (
        q
        * (q + 1)
        / (
            np.einsum("ijst,ijts->", products, products)
            + np.einsum("ijss,ijtt->", products, products)
        )
    )
    wald = contrasts @ beta @ np.linalg.solve(covariance, contrasts @ beta)
    return wald * (df - q + 1) / (df * q), df - q + 1


@given(st.integers(0, 10**6), st.integers(1, 3))
def test_the_sums_equal_the_general_formulas(seed, q):
    rng = np.random.default_rng(seed)
    y, condition, cluster = rng.random(90), np.arange(90) % 4, rng.integers(25, size=90)
    contrasts = rng.normal(size=(q, 4))
    found = Means(y, condition, cluster, 4).test(contrasts)
    assert (found.F, found.df_error) == pytest.approx(by_the_book(y, condition, cluster, contrasts))


def test_one_answer_a_person_gives_welchs_t_and_two_the_paired_test():
    a, b = np.random.default_rng(1).random((2, 15)) * [[1], [0.4]]
    y, condition, difference = np.r_[a, b], np.repeat([0, 1], 15), np.array([[1, -1]])
    between = Means(y, condition, np.arange(30), 2)
    assert (
        pytest.approx(stats.ttest_ind(a, b, equal_var=False).statistic ** 2)
        == between.test(difference).F
    )
    assert [end[0] for end in between.intervals(False)] == pytest.approx(
        stats.ttest_1samp(a, 0).confidence_interval()
    )
    assert Means(y, condition, np.arange(30) % 15, 2).test(difference).p == pytest.approx(
        stats.ttest_rel(a, b).pvalue
    )


@pytest.mark.parametrize("yes", [0, 3, 12])
def test_shares_have_wilsons_interval(yes):
    found = Means(np.arange(12) < yes, np.zeros(12, int), np.arange(12), 1, step=1).intervals(True)
    assert np.ravel(found) == pytest.approx(
        stats.binomtest(yes, 12).proportion_ci(method="wilsoncc")
    )


def test_unanimous_groups_are_not_infinitely_sure():
    found = Means(np.repeat([0.0, 1], 5), np.repeat([0, 1], 5), np.arange(10), 2, step=1).test(
        np.array([[1, -1]])
    )
    assert 1e-4 < found.p < 0.01  # Fisher's exact test gives .008


def test_many_contrasts_among_small_conditions_of_skewed_answers_keep_their_rate():
    rng, condition = np.random.default_rng(1), np.repeat(np.arange(64), 8)
    contrasts = linalg.null_space(np.ones((1, 64))).T
    tests = (
        Means(rng.beta(3, 0.7, len(condition)), condition, np.arange(len(condition)), 64)
        for _ in range(300)
    )
    assert 0.01 < np.mean([one.test(contrasts).p < 0.05 for one in tests]) < 0.075
