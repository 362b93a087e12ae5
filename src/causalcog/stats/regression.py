"""A regression that compares people with themselves wherever the design allows it.

It is fitted in two strata. The first holds each row's distance from its own unit's average, and so
is the regression with a term for every unit. The second holds those averages, each counted once,
and settles only what the first cannot. A unit is a person, or a person in one group. Errors are
CR2, clustered by person, with the degrees of freedom of Pustejovsky and Tipton (2018).
"""

import numpy as np
from scipy import linalg, sparse

# Past these sizes, leverage and degrees of freedom come from counts of people. They are then so
# slight, and so large, that the exact values would change little.
MAX_CELLS, MAX_OPERATIONS = 5e6, 3e7
BETWEEN = 1e3  # the degrees of freedom assume that people differ far more than their own answers do
LEAST_CHECKED = 0.75  # the share of a contrast's variance that residuals must be able to show


def indicators(
    codes: np.ndarray, values: np.ndarray | float = 1, count: int = 0
) -> sparse.csr_array:
    """Return a (rows, count) matrix that has each row's value in the column of its code."""
    shape = len(codes), max(count, codes.max() + 1)
    data = np.broadcast_to(np.asarray(values, float), len(codes))
    return sparse.csr_array((data, (np.arange(len(codes)), codes)), shape)


def _whiten(gram: np.ndarray, basis: np.ndarray, scale: float) -> tuple[np.ndarray, np.ndarray]:
    """Split `basis` into the directions that `gram` sees, at unit length, and the rest."""
    lengths, directions = np.linalg.eigh(basis.T @ gram @ basis)
    seen = lengths > 1e-10 * scale
    return basis @ directions[:, seen] / np.sqrt(lengths[seen]), basis @ directions[:, ~seen]


class Regression:
    """Least squares of `y`, (rows, outcomes), on the sparse `x`, (rows, terms), with `weight`.

    `unit` and `person` number each row's own from 0. A contrast is a (contrasts, terms) array.
    """

    def __init__(
        self,
        x: sparse.csr_array,
        y: np.ndarray,
        weight: np.ndarray,
        unit: np.ndarray,
        person: np.ndarray,
    ) -> None:
        totals, root = np.bincount(unit, weight), np.sqrt(weight)[:, None]
        average = indicators(unit, weight / totals[unit]).T.tocsr()
        averages, weighted = average @ x, (x * root).tocsr()

        def from_average(values: np.ndarray) -> np.ndarray:
            return root * (values - (average @ values)[unit])

        whole, between_gram = (weighted.T @ weighted).toarray(), (averages.T @ averages).toarray()
        within_gram = whole - (averages.T @ (averages * totals[:, None])).toarray()
        within, left = _whiten(within_gram, np.eye(len(whole)), whole.max())
        between, self._unseen = _whiten(between_gram, left, whole.max())
        first = within @ (within.T @ (weighted.T @ from_average(y)))
        rest = between @ (between.T @ (averages.T @ (average @ (y - x @ first))))
        self.coefficients = first + rest

        # In coordinates where the stacked strata are orthonormal, `_to_terms` gives the terms.
        self._to_terms = np.hstack(
            [within - between @ (between.T @ between_gram @ within), between]
        )
        self._whitening = linalg.block_diag(within, between)
        self._noise = np.repeat([1, BETWEEN], [within.shape[1], between.shape[1]])
        left_over = y - x @ self.coefficients
        residuals = np.vstack([from_average(left_over), average @ left_over])
        self._person = np.concatenate([person, person[np.unique(unit, return_index=True)[1]]])
        self.people = (indicators(person).T @ abs(x) > 0).sum(axis=0)  # behind each term

        self._rows = self._loadings = np.empty((0, 0))
        if len(residuals) * len(self._noise) <= MAX_CELLS:
            self._rows = linalg.block_diag(from_average(x @ within), averages @ between)
            adjusted = self._without_leverage(np.hstack([residuals, self._rows]))
            residuals, self._loadings = np.split(adjusted, [y.shape[1]], axis=1)
        else:  # by the first term of each row, which is its condition
            lift = (1 - 1 / self.people.clip(2))[x.sorted_indices().indices[x.indptr[:-1]]] ** -0.5
            residuals *= np.concatenate([lift, average @ lift])[:, None]
        stacked = sparse.block_diag([weighted, averages], "csr")
        self._scores = [indicators(self._person, own).T @ stacked for own in residuals.T]

    def _without_leverage(self, values: np.ndarray) -> np.ndarray:
        """Multiply each person's rows by (I - H)^(-1/2), with H their block of the hat matrix."""
        order, sizes = np.argsort(self._person, kind="stable"), np.bincount(self._person)
        for size in np.unique(sizes):  # people with as many rows are done together
            own = order[sizes[self._person[order]] == size].reshape(-1, size)
            u, singular, _ = np.linalg.svd(self._rows[own], full_matrices=False)
            spare = 1 - singular**2
            lift = np.where(spare > 1e-9, spare.clip(1e-9) ** -0.5, 0)
            values[own] += u @ ((lift - 1)[..., None] * (u.mT @ values[own]))
        return values

    def is_estimable(self, contrasts: np.ndarray) -> bool:
        """Say whether the data determine these contrasts."""
        return bool(
            np.abs(contrasts @ self._unseen).max(initial=0) < 1e-6 * np.abs(contrasts).max()
        )

    def covariance(self, contrasts: np.ndarray) -> np.ndarray:
        """Return the covariance of the contrasts' estimates, for one outcome after another."""
        weights = self._whitening @ (contrasts @ self._to_terms).T
        influence = np.hstack([scores @ weights for scores in self._scores])
        return influence.T @ influence

    def trace_df(self, contrasts: np.ndarray) -> float:
        """Return Brunner, Dette and Munk's error df, which is kept below the number of people."""
        used = np.abs(contrasts).sum(axis=0) > 1e-12
        if (people := self.people[used]).min() < 2:
            return np.nan
        variances = (np.linalg.qr(contrasts[:, used].T)[0] ** 2).sum(axis=1) / people
        return min(variances.sum() ** 2 / (variances**2 / (people - 1)).sum(), self._person.max())

    def df(self, contrasts: np.ndarray) -> float:
        """Return the df of the Wishart that is most like the contrasts' estimated covariance.

        For one contrast that is Satterthwaite's. It is NaN where a contrast rests on answers that
        the model fits perfectly, such as those of the only person in a condition.
        """
        q, by_person = len(contrasts), indicators(self._person).T
        operations = by_person.shape[0] * (len(self._noise) * q) ** 2 + self._rows.size * q
        if not self._rows.size or operations > MAX_OPERATIONS:
            return min(self.trace_df(contrasts) * (q + 1) / (2 * q), self._person.max())
        loadings = self._loadings @ np.linalg.qr((contrasts @ self._to_terms * self._noise).T)[0]

        def products(a: np.ndarray) -> np.ndarray:
            summed = by_person @ (a[:, :, None] * loadings[:, None]).reshape(len(a), -1)
            return summed.reshape(len(summed), -1, q)

        def spread(blocks: np.ndarray) -> float:
            return (blocks**2).sum() + (np.trace(blocks, axis1=1, axis2=2) ** 2).sum()

        fitted = products(self._rows)  # (people, coordinates, contrasts)
        own = products(loadings) - fitted.mT @ fitted
        pairs = np.tensordot(fitted, fitted, (0, 0))
        total = (
            (pairs * (pairs + pairs.swapaxes(1, 3))).sum()
            - spread(fitted.mT @ fitted)
            + spread(own)
        )
        checked = np.linalg.eigvalsh(own.sum(axis=0))
        if checked.min() < LEAST_CHECKED:
            return np.nan
        return min(checked.mean() ** 2 * q * (q + 1) / total, self._person.max())
