"""F tests of contrasts, from their estimates and a covariance that is itself an estimate."""

from dataclasses import dataclass

import numpy as np
from scipy.special import fdtrc, stdtrit

FEW_CONTRASTS = 4


@dataclass(frozen=True)
class Test:
    """An F test of one or more contrasts."""

    df: float
    df_error: float
    F: float
    estimate: float = np.nan  # this and `se` are given only for a single contrast
    se: float = np.nan
    by_traces: bool = False  # it tests several contrasts by their summed variance

    @property
    def p(self) -> float:
        """The p value."""
        return float(fdtrc(self.df, self.df_error, self.F))

    def row(self) -> dict[str, float]:
        """Return the test as a row of a table, with a 95% t interval around the estimate."""
        reach = stdtrit(self.df_error, 0.975) * self.se
        ends = {"low95": self.estimate - reach, "high95": self.estimate + reach}
        return vars(self) | {"p": self.p} | ends


def wald_test(
    contrasts: np.ndarray, estimates: np.ndarray, covariance: np.ndarray, df: float, people: float
) -> Test:
    """Test that all estimates are zero, by Pustejovsky and Tipton's HTZ if it holds its rate.

    `df` belongs to the covariance, and `people` is the typical number in a condition.
    """
    q, scales = len(estimates), np.linalg.eigvalsh(covariance)
    # With few clusters for its contrasts, their covariance cannot be inverted with any trust.
    steady = df - q + 1 >= 3 and scales[0] > 1e-9 * scales[-1]
    # Nor if many conditions are small: with skew, a mean that strays has a low variance.
    if q == 1 or not steady or (q > FEW_CONTRASTS and people < 5 * np.sqrt(q)):
        return trace_test(contrasts, estimates, [(covariance, df)])
    wald = estimates @ np.linalg.solve(covariance, estimates)
    return Test(q, df - q + 1, wald * (df - q + 1) / (df * q))


def trace_test(
    contrasts: np.ndarray, estimates: np.ndarray, parts: list[tuple[np.ndarray, float]]
) -> Test:
    """Test by Box's approximation, as in Brunner's ANOVA-type statistic, which inverts no estimate.

    `parts` has a covariance and its degrees of freedom for each way of clustering. With two ways
    and one contrast, this is Clark's min F'.
    """
    basis = np.linalg.inv(np.linalg.cholesky(contrasts @ contrasts.T))
    covariances = [basis @ covariance @ basis.T for covariance, _ in parts]
    whole = np.sum(covariances, axis=0)
    if not np.trace(whole) > 1e-20 or np.isnan([*estimates, *(df for _, df in parts)]).any():
        return Test(len(estimates), np.nan, np.nan)
    spread = sum((one**2).sum() / df for one, (_, df) in zip(covariances, parts))
    df_error = np.trace(whole) ** 2 / spread
    statistic = ((basis @ estimates) ** 2).sum() / np.trace(whole)
    if len(estimates) > 1:
        return Test(np.trace(whole) ** 2 / (whole**2).sum(), df_error, statistic, by_traces=True)
    se = np.sqrt(sum(covariance[0, 0] for covariance, _ in parts))
    return Test(1, df_error, statistic, estimates[0], se)
