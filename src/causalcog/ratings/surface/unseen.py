"""Leaving out of the sampler those components of a surface that are too small for the data to see.

The prior holds a smooth surface's roughest components so near zero that the likelihood does not
depend on them. Their posterior is then their prior, from which they are drawn afterwards.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np

from causalcog.ratings.surface.kernel import correlated, kernels
from causalcog.stats.stan.draws import pooled
from causalcog.stats.stan.pilot import scaled_setup
from causalcog.stats.stan.runner import Setup, StanData
from causalcog.study.columns import AXES

# Of prior variance over the data's noise, summed over all that are left out of one surface. The
# first is aimed at, and the second must hold in all but the rarest draws.
PLANNED, TOLERATED, RARELY = 0.01, 0.1, 0.01
GUESSES = 300
MIN_CELLS = 49  # on a smaller grid, the data see nearly every component
WORTH_IT = 0.8  # the most that may be kept, as a share


def _components(data: StanData, rho: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return each component's prior variance, as (draws, surfaces, cells), and both axes' vectors.

    `rho` is (draws, surfaces, axes), and the variances are for an `alpha` of 1.
    """
    (first, across), (second, up) = (
        np.linalg.eigh(kernels(data[axis], rho[..., n])[0]) for n, axis in enumerate(AXES)
    )
    return (first[..., None] * second[..., None, :]).reshape(*rho.shape[:2], -1), across, up


def _visibility(data: StanData, variance: np.ndarray, alpha: np.ndarray) -> np.ndarray:
    """Return those variances over the noise of a surface's best cell, summed over responses."""
    precision = data["precision"] * data["weight"].max(axis=1, keepdims=True)
    return variance * (alpha**2 * precision).sum(axis=-1, keepdims=True)


def without_unseen(setup: Setup, glimpsed: Mapping, rng: np.random.Generator) -> Setup:
    """Return a setup with fewer components, or the same one if few can be left out.

    `glimpsed` holds a few draws of `rho` and `alpha`, which are too few to show their tails.
    """
    data, surfaces = setup.data, setup.data["S"]
    rho, alpha = (
        rng.lognormal(logs.mean(axis=0), logs.std(axis=0), (GUESSES, *logs.shape[1:]))
        for logs in (np.log(glimpsed[name]) for name in ("rho", "alpha"))
    )
    seen = np.quantile(_visibility(data, _components(data, rho)[0], alpha), 1 - RARELY, axis=0)
    seen = seen.max(axis=0)[data["kept"] - 1]
    faintest = np.argsort(seen)
    stays = np.ones(len(seen), dtype=bool)
    stays[faintest[seen[faintest].cumsum() < PLANNED]] = False
    stays[: data["K"]] = stays[faintest[-1]] = True
    if stays.mean() > WORTH_IT:
        return setup
    coupling = data["coupling"][np.tile(stays, surfaces * data["R"])]
    return scaled_setup(
        data | {"M": stays.sum(), "kept": data["kept"][stays], "coupling": coupling}
    )


def restore_unseen(posterior: Any, data: StanData, rng: np.random.Generator) -> bool:
    """Add the missing components to the draws of `f`, or return False if the data see them."""
    rho, alpha, f = (pooled(posterior[name]) for name in ("rho", "alpha", "f"))
    variance, across, up = _components(data, rho)
    variance[..., data["kept"] - 1] = 0
    missed = _visibility(data, variance, alpha).sum(axis=-1)
    if np.quantile(missed, 1 - RARELY, axis=0).max() > TOLERATED:
        return False
    noise = rng.standard_normal(f.shape)
    if "omega" in posterior:
        noise = correlated(noise, pooled(posterior["omega"]))
    noise *= np.sqrt(variance.clip(0)).reshape(*f.shape[:2], 1, *f.shape[3:])
    rough = across[:, :, None] @ noise @ up[:, :, None].mT * alpha[..., None, None]
    posterior["f"] = posterior["f"] + rough.reshape(posterior["f"].shape)
    return True
