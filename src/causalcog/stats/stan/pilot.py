"""Giving the sampler a space that is already about standard normal, so that it need not adapt.

Both Stan programs have a few shared parameters `u` and many latent ones `z`. They use
`centre + spread * u` and `z + coupling * u`, a linear change of variables that is set here from
the posterior's mode and curvature. A poor pilot costs speed, never correctness.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from cmdstanpy import CmdStanModel

from causalcog.stats.stan.runner import Setup, StanData

ROUNDS = 4
STEP = 1e-4  # for finite differences of the gradient
WIDEST = 3.0  # SD on the unconstrained scale, where the mode shows next to no curvature


def run_pilot(
    model: CmdStanModel,
    data: StanData,
    start: np.ndarray,
    latent: int,
    refresh: Callable[[dict[str, Any]], StanData] = lambda mode: {},
) -> Setup:
    """Find the mode and its curvature, and return a setup whose data hold the change of variables.

    `start` is a first guess at the shared parameters, and `latent` is how many `z` there are.
    `refresh` takes each round's mode, and returns the entries of `data` that depend on it.
    """
    shared = len(start)
    data = data | {
        "centre": start,
        "spread": np.eye(shared),
        "coupling": np.zeros((latent, shared)),
    }
    for _ in range(ROUNDS):
        try:
            mode = model.optimize(
                data, jacobian=True, inits=0, seed=1, sig_figs=12, require_converged=False
            ).stan_variables()
        except RuntimeError:
            break  # keep the last good round, and let the convergence gate judge the result
        data |= {"centre": data["centre"] + mode["u"], **refresh(mode)}

    def gradient(u: np.ndarray) -> np.ndarray:
        return model.log_prob({"u": u, "z": np.zeros(latent)}, data, sig_figs=16).to_numpy()[0, 1:]

    at_centre = gradient(np.zeros(shared))
    curvature = np.stack([at_centre - gradient(STEP * unit) for unit in np.eye(shared)], 1) / STEP
    # The curvature among the z is the identity, by their construction.
    coupling = -curvature[shared:]
    marginal = curvature[:shared] - coupling.T @ coupling
    precisions, directions = np.linalg.eigh((marginal + marginal.T) / 2)
    spread = directions / np.sqrt(np.abs(precisions).clip(WIDEST**-2)) @ directions.T
    return scaled_setup(data | {"spread": spread, "coupling": coupling @ spread})


def scaled_setup(data: StanData) -> Setup:
    """Return a setup that starts each chain at standard normal values of `u` and `z`."""
    latent, shared = data["coupling"].shape
    return Setup(
        data,
        lambda rng: {"u": rng.standard_normal(shared), "z": rng.standard_normal(latent)},
        scaled=True,
    )
