"""A normal stand-in for the ratings' likelihood, from which Stan builds its change of variables.

Nothing here changes the posterior. It decides only how quickly the sampler moves through it.
"""

from collections.abc import Iterable, Sequence

import numpy as np

from causalcog.ratings.surface.kernel import kernels
from causalcog.ratings.surface.likelihood import Distribution

# A component is smooth if the data weigh at least this much against its prior.
SMOOTH = 0.01
MAX_JOINT = 64  # their cost grows as the cube
# Components are treated as independent unless that puts some direction's variance out by this.
TOLERATED = 3


def working_values(sums: list[np.ndarray], guesses: list[Distribution]) -> dict[str, np.ndarray]:
    """Return the stand-in, as entries of Stan's data. It has one precision for each surface and
    response, and the likelihood's own slope at the guess.

    `sums` and `guesses` have an entry for each response, and a guess has one draw.
    """

    def by_response(arrays: Iterable[np.ndarray]) -> np.ndarray:
        return np.stack([one[0] for one in arrays], axis=1)

    pairs = list(zip(guesses, sums))
    from_bounds, from_inside = map(by_response, zip(*(one.information(own) for one, own in pairs)))
    f = by_response(one.f for one in guesses)
    score = by_response(one.score(own) for one, own in pairs)
    phi = np.array([np.ravel(getattr(one, "phi", 0)) for one in guesses])
    fixed = from_bounds.mean(axis=2, keepdims=True).clip(1e-3)  # a surface may have no data
    varying = from_inside.mean(axis=2, keepdims=True)
    precision = fixed + varying
    return {
        "precision": precision[..., 0],
        "precision_fixed": fixed[..., 0],
        # Were this held fixed, the mode of a sparse design would pass through every rating.
        "precision_by_phi": (varying / (1 + phi))[..., 0],
        "working": (f + score / precision).mT,
        "pilot": f.mT,
        "weight": (from_bounds + from_inside).sum(axis=1).clip(0) / precision.sum(axis=1),
    }


def joint_components(
    knots: Sequence[np.ndarray],
    rho: np.ndarray,
    variance: np.ndarray,
    weight: np.ndarray,
) -> dict[str, object]:
    """Choose the components of the surfaces that Stan treats jointly: the smooth ones if uneven
    cells tie them together, and otherwise none.

    `rho`, `variance` and `weight` have a row for each surface. `variance` is the prior's, over a
    typical cell's, and `weight` is each cell's precision, over a typical cell's.
    """
    (focal_values, focal), (alternate_values, alternate) = (
        np.linalg.eigh(kernels(levels, rho[:, axis])[0]) for axis, levels in enumerate(knots)
    )
    prior = np.einsum("s,si,sj->sij", variance, focal_values, alternate_values)
    prior = prior.reshape(weight.shape)
    largest = prior.max(axis=0)
    smooth = np.argsort(-largest, kind="stable")[: min(MAX_JOINT, (largest > SMOOTH).sum())]

    i, j = np.divmod(smooth, len(knots[1]))
    basis = (focal[:, :, None, i] * alternate[:, None, :, j]).reshape(*weight.shape, len(smooth))
    shrunk = basis * np.sqrt(prior / (1 + prior))[:, None, smooth]
    # The true posterior precision, in units of the one that independent components would have.
    ratios = 1 + np.linalg.eigvalsh(shrunk.mT @ ((weight - 1)[:, :, None] * shrunk))
    tied = ((ratios < 1 / TOLERATED) | (ratios > TOLERATED)).any()
    return joint_first(weight.shape[1], smooth if tied else smooth[:0])


def joint_first(cells: int, joint: np.ndarray) -> dict[str, object]:
    """Return Stan's list of all the components, from 1, that starts with the `joint` ones."""
    kept = np.concatenate([joint, np.delete(np.arange(cells), joint)])
    return {"M": cells, "kept": kept + 1, "K": len(joint)}
