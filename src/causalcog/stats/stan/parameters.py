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
    """Return a function that gives the two-sided tail probability under a normal prior."""
    return lambda value: 2 * ndtr(-abs(value - mean) / sd)


def positive_normal_tail(mean: float, sd: float) -> Tail:
    """Return the tail function of a normal prior that is cut off at zero. Being near zero is no
    conflict with such a prior."""
    return lambda value: np.exp(log_ndtr(-abs(value - mean) / sd) - log_ndtr(mean / sd))


def scalars(posterior: xr.Dataset, name: str) -> Iterator[tuple[str, np.ndarray]]:
    """Return each element of a variable, as its labels and its (chain, draw) values."""
    variable = posterior[name]
    labels = product(*(variable[dim].to_numpy() for dim in variable.dims[2:]))
    values = variable.to_numpy().reshape(*variable.shape[:2], -1)
    return zip((", ".join(map(str, level)) for level in labels), np.moveaxis(values, -1, 0))


def parameter_tables(
    posterior: xr.Dataset,
    tails: Mapping[str, Tail],
    widen: Callable[[np.ndarray], np.ndarray] = np.asarray,
) -> dict[str, pd.DataFrame]:
    """Return the tables `diagnostics`, `parameters` and `ranks`.

    `tails` names the parameters to report, each with its prior's tail function. `widen` is applied
    to a parameter's draws before their median and interval are taken.
    """
    estimates, ranks = [], []
    for name in (name for name in tails if name in posterior):
        for level, draws in scalars(posterior, name):
            summary = summarise_posterior(widen(draws.ravel()), 95)
            estimates.append(
                {
                    "parameter": name,
                    "level": level,
                    "mean": draws.mean(),
                    **summary,
                    "prior_tail": tails[name](float(summary["median"])),
                }
            )
            bins = draws.ravel().argsort().argsort().reshape(draws.shape) * RANK_BINS // draws.size
            for chain, chain_bins in enumerate(bins, 1):
                shares = np.bincount(chain_bins, minlength=RANK_BINS) / len(chain_bins)
                ranks += [(name, level, chain, *one) for one in enumerate(shares, 1)]
    return {
        "diagnostics": pd.DataFrame([json.loads(posterior.attrs["diagnostics"])]),
        "parameters": pd.DataFrame(estimates),
        "ranks": pd.DataFrame(ranks, columns=["parameter", "level", "chain", "bin", "share"]),
    }
