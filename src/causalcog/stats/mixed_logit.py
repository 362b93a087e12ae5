"""Binomial regression with a random intercept, by the Laplace approximation, as in lme4's glmer.

statsmodels has only variational and MAP fits of this model, which give other numbers.
"""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, log_expit

STEP = 1e-5  # for finite differences of the gradient


@dataclass(frozen=True)
class MixedLogit:
    """A fit's fixed effects and their covariance, and the SD of its random intercept, in logits."""

    coefficients: np.ndarray
    covariance: np.ndarray
    group_sd: float


def fit_mixed_logit(
    successes: np.ndarray, totals: np.ndarray, design: np.ndarray, group: np.ndarray
) -> MixedLogit:
    """Fit the model to rows that each have `successes` out of `totals`.

    `design` is (rows, coefficients), and `group` numbers each row's participant from 0.
    """
    modes = np.zeros(group.max() + 1)  # standardised effects; kept as the next call's start

    def cost(parameters: np.ndarray) -> tuple[float, np.ndarray]:
        """Return minus the approximate log likelihood, and its gradient."""
        fixed, sd = design @ parameters[:-1], parameters[-1]
        for _ in range(200):
            logit = fixed + sd * modes[group]
            p = expit(logit)
            residual, weight = successes - totals * p, totals * p * (1 - p)
            residuals, weights = np.bincount(group, residual), np.bincount(group, weight)
            curvature = 1 + sd**2 * weights
            step = (sd * residuals - modes) / curvature
            if np.abs(step).max() < 1e-11:
                break
            modes[:] += step / np.maximum(1, np.abs(sd * step))  # Newton, at most a logit at a time
        value = successes @ logit + totals @ log_expit(-logit)
        value -= (modes @ modes + np.log(curvature).sum()) / 2

        # The log determinant moves with the parameters both directly and through the modes.
        skew = weight * (1 - 2 * p)
        pull = sd**2 * np.bincount(group, skew) / curvature
        by_row = residual - (skew - weight * pull[group]) * (sd**2 / curvature)[group] / 2
        mode_by_sd = (residuals - sd * weights * modes) / curvature
        by_sd = residuals @ modes - sd * (weights / curvature).sum()
        by_sd -= pull @ (modes + sd * mode_by_sd) / 2
        return -value, -np.append(by_row @ design, by_sd)

    empirical = np.log((successes + 0.5) / (totals - successes + 0.5))
    start = np.linalg.lstsq(design, empirical)[0]
    start = np.append(start, max(np.std(empirical - design @ start), 0.1))
    best = minimize(cost, start, jac=True, method="L-BFGS-B", tol=1e-12).x

    gradient = cost(best)[1]
    changes = np.stack([cost(point)[1] - gradient for point in best + STEP * np.eye(len(best))])
    covariance = np.linalg.pinv((changes / STEP + changes.T / STEP) / 2)  # of the Hessian
    return MixedLogit(best[:-1], covariance[:-1, :-1], abs(best[-1]))
