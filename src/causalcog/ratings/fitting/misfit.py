"""Tests whether a theory accounts for the raw condition means. The best of those tried may not."""

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.linalg import null_space

from causalcog.ratings.fitting.answers import Answers
from causalcog.ratings.fitting.links import Choice
from causalcog.stats.clustered import Means

MAX_GROUPS, FEW_PEOPLE = 250, 5
ENOUGH_TO_BEND = 6  # different predictions


class RawMeans:
    """The observed means of one response. In a large or sparse design, neighbouring conditions are
    pooled."""

    def __init__(self, answers: Answers, rows: pd.DataFrame) -> None:
        used = np.ones(len(rows), dtype=bool)
        if isinstance(answers.link, Choice):  # a condition's last share follows from its others
            used = np.diff(answers.link.condition, append=-1) == 0
        self.answers, self.kept = answers, used[answers.row]
        for bins in (None, 10, 7, 5, 4, 3, 2):
            self._pool(rows, bins)
            well_filled = np.quantile(self.means.clusters, 0.1) >= FEW_PEOPLE
            if len(self.means.n) <= MAX_GROUPS and well_filled:
                break
        self.usable = self.means.clusters > 1

    def _pool(self, rows: pd.DataFrame, bins: int | None) -> None:
        """Cut each probability of many levels into `bins`, if any, and take the groups' means."""
        many = [
            name
            for name in rows.select_dtypes(float)
            if bins and rows[name].nunique() > max(bins, 4)
        ]
        coarse = rows.assign(
            **{n: (rows[n].rank(method="dense") - 1) * bins // rows[n].nunique() for n in many}
        )
        row = self.answers.row[self.kept]
        pooled = coarse.groupby(list(coarse), dropna=False).ngroup().to_numpy()
        groups, self.group = np.unique(pooled[row], return_inverse=True)
        self.means = Means(
            self.answers.value[self.kept],
            self.group,
            self.answers.person[self.kept],
            len(groups),
            self.answers.step,
        )
        self.pooling = sparse.csr_array(
            (1 / self.means.n[self.group], (self.group, row)), (len(groups), len(rows))
        )

    def p_misfit(self, predicted: np.ndarray, slopes: np.ndarray) -> float:
        """Return the p value of the means' departure from a line in the predicted means.

        `slopes` is (rows, parameters), and allows for the parameters that were fitted, unless that
        leaves nothing to test. The result is NaN if the line alone leaves nothing.
        """
        line = np.column_stack([np.ones(len(predicted)), predicted, predicted**2])
        # A curve on top of several fitted parameters can mimic too much.
        if slopes.shape[1] > 1 or not self._may_bend(np.hstack([line, slopes])):
            line = line[:, :2]
        across = self._across(np.hstack([line, slopes]))
        # Bounded parameters cannot reach every pattern, so there may be misfit all the same.
        across = across if len(across) else self._across(line)
        if not len(across):
            return np.nan
        contrasts = np.zeros((len(across), len(self.usable)))
        contrasts[:, self.usable] = across
        return self.means.test(contrasts).p

    def _may_bend(self, terms: np.ndarray) -> bool:
        """Say whether to allow for a curve, as a ceiling gives. One that turns hides misfit.

        `terms` is (rows, terms): a constant, the predictions, their square and any others.
        """
        pooled = (self.pooling @ terms)[self.usable]
        if len(np.unique(pooled[:, 1].round(4))) < ENOUGH_TO_BEND:
            return False
        _, slope, bend, *_ = np.linalg.lstsq(pooled, self.means.mean[self.usable], rcond=1e-5)[0]
        return bool((slope + 2 * bend * pooled[:, 1] > 0).all())

    def _across(self, columns: np.ndarray) -> np.ndarray:
        """Return the contrasts of the usable means that these (rows, terms) cannot account for."""
        free = (self.pooling @ columns)[self.usable]
        sizes = np.linalg.norm(free, axis=0)
        directions = free[:, sizes > 1e-7] / sizes[sizes > 1e-7]
        return null_space(directions.T, rcond=1e-5).T if len(free) else free

    def explained(self, predicted: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """Return the share of the variation between conditions, less its noise, that a line in each
        fit's means explains.

        `predicted` is (fits, rows), and `weights` is (fits, people). The first fit is to the data,
        and the others are to resamples.
        """
        at = self.answers.person[self.kept], self.group
        shape = self.answers.shape[0], len(self.usable)
        sums, counts = (
            weights @ sparse.csr_array((one, at), shape)
            for one in (self.answers.value[self.kept], np.ones(len(self.group)))
        )
        observed = np.where(counts > 0, sums / counts.clip(1), self.means.mean)[:, self.usable]
        covariance = self.means.covariance[np.ix_(self.usable, self.usable)]
        y, x = (
            one - one.mean(axis=1, keepdims=True)
            for one in (observed, (self.pooling @ predicted.T).T[:, self.usable])
        )
        x /= np.linalg.norm(x, axis=1, keepdims=True).clip(1e-12)
        noises = np.r_[1, np.full(len(y) - 1, 2)]  # a resample has the data's noise, and its own
        real = (y**2).sum(axis=1) - noises * (np.trace(covariance) - covariance.mean(axis=0).sum())
        fitted = (x * y).sum(axis=1).clip(0) ** 2 - noises * ((x @ covariance) * x).sum(axis=1)
        return np.where(real > 0, fitted / real.clip(1e-12), np.nan).clip(0, 1)
