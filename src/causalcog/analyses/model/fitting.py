"""One response fitted by the one model, and tests of contrasts among its conditions."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from math import prod

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import logit, stdtrit

from causalcog.analyses.model.queries import Slopes
from causalcog.analyses.model.terms import products, vignette_terms
from causalcog.data.factors import varies_within
from causalcog.stats.conditions import Conditions
from causalcog.stats.factorial import Levels, ordered_conditions
from causalcog.stats.regression import Regression, indicators
from causalcog.stats.wald import Test, trace_test, wald_test


class Model:
    """A term for each condition, vignette and slope, in which a person counts once in a condition.

    `rows` has the columns of each answer in `y`, which is (answers, options). People are compared
    with themselves across the factors that are `within`. `step` is the least that answers differ.
    """

    def __init__(
        self,
        rows: pd.DataFrame,
        y: np.ndarray,
        factors: Levels,
        within: Collection[str],
        slopes: Slopes,
        step: float,
    ) -> None:
        self.powers, self.step = dict(slopes.powers), step
        self.conditions = ordered_conditions(rows, factors)
        person = pd.factorize(rows["participant"])[0]
        # It is (people, conditions), and stored by person so that a lookup searches a short row.
        self.answers = (indicators(person).T @ indicators(self.conditions.of_trial)).tocsr()
        self.plain_means = self.conditions.means(y)
        self.by_trial = [name for name in slopes.names if varies_within(rows, name)]
        own_averages = rows[slopes.names].groupby(person).mean()
        self.centre, self.spread = own_averages.mean(), rows[slopes.names].std().replace(0, 1)

        # Answers that the model cannot tell apart become one row, which keeps it small.
        has_vignettes = "vignette" in rows and "vignette" not in factors
        alike = ["participant", *factors, *["vignette"] * has_vignettes, *self.by_trial]
        row = rows.groupby(alike, sort=False).ngroup().to_numpy()
        first, count = np.unique(row, return_index=True, return_counts=True)[1:]
        between = [name for name in factors if name not in within]
        between += ["vignette"] * (has_vignettes and not varies_within(rows, "vignette"))
        rows, person, condition = rows.iloc[first], person[first], self.conditions.of_trial[first]
        unit = rows.groupby(["participant", *between], sort=False).ngroup().to_numpy()
        weight = count / self.answers[person, condition]
        y = indicators(row, 1 / count[row]).T @ y

        of_person = (own_averages.iloc[person].set_axis(rows.index) - self.centre) / self.spread
        values = of_person.assign(
            **((rows[self.by_trial] - self.centre) / self.spread)[self.by_trial]
        )
        self.slope_group = Conditions.of(self.conditions.table, list(slopes.by)).of_trial
        columns = [
            indicators(condition),
            *(
                indicators(self.slope_group[condition], one)
                for one in products(values, self.powers).T
            ),
            # A person's own average takes up how a trial's covariate differs between people.
            sparse.csr_array(
                np.hstack([values[list(slopes.adjust_for)], of_person[self.by_trial]])
            ),
        ]
        if has_vignettes:
            columns.append(vignette_terms(pd.factorize(rows["vignette"])[0], condition, person))
        self.fit = Regression(sparse.hstack(columns, "csr"), y, weight, unit, person)

        points = pd.DataFrame({"value": y[:, 0] * weight, "weight": weight, "condition": condition})
        points["x"] = (
            (values * self.spread + self.centre).iloc[:, 0].to_numpy() if self.powers else 0
        )
        totals = points.groupby([person, "condition", "x"], sort=False).sum()
        self.points = (
            (totals["value"] / totals["weight"]).rename("value").reset_index(["condition", "x"])
        )
        self.unanimous = (
            pd.DataFrame(y).groupby(condition).std().fillna(0).max(axis=1).to_numpy() < 1e-9
        )

    def means_at(self, averages: np.ndarray, value: float | None = None) -> np.ndarray:
        """Return contrasts for averages of conditions, at a `value` of the first covariate."""
        at = pd.DataFrame(0.0, [0], list(self.powers))
        if value is not None:
            at.iloc[0, 0] = (value - self.centre.iloc[0]) / self.spread.iloc[0]
        return self._on_terms(averages, 1, products(at, self.powers)[0])

    def contrasts(self, weights: np.ndarray) -> np.ndarray:
        """Turn weights over the conditions into contrasts of their means, or of their slopes."""
        highest = np.zeros(prod(power + 1 for power in self.powers.values()) - 1)
        highest[-1:] = 1 / prod(self.spread[name] ** n for name, n in self.powers.items())
        return self._on_terms(weights, not self.powers, highest)

    def _on_terms(
        self, weights: np.ndarray, on_means: float, on_products: np.ndarray
    ) -> np.ndarray:
        by_group = weights @ indicators(self.slope_group)
        known = np.hstack([weights * on_means, np.kron(on_products, by_group)])
        return np.pad(known, [(0, 0), (0, len(self.fit.coefficients) - known.shape[1])])

    def _covariance(self, contrasts: np.ndarray) -> np.ndarray:
        """Where all agree, the variance is not nil. It is as if one in n + 2 were a step away."""
        covariance, count = self.fit.covariance(contrasts), len(self.conditions)
        rare = 1 / (self.fit.people[:count] + 2)
        floor = (
            (self.step * rare) ** 2 * (1 - rare) * (self.unanimous | (np.trace(covariance) < 1e-20))
        )
        added = contrasts[:, :count] * floor @ contrasts[:, :count].T
        return covariance + np.kron(np.eye(len(covariance) // len(contrasts)), added)

    def test(
        self,
        contrasts: np.ndarray,
        estimates: np.ndarray | None = None,
        by_vignette: Model | None = None,
    ) -> Test:
        """Test that contrasts are zero for every option. It is NaN where the data cannot say.

        `by_vignette` is the model with vignettes in the place of people, to allow for both.
        """
        if not self.fit.is_estimable(contrasts):
            return Test(len(contrasts), np.nan, np.nan)
        if estimates is None:
            estimates = (contrasts @ self.fit.coefficients).T.ravel()
        parts = [(self._covariance(contrasts), self.fit.df(contrasts))]
        stacked = np.kron(np.eye(self.fit.coefficients.shape[1]), contrasts)
        if by_vignette:
            own = by_vignette.contrasts(contrasts[:, : len(self.conditions)])
            test = trace_test(
                stacked,
                estimates,
                [*parts, (by_vignette._covariance(own), by_vignette.fit.df(own))],
            )
            # Two can agree by luck, and Satterthwaite's rule then forgets that they are two.
            pair = by_vignette.fit.people.max() == 2 and np.isfinite(test.df_error)
            return replace(test, df_error=test.df) if pair else test
        people = np.median(self.fit.people[np.abs(contrasts).sum(axis=0) > 1e-12])
        test = wald_test(stacked, estimates, *parts[0], people)  # options sum to 1, so go by traces
        if not test.by_traces:
            return test
        return replace(test, df_error=self.fit.trace_df(contrasts))

    def intervals(self, contrast: np.ndarray) -> list[dict[str, float]]:
        """Return one contrast's estimate for each option, with its 95% interval."""
        reach = stdtrit(self.fit.df(contrast), 0.975) * np.sqrt(
            self._covariance(contrast).diagonal()
        )
        means = (contrast @ self.fit.coefficients)[0]
        return [
            {"mean": mean, "low95": mean - own, "high95": mean + own}
            for mean, own in zip(means, reach)
        ]

    def test_in_logits(self, weights: np.ndarray) -> Test:
        """Test weights over the logits of the conditions' means, by the delta method."""
        count = len(self.conditions)
        edge = 0.5 / (self.fit.people[:count] + 1)
        means = self.fit.coefficients[:count, 0].clip(edge, 1 - edge)
        return self.test(self.contrasts(weights / (means * (1 - means))), weights @ logit(means))

    def standardised(self, estimate: float, used: np.ndarray) -> float:
        """Return an estimate in SDs of people's means in the `used` conditions, and per SD."""
        points = self.points[used[self.points["condition"]]]
        sd = np.sqrt(points.groupby("condition")["value"].var().mean())
        per_sd = prod(self.spread[name] ** n for name, n in self.powers.items())
        return estimate * per_sd / sd if sd > 1e-9 else np.nan


def spread_of(y: np.ndarray, rows: pd.DataFrame, factors: Mapping) -> np.ndarray:
    """Return how far each answer lies from the median of its condition."""
    condition = Conditions.of(rows, list(factors)).of_trial
    return np.abs(y - pd.DataFrame(y).groupby(condition).transform("median").to_numpy())
