"""The columns of the model, beside those of its conditions: vignettes and covariates."""

from itertools import product
from math import prod

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from causalcog.stats.regression import indicators

# A vignette that fewer people saw gets no term, which would fit their answers and hide their noise.
LEAST_PEOPLE, MAX_VIGNETTES = 3, 1000


def vignette_terms(
    vignette: np.ndarray, condition: np.ndarray, person: np.ndarray
) -> sparse.csr_array:
    """Return (rows, vignettes) columns whose effects sum to zero among conditions that share them.

    So each condition's own term is its mean over those vignettes, with equal weights.
    """
    shown = indicators(vignette)
    people = (indicators(person).T @ shown > 0).sum(axis=0)
    common = np.argsort(-people, kind="stable")[
        : min(MAX_VIGNETTES, (people >= LEAST_PEOPLE).sum())
    ]
    shown = shown[:, np.sort(common)]
    if not len(common):
        return shown
    seen_in = indicators(condition).T @ shown
    group = connected_components(seen_in.T @ seen_in, directed=False)[1]
    first = np.unique(group, return_index=True)[1][group]
    return shown @ (sparse.eye_array(len(common)) - indicators(first, count=len(common)).T)


def products(values: pd.DataFrame, powers: dict[str, int]) -> np.ndarray:
    """Return (rows, products) of covariates up to their powers. The highest product comes last."""
    exponents = list(product(*(range(power + 1) for power in powers.values())))[1:]
    columns = [prod(values[name] ** n for name, n in zip(powers, own)) for own in exponents]
    return np.array(columns).reshape(len(columns), len(values)).T
