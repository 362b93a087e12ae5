"""A theory's predictions as a function of its stability and subjective probabilities.

The theory stays a black box. Rows are independent, so one more call of the engine for each kind of
parameter gives the whole Jacobian by differences.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from causalcog.causal.predict import Engine
from causalcog.causal.scenario import Scenario
from causalcog.causal.theories import Theory
from causalcog.stats.optimise import unfolded, within
from causalcog.study.priors import TheoryFit

MAX_STABILITY = 0.99
STEP = 1e-6
# O'Neill et al.'s (2024) priors, as mean and SD: of the lowest level's logit, and of each log
# step up.
LOWEST, STEP_UP = (-1.5, 1.5), (-1.25, 0.75)
PAPERS_STEPS = 9  # fewer levels take longer steps, over the same span


@dataclass(frozen=True)
class Levels:
    """The probabilities that are fitted. They come in ladders, within which the levels increase."""

    table: pd.DataFrame  # `ladder` and `level`, in order
    cells: list[np.ndarray]  # for each scenario, by (row, variable): its level's number, or -1

    @classmethod
    def of(cls, judged: Sequence[Scenario], words: Sequence[str], settings: TheoryFit) -> "Levels":
        """Find the levels in the scenarios. Words share one ladder, and numbers, if they are
        fitted, have one for each column."""

        def key(scenario: Scenario, source: str | None, value: float | str) -> tuple | None:
            where = f"{scenario.name}, " * settings.by_structure
            if isinstance(value, str):
                return f"{where}word", words.index(value), value
            if source and settings.subjective_probabilities:
                return f"{where}{source}", value, f"{value:g}"
            return None

        keyed = [
            [
                [key(one, *pair) for pair in zip(one.sources, row)]
                for row in one.chances.to_numpy(object)
            ]
            for one in judged
        ]
        order = sorted({level for rows in keyed for row in rows for level in row if level})
        number: dict[tuple | None, int] = {level: n for n, level in enumerate(order)}
        cells = [np.array([[number.get(one, -1) for one in row] for row in rows]) for rows in keyed]
        return cls(pd.DataFrame(order, columns=["ladder", "stated", "level"]), cells)


class Predictor:
    """Gives a theory's predictions, under each of `measures`, at any values of its parameters.

    The parameters `x` are (fits, size), on an unbounded scale: the stability if it is fitted, and
    then one for each level. A `stability` of None is fitted where structures give none or, with
    `over_structures`, in all of them.
    """

    def __init__(
        self,
        judged: Sequence[Scenario],
        levels: Levels,
        theory: Theory,
        measures: Sequence[str],
        stability: float | None,
        over_structures: bool = False,
    ) -> None:
        self.judged, self.levels, self.theory, self.measures = judged, levels, theory, measures
        self.engines, self.stability = list(map(Engine, judged)), stability or 0
        self.stated = [
            one.chances.map(lambda p: 0.5 if isinstance(p, str) else p).to_numpy(float)
            for one in judged
        ]
        self.own_stability = [
            one.stability * (np.nan if over_structures and stability is None else 1)
            for one in judged
        ]
        self.fits_stability = stability is None and any(
            np.isnan(one).any() for one in self.own_stability
        )

        ladder = pd.factorize(levels.table["ladder"])[0]
        self.is_lowest = np.diff(ladder, prepend=-1) != 0
        self.climb = np.tril(ladder[:, None] == ladder) * 1.0  # sums the steps up to each level
        longer = np.log(PAPERS_STEPS / (np.bincount(ladder)[ladder] - 1).clip(1))
        self.prior_mean = np.where(self.is_lowest, LOWEST[0], STEP_UP[0] + longer)
        self.prior_sd = np.where(self.is_lowest, LOWEST[1], STEP_UP[1])
        self.size = self.fits_stability + len(ladder)

    def starts(self) -> np.ndarray:
        """Return several starting points, as (starts, size), since there can be several modes."""
        stabilities = unfolded(np.array([[0.15], [0.6], [0.9]]), 0, MAX_STABILITY)
        # From the prior's centre, then from high and low on the scale.
        levels = self.prior_mean + self.is_lowest * np.array([[0], [1.5], [-1.5]])
        return np.hstack([stabilities[:, : self.fits_stability], levels])[: 3 if self.size else 1]

    def log_prior(self, x: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return each fit's log prior, and its slopes in `x`. Only the levels have a prior."""
        scores = (x[:, self.fits_stability :] - self.prior_mean) / self.prior_sd
        slopes = np.zeros_like(x)
        slopes[:, self.fits_stability :] = -scores / self.prior_sd
        return -(scores**2).sum(axis=1) / 2, slopes

    def values(self, x: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return each fit's stability, and its probabilities as (fits, levels)."""
        stability = (
            within(x[:, 0], 0, MAX_STABILITY)
            if self.fits_stability
            else np.full(len(x), self.stability)
        )
        steps = x[:, self.fits_stability :]
        return stability, expit(np.where(self.is_lowest, steps, np.exp(steps)) @ self.climb.T)

    def __call__(self, x: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return the predictions as (fits, measures, rows), and their slopes along a further axis:
        in the stability's parameter, and then in each level's logit."""
        stability, fitted = self.values(x)
        rows = sum(len(one.rows) for one in self.judged)
        values = np.empty((len(x), len(self.measures), rows))
        slopes = np.zeros((*values.shape, self.size))
        for scenario, engine, stated, cells, given in zip(
            self.judged, self.engines, self.stated, self.levels.cells, self.own_stability
        ):
            free = np.flatnonzero((cells >= 0).any(axis=0))
            # The point itself, a step in each fitted probability's logit, and one in the stability.
            chances = np.full(
                (1 + len(free) + self.fits_stability, len(x), *stated.shape),
                np.where(cells >= 0, fitted[:, cells], stated) if len(free) else stated,
            )
            for number, variable in enumerate(free, 1):
                chances[number, ..., variable] = expit(logit(chances[0, ..., variable]) + STEP)
            stable = np.full_like(
                chances, np.where(np.isnan(given), stability[:, None, None], given)
            )
            stable[1 + len(free) :] += STEP * np.isnan(given)
            found = engine(
                self.theory,
                chances.reshape(-1, stated.shape[1]),
                stable.reshape(-1, stated.shape[1]),
                self.measures,
            )
            here, *moved = found.reshape(len(found), *chances.shape[:3]).transpose(1, 2, 0, 3)
            values[:, :, scenario.rows] = here
            with np.errstate(invalid="ignore"):
                changes = [(one - here) / STEP for one in moved]
            for variable, change in zip(free, changes):
                used = cells[:, variable] >= 0
                parameter = self.fits_stability + cells[used, variable]
                slopes[:, :, scenario.rows[used], parameter] += change[..., used]
            if self.fits_stability:
                slopes[:, :, scenario.rows, 0] = changes[-1] * (
                    MAX_STABILITY * np.sin(2 * x[:, :1, None])
                )
        return values, slopes

    def by_parameter(self, x: np.ndarray, slopes: np.ndarray) -> np.ndarray:
        """Turn (fits, size) slopes in the levels' logits into slopes in `x`."""
        steps = x[:, self.fits_stability :]
        by_step = (
            slopes[:, self.fits_stability :]
            @ self.climb
            * np.where(self.is_lowest, 1, np.exp(steps))
        )
        return np.hstack([slopes[:, : self.fits_stability], by_step])
