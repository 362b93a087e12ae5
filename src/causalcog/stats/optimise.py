"""Many small minimisations at once: a fit for every fold, resample or person.

SciPy solves one problem at a time, and its overhead would be nearly all of the cost.
"""

from collections.abc import Callable

import numpy as np

# It takes points, as (problems, parameters), and the numbers of the problems that they belong to.
# It returns the value and the gradient at each point.
type Objective = Callable[[np.ndarray, np.ndarray], tuple[np.ndarray, np.ndarray]]

LONGEST_STEP = 1.0
STEP = 1e-6  # for finite differences


def minimise(
    objective: Objective,
    start: np.ndarray,
    inverse_hessian: np.ndarray | None = None,
    tolerance: float = 1e-6,
    max_steps: int = 200,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Minimise by BFGS with backtracking. Return each problem's point, its value, and whether it
    converged.

    `start` is (problems, parameters). `inverse_hessian` is a first guess, for all problems or for
    each. A problem has converged when a step can gain less than `tolerance`.
    """
    count, size = start.shape
    x = start.copy()
    value, gradient = objective(x, np.arange(count))
    curvature = np.full(
        (count, size, size), np.eye(size) if inverse_hessian is None else inverse_hessian
    )
    length = np.ones(count)
    converged = np.full(count, size == 0)
    active = np.flatnonzero(np.isfinite(value) & ~converged)
    for _ in range(max_steps):
        if not len(active):
            break
        direction = -np.einsum("nij,nj->ni", curvature[active], gradient[active])
        reach = np.abs(direction).max(axis=1).clip(1e-300)
        length[active] = np.minimum(length[active], LONGEST_STEP / reach)
        step = length[active, None] * direction
        slope = np.einsum("ni,ni->n", gradient[active], step)
        new_value, new_gradient = objective(x[active] + step, active)
        gain = value[active] - new_value
        better = (gain >= -1e-4 * slope) & np.isfinite(new_gradient).all(axis=1)
        settled = (-slope / length[active] < tolerance) & ~(gain > tolerance)
        settled |= ~better & (length[active] * reach < 1e-7)

        moved = active[better]
        curved = _update(curvature, moved, step[better], (new_gradient - gradient[active])[better])
        x[moved] += step[better]
        value[moved], gradient[moved] = new_value[better], new_gradient[better]
        length[moved] = np.where(curved, 1, 4 * length[moved])
        with np.errstate(all="ignore"):  # to the least of the parabola through what is known
            shorter = np.nan_to_num(slope / (2 * (slope + gain)), nan=0.1).clip(0.1, 0.5)
        length[active[~better]] *= shorter[~better]
        converged[active[settled]] = True
        active = active[~settled]
    return x, value, converged


def _update(
    curvature: np.ndarray, which: np.ndarray, step: np.ndarray, change: np.ndarray
) -> np.ndarray:
    """Update the inverse Hessians in place where a step showed positive curvature, and return which
    steps did. `change` is how each step changed the gradient."""
    product = np.einsum("ni,ni->n", step, change)
    curved = product > 1e-12
    which, s, y = which[curved], step[curved], change[curved] / product[curved, None]
    pulled = np.einsum("nij,nj->ni", curvature[which], y)
    scale = 1 / product[curved] + np.einsum("ni,ni->n", y, pulled)
    half = s[:, :, None] * (scale[:, None] * s / 2 - pulled)[:, None, :]
    curvature[which] += half + half.mT
    return curved


def within(u: np.ndarray, low: np.ndarray | float = 0, high: np.ndarray | float = 1) -> np.ndarray:
    """Fold any number into bounds. A bound can then be a minimum, which a logit never reaches."""
    return low + (high - low) * np.sin(u) ** 2


def unfolded(
    x: np.ndarray | float, low: np.ndarray | float = 0, high: np.ndarray | float = 1
) -> np.ndarray:
    """Return a number that `within` folds into `x`."""
    return np.arcsin(np.sqrt((np.asarray(x) - low) / (high - low)))
