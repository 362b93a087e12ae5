"""The yardstick: the paper's Gaussian process in PyMC, sampled by nutpie, for any clean.csv.

It has what an expert would give it: sufficient statistics, a Kronecker prior, and steps short
enough to all but remove divergences. It runs in an environment of its own, without causalcog.

    python yardstick.py clean.csv SEED PRIORS_AS_JSON
"""

import json
import sys
import time
from typing import Any

import arviz as az
import numpy as np
import nutpie
import pandas as pd
import pymc as pm
import pytensor.tensor as pt


def summarise(trials: pd.DataFrame) -> tuple[np.ndarray, list[np.ndarray]]:
    """Five sums by (structure, response, cell), and the levels of each axis."""
    (names, structure), (focal, i), (alternate, j) = (
        np.unique(trials[name], return_inverse=True)
        for name in ("structure", "p_focal", "p_alternate")
    )
    ratings = trials.filter(["judgment", "confidence"]).to_numpy().T
    sums = np.zeros((5, len(names), len(ratings), len(focal) * len(alternate)))
    for response, y in enumerate(ratings):
        inside = (y > 0) & (y < 1)
        terms = [
            y == 0,
            y == 1,
            inside,
            np.log(np.where(inside, y, 1)),
            np.log1p(-np.where(inside, y, 0)),
        ]
        for total, term in zip(sums, terms):
            np.add.at(total[:, response], (structure, i * len(alternate) + j), term)
    return sums, [focal, alternate]


def surfaces(levels: list[np.ndarray], structures: int, responses: int, priors: dict) -> Any:
    rho = pm.InverseGamma("rho", priors["rho_shape"], priors["rho_scale"], shape=(structures, 2))
    alpha = pm.HalfNormal("alpha", priors["alpha_sd"], shape=(structures, responses))
    if responses == 2:  # LKJ in two dimensions
        omega = 2 * pm.Beta("omega", priors["omega_eta"], priors["omega_eta"], shape=structures) - 1
    eta = pm.Normal("eta", shape=(structures, responses, *map(len, levels)))
    stacked = []
    for s in range(structures):
        left, right = (
            pt.linalg.cholesky(
                pt.exp(-0.5 * (x[:, None] - x) ** 2 / rho[s, axis] ** 2) + 1e-9 * np.eye(len(x))
            )
            for axis, x in enumerate(levels)
        )
        unit = [(left @ eta[s, r] @ right.T).ravel() for r in range(responses)]
        if responses == 2:
            unit[1] = omega[s] * unit[0] + pt.sqrt(1 - omega[s] ** 2) * unit[1]
        stacked.append(pt.stack([alpha[s, r] * one for r, one in enumerate(unit)]))
    return pm.Deterministic("f", pt.stack(stacked))


def build(trials: pd.DataFrame, priors: dict) -> pm.Model:
    (zeros, ones, inside, log_y, log_1my), levels = summarise(trials)
    structures, responses, _ = zeros.shape
    with pm.Model() as model:
        f = surfaces(levels, structures, responses, priors)
        phi = pm.HalfNormal("phi", priors["phi_sd"], shape=responses)[:, None]
        low = pm.Normal("low", 0, priors["low_sd"], shape=responses)[:, None]
        gap = pm.HalfNormal("gap", priors["gap_sd"], shape=responses)[:, None]
        a = phi * pt.sigmoid(f)
        b = phi - a
        at_bounds = -zeros * pt.softplus(f - low) - ones * pt.softplus(low + gap - f)
        between = pt.log1mexp(-gap) - pt.softplus(low - f) - pt.softplus(f - low - gap)
        beta = inside * (pt.gammaln(phi) - pt.gammaln(a) - pt.gammaln(b)) + log_y * a + log_1my * b
        pm.Potential("ratings", (at_bounds + inside * between + beta).sum())
    return model


def main(path: str, seed: str, priors: str) -> None:
    compiled = nutpie.compile_pymc_model(build(pd.read_csv(path), json.loads(priors)))
    start = time.process_time()
    trace = nutpie.sample(
        compiled, tune=400, draws=1000, chains=4, cores=1, seed=int(seed),
        target_accept=0.95, progress_bar=False,
    )  # fmt: skip
    seconds = time.process_time() - start
    names = {"rho", "alpha", "omega", "phi", "low", "gap", "f"} & set(trace.posterior)
    ess = az.ess(trace, var_names=sorted(names))
    least = min(float(ess[name].min()) for name in ess)
    divergences = int(trace.sample_stats.diverging.sum())
    print(json.dumps({"cpu_seconds": seconds, "ess": least, "divergences": divergences}))


if __name__ == "__main__":
    main(*sys.argv[1:])
