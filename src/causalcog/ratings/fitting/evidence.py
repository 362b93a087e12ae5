"""Tests whether answers follow each theory at all, at parameters that were not fitted to them."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import stdtr

from causalcog.ratings.fitting.answers import Answers
from causalcog.ratings.fitting.links import Choice
from causalcog.stats.clustered import ALPHA, holm
from causalcog.study.columns import SIGN


def slope_tests(answers: Answers, predictions: np.ndarray, chosen: np.ndarray) -> np.ndarray:
    """Return the one-sided p that answers rise with each of some (points, rows) predictions.

    It is the score test, clustered by person, among the people whom the mask `chosen` picks. It is
    NaN for predictions that never vary.
    """
    own, link = chosen[answers.person], answers.link
    if isinstance(link, Choice):  # an option that is no cause has an intercept to itself
        own &= ~link.no_cause.any(axis=1)[answers.row]
    person, row = pd.factorize(answers.person[own])[0], answers.row[own]
    intercept = (link.condition if isinstance(link, Choice) else link.group)[row]

    def centred(values: np.ndarray) -> np.ndarray:
        return values - (np.bincount(intercept, values) / np.bincount(intercept).clip(1))[intercept]

    by_person = sparse.csr_array((centred(answers.value[own]), (person, np.arange(len(row)))))
    x = np.column_stack([centred(one[row]) for one in predictions])
    scores = by_person @ x
    error = scores.std(axis=0, ddof=1).clip(1e-12) / np.sqrt(len(scores))
    p = stdtr(len(scores) - 1, -scores.mean(axis=0) / error)
    return np.where(np.ptp(x, axis=0) > 1e-9, p, np.nan)


def have_evidence(
    answers: dict[str, Answers], grids: Sequence[dict[str, np.ndarray]], chosen: np.ndarray
) -> np.ndarray:
    """Say, for each theory, whether any of its slopes is clear after Holm's correction over all.

    A theory's grid holds its (points, rows) predictions of each response in `answers`.
    """
    p = [
        np.concatenate(
            [
                slope_tests(one, SIGN.get(name, 1) * grid[name], chosen)
                for name, one in answers.items()
            ]
        )
        for grid in grids
    ]
    # Predictions that differ only in scale are one test.
    logs = [np.log(own.clip(1e-300)).round(6) for own in p]
    distinct = np.unique(np.concatenate([[], *logs]))
    clear = distinct[holm(np.exp(distinct)) < ALPHA]
    return np.array([np.isin(own, clear).any() for own in logs], dtype=bool)
