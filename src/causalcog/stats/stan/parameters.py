"""A fit's few shared parameters: estimates, conflict with their priors, and ranks by chain."""

import json
from collections.abc import Callable, Iterator, Mapping
from itertools import product

import numpy as np
import pandas as pd
import xarray as xr
from scipy.special import log_ndtr, ndtr

from causalcog.stats.intervals import summarise_posterior

RANK_BINS = 20

# The prior probability of a value at least this extreme.
type Tail = Callable[[float], float]


def normal_tail(mean: float, sd: float) -> Tail:
    return lambda value: 2 * ndtr(-abs(value - mean) / sd)


def positive_normal_tail(mean: float, sd: float) -> Tail:
    """For a normal prior cut off at zero. Being near zero is no conflict with it."""
    return lambda value: np.exp(log_ndtr(-abs(value - mean) / sd) - log_ndtr(mean / sd))


def scalars(posterior: xr.Dataset, name: str) -> Iterator[tuple[str, np.ndarray]]:
    """Each element of a variable, as its labels and its (chain, draw) values."""
    variable = posterior[name]
    labels = product(*(variable[dim].to_numpy() for dim in variable.dims[2:]))
    values = variable.to_numpy().reshape(*variable.shape[:2], -1)
    for number, level in enumerate(labels):
        yield ", ".join(map(str, level)), values[:, :, number]


def parameter_tables(
    posterior: xr.Dataset,
    tails: Mapping[str, Tail],
    widen: Callable[[np.ndarray], np.ndarray] = np.asarray,
) -> dict[str, pd.DataFrame]:
    estimates, ranks = [], []
    for name in (name for name in tails if name in posterior):
        for level, draws in scalars(posterior, name):
            summary = {
                k: float(v) for k, v in summarise_posterior(widen(draws.ravel()), 95).items()
            }
            tail = tails[name](summary["median"])
            estimates.append(
                {
                    "parameter": name,
                    "level": level,
                    "mean": draws.mean(),
                    **summary,
                    "prior_tail": tail,
                }
            )
            bins = draws.ravel().argsort().argsort().reshape(draws.shape) * RANK_BINS // draws.size
            for chain, own in enumerate(bins, 1):
                shares = np.bincount(own, minlength=RANK_BINS) / len(own)
                ranks += [(name, level, chain, *one) for one in enumerate(shares, 1)]
    return {
        "diagnostics": pd.DataFrame([json.loads(posterior.attrs["diagnostics"])]),
        "parameters": pd.DataFrame(estimates),
        "ranks": pd.DataFrame(ranks, columns=["parameter", "level", "chain", "bin", "share"]),
    }
