"""A normal stand-in for the ratings' likelihood, from which Stan builds its change of variables.

Nothing here changes the posterior. It decides only how quickly the sampler moves through it.
"""

import numpy as np

from causalcog.ratings.surface.grid import Grid
from causalcog.ratings.surface.kernel import kernels
from causalcog.stats.families.ordered_beta import OrderedBeta

# A component is smooth if the data weigh at least this much against its prior.
SMOOTH = 0.01
MAX_JOINT = 64  # their cost grows as the cube
# Components are treated as independent unless that puts some direction's variance out by this.
TOLERATED = 3


def working_values(sums: dict[str, np.ndarray], guess: OrderedBeta) -> dict[str, np.ndarray]:
    """The stand-in has one precision a surface, and the likelihood's own slope at `guess`."""
    from_bounds, from_inside = guess.information(sums)
    fixed = from_bounds.mean(axis=2, keepdims=True).clip(1e-3)  # a surface may have no data
    varying = from_inside.mean(axis=2, keepdims=True)
    precision = fixed + varying
    return {
        "precision": precision[..., 0],
        "precision_fixed": fixed[..., 0],
        # Were this held fixed, the mode of a sparse design would pass through every rating.
        "precision_by_phi": (varying / (1 + guess.phi))[..., 0],
        "working": (guess.f + guess.score(sums) / precision).mT,
        "pilot": guess.f.mT,
        "weight": (from_bounds + from_inside).sum(axis=1) / precision.sum(axis=1),
    }


def joint_components(
    grid: Grid, rho: np.ndarray, variance: np.ndarray, weight: np.ndarray
) -> dict[str, object]:
    """The smooth components if uneven cells tie them together, and otherwise none.

    Each argument has a row for each structure. `variance` is the prior's, over a typical cell's.
    """
    (focal_values, focal), (alternate_values, alternate) = (
        np.linalg.eigh(kernels(levels, rho[:, axis])[0])
        for axis, levels in enumerate((grid.p_focal, grid.p_alternate))
    )
    prior = np.einsum("s,si,sj->sij", variance, focal_values, alternate_values).reshape(
        weight.shape
    )
    largest = prior.max(axis=0)
    smooth = np.argsort(-largest, kind="stable")[: min(MAX_JOINT, (largest > SMOOTH).sum())]

    i, j = np.divmod(smooth, len(grid.p_alternate))
    basis = (focal[:, :, None, i] * alternate[:, None, :, j]).reshape(*weight.shape, len(smooth))
    shrunk = basis * np.sqrt(prior / (1 + prior))[:, None, smooth]
    # The true posterior precision, in units of the one that independent components would have.
    ratios = 1 + np.linalg.eigvalsh(shrunk.mT @ ((weight - 1)[:, :, None] * shrunk))
    tied = ((ratios < 1 / TOLERATED) | (ratios > TOLERATED)).any()
    return split_components(grid, smooth if tied else smooth[:0])


def split_components(grid: Grid, joint: np.ndarray) -> dict[str, object]:
    """Stan's indices, from 1 and through all responses, of the joint and the single components."""
    responses, cells = len(grid.responses), len(grid.p_focal) * len(grid.p_alternate)
    index = 1 + np.arange(responses * cells).reshape(responses, cells)
    return {"K": len(joint), "joint": index[:, joint], "single": np.delete(index, joint, 1).ravel()}
