"""Means of conditions, and tests of contrasts among them, with errors clustered by participant.

The errors are CR2, and the test is Pustejovsky and Tipton's (2018) HTZ, which for one contrast is a
t test with Satterthwaite's degrees of freedom. For a model that gives each condition its own mean,
both reduce to sums over a sparse table of clusters by conditions.
"""

from functools import cached_property

import numpy as np
from scipy import sparse
from scipy.special import ndtri, stdtrit

from causalcog.stats.wald import Test, wald_test

TINY = 1e-12


class Means:
    """The mean of each condition, with errors that allow for clusters of answers.

    `values` run from 0 to 1. `condition` and `cluster` number each value's from 0, there are
    `count` conditions, and `step` is the least that two values can differ. The attributes `n`,
    `clusters`, `mean` and `variance` are by condition, and `influence` is (clusters, conditions).
    """

    def __init__(
        self,
        values: np.ndarray,
        condition: np.ndarray,
        cluster: np.ndarray,
        count: int,
        step: float = 0,
    ) -> None:
        shape = cluster.max() + 1, count
        # As the real and imaginary parts of one table, each total stays beside its count.
        table = sparse.csr_array((1 + 1j * values, (cluster, condition)), shape=shape).tocoo()
        counts, totals, at = table.data.real, table.data.imag, table.col
        self.n, self.clusters = np.bincount(at, counts, count), np.bincount(at, minlength=count)
        self.mean = np.bincount(at, totals, count) / np.where(self.n > 0, self.n, np.nan)

        n = self.n[at]
        # A cluster pulls the mean towards itself, which shrinks its residual. This undoes that.
        lift = np.where(counts < n, 1 / np.sqrt(np.maximum(1 - counts / n, TINY)), 0)

        def by_cluster(data: np.ndarray) -> sparse.csc_array:
            return sparse.csc_array((data, (table.row, at)), shape=shape)

        self.influence = by_cluster(lift * (totals - counts * self.mean[at]) / n)
        self._own = by_cluster(lift**2 * counts / n**2)
        self._shared = by_cluster(lift * counts / n**1.5)
        self.variance = (self.influence**2).sum(axis=0)
        # Where all agree, the variance is not nil. It is as if one in n + 2 were a step away.
        rare = 1 / (self.clusters + 2)
        self._floor = np.where(self.variance < TINY, step**2 * rare * (1 - rare) * rare, 0)

    @cached_property
    def covariance(self) -> np.ndarray:
        """The covariance of the means, as (conditions, conditions)."""
        return (self.influence.T @ self.influence).toarray() + np.diag(self._floor)

    @cached_property
    def _variance_of_covariance(self) -> np.ndarray:
        """How much the estimated covariances would vary, were answers independent and equally
        noisy."""
        own, shared = self._own, self._shared
        cross = (own.T @ shared**2).toarray()
        return (own.T @ own).toarray() - cross - cross.T + (shared.T @ shared).toarray() ** 2

    def intervals(self, shares: bool) -> tuple[np.ndarray, np.ndarray]:
        """Return the low and high ends of each mean's 95% interval.

        They are t intervals or, for `shares`, Wilson's with Korn and Graubard's effective size.
        """
        with np.errstate(divide="ignore", invalid="ignore"):
            t = stdtrit(1 / (self._variance_of_covariance.diagonal() * self.n**2), 0.975)
            t[self.clusters < 2] = np.nan
            if not shares:
                reach = t * np.sqrt(self.variance + self._floor)
                return (self.mean - reach).clip(0, 1), (self.mean + reach).clip(0, 1)
            z, p = ndtri(0.975), self.mean
            effective = np.where(
                self.variance > TINY, p * (1 - p) / self.variance * (z / t) ** 2, self.clusters
            )
            n = np.where(self.n == self.clusters, self.n, np.minimum(effective, self.n))
            return wilson(p + 0 * t, n)

    def _estimate(self, contrasts: np.ndarray) -> tuple[np.ndarray, np.ndarray, float]:
        """Return the contrasts' estimates, their covariance, and its degrees of freedom."""
        used = np.flatnonzero(np.abs(contrasts).sum(axis=0) > TINY)
        contrasts, block, q = contrasts[:, used], np.ix_(used, used), len(contrasts)
        if (self.clusters[used] < 2).any():
            return np.full(q, np.nan), np.eye(q), np.nan
        weights = contrasts.T @ np.linalg.solve(contrasts / self.n[used] @ contrasts.T, contrasts)
        pairs = weights**2 + np.outer(weights.diagonal(), weights.diagonal())
        total = (pairs * self._variance_of_covariance[block]).sum()
        covariance = contrasts @ self.covariance[block] @ contrasts.T
        return contrasts @ self.mean[used], covariance, q * (q + 1) / total

    def test(self, contrasts: np.ndarray) -> Test:
        """Test that every row of `contrasts`, which is (contrasts, conditions), is zero.

        The result is NaN if a condition that they use has fewer than two clusters.
        """
        estimates, covariance, df = self._estimate(contrasts)
        people = np.median(self.clusters[np.abs(contrasts).sum(axis=0) > TINY])
        return wald_test(contrasts, estimates, covariance, df, people)


def wilson(share: np.ndarray, n: np.ndarray | int) -> tuple[np.ndarray, np.ndarray]:
    """Return the ends of Wilson's 95% interval for a share of `n`, with the continuity correction.

    Without the correction, a share among 12 is covered as rarely as 89% of the time.
    """
    z2 = ndtri(0.975) ** 2 / n

    def lower(p: np.ndarray) -> np.ndarray:
        p = (p - 0.5 / n).clip(0)
        return ((p + z2 / 2 - np.sqrt(z2 * p * (1 - p) + z2**2 / 4)) / (1 + z2)).clip(0)

    return lower(share), 1 - lower(1 - share)


def holm(p: np.ndarray) -> np.ndarray:
    """Adjust a family of p values by Holm's method. A NaN stays NaN, and is not counted.

    >>> holm(np.array([0.04, 0.01, 0.03])).tolist()
    [0.06, 0.03, 0.06]
    """
    order = np.argsort(p)[: np.isfinite(p).sum()]  # NaN sorts last
    adjusted = np.full(len(p), np.nan)
    adjusted[order] = np.maximum.accumulate(p[order] * np.arange(len(order), 0, -1)).clip(max=1)
    return adjusted
