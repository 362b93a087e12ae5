"""Tests whether answers follow each theory at all, at parameters that were not fitted to them."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import stdtr

from causalcog.ratings.fitting.answers import Answers
from causalcog.ratings.fitting.links import Choice
from causalcog.stats.clustered import holm
from causalcog.stats.intervals import ALPHA
from causalcog.study.columns import SIGN


def slope_tests(answers: Answers, predictions: np.ndarray, chosen: np.ndarray) -> np.ndarray:
    """Return the one-sided p that answers rise with each of some (points, rows) predictions.

    It is the score test, clustered by person, among the people whom the mask `chosen` picks. It is
    NaN for predictions that never vary. Options that are no cause bring a second test of each.
    """
    own, link = chosen[answers.person], answers.link
    if not isinstance(link, Choice):
        return _score_tests(answers, predictions, own, link.group)
    is_cause = ~link.no_cause.any(axis=1)
    among_causes = _score_tests(answers, predictions, own & is_cause[answers.row], link.condition)
    if is_cause.all():
        return among_causes
    # The stronger a condition's causes, the less should anything else be chosen.
    causes = np.bincount(link.condition, is_cause)[link.condition]
    strength = [np.bincount(link.condition, one * is_cause)[link.condition] for one in predictions]
    alike = pd.factorize(causes * len(is_cause) + link.no_cause.argmax(axis=1))[0]
    others = _score_tests(answers, -np.array(strength), own & ~is_cause[answers.row], alike)
    return np.concatenate([among_causes, others])


def _score_tests(
    answers: Answers, predictions: np.ndarray, used: np.ndarray, group: np.ndarray
) -> np.ndarray:
    """Return those p values for the `used` answers, with an intercept for each row's `group`."""
    person, row = pd.factorize(answers.person[used])[0], answers.row[used]
    intercept = group[row]

    def centred(values: np.ndarray) -> np.ndarray:
        return values - (np.bincount(intercept, values) / np.bincount(intercept).clip(1))[intercept]

    by_person = sparse.csr_array((centred(answers.value[used]), (person, np.arange(len(row)))))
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
