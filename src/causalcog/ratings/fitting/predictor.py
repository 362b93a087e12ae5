"""A theory's predictions as a function of its parameters and the subjective probabilities.

The theory stays a black box. Rows are independent, so one more call of the engine for each kind of
parameter gives the whole Jacobian by differences.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from causalcog.causal.declaration import declared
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
MAX_STARTS = 9
STRIDES = np.sqrt([2, 3, 5, 7, 11, 13, 17, 19])  # their multiples fill a cube evenly


@dataclass(frozen=True)
class Levels:
    """The probabilities that are fitted. They come in ladders, within which the levels increase."""

    table: pd.DataFrame  # `ladder` and `level`, in order
    cells: list[np.ndarray]  # for each scenario, by (row, variable): its level's number, or -1

    @classmethod
    def of(cls, judged: Sequence[Scenario], words: Sequence[str], settings: TheoryFit) -> Levels:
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

    The parameters `x` are (fits, size), on an unbounded scale. First come those with `bounds`: the
    stability if it is fitted, and the theory's own. Then there is one for each level.

    A `stability` of None is fitted where structures give none or, with `over_structures`, in all
    of them. `fixed` is (measures, rows), and stands for the rows that no engine predicts.
    """

    def __init__(
        self,
        fixed: np.ndarray,
        engines: Sequence[Engine],
        levels: Levels,
        theory: Theory,
        measures: Sequence[str],
        stability: float | None,
        over_structures: bool = False,
    ) -> None:
        self.fixed, self.engines, self.levels = fixed, engines, levels
        self.theory, self.measures, self.stability = theory, measures, stability or 0
        judged = [engine.scenario for engine in engines]
        self.stated = [
            one.chances.map(lambda p: 0.5 if isinstance(p, str) else p).to_numpy(float)
            for one in judged
        ]
        overruled = over_structures and stability is None
        self.own_stability = [one.stability * (np.nan if overruled else 1) for one in judged]
        unstated = any(np.isnan(one).any() for one in self.own_stability)
        self.fits_stability = stability is None and unstated
        self.bounds = {"stability": (0.0, MAX_STABILITY)} if self.fits_stability else {}
        self.bounds |= declared(theory).bounds
        self.low, self.high = np.array(list(self.bounds.values())).reshape(-1, 2).T

        ladder = pd.factorize(levels.table["ladder"])[0]
        self.is_lowest = np.diff(ladder, prepend=-1) != 0
        self.climb = np.tril(ladder[:, None] == ladder) * 1.0  # sums the steps up to each level
        longer = np.log(PAPERS_STEPS / (np.bincount(ladder)[ladder] - 1).clip(1))
        self.prior_mean = np.where(self.is_lowest, LOWEST[0], STEP_UP[0] + longer)
        self.prior_sd = np.where(self.is_lowest, LOWEST[1], STEP_UP[1])
        self.size = len(self.bounds) + len(ladder)

    @classmethod
    def supplied(cls, column: pd.Series, responses: int) -> Predictor:
        """Return predictions that were made elsewhere, scaled from 0 to 1, for the first response.

        They say nothing of any other.
        """
        fixed = np.zeros((responses, len(column)))
        fixed[0] = (column - column.min()) / (np.ptp(column) or 1)
        return cls(fixed, [], Levels.of([], [], TheoryFit()), np.asarray, [], 0)

    def starts(self) -> np.ndarray:
        """Return several starting points, as (starts, size), since there can be several modes."""
        own = len(self.bounds) - self.fits_stability
        turn = np.arange(min(3 + 2 * own, MAX_STARTS) if self.size else 1)[:, None]
        stabilities = unfolded(np.array([0.15, 0.6, 0.9]), 0, MAX_STABILITY)[turn % 3]
        others = unfolded(0.05 + 0.9 * ((0.5 + turn * STRIDES[:own]) % 1))
        # From the prior's centre, then from high and low on the scale.
        levels = self.prior_mean + self.is_lowest * np.array([0, 1.5, -1.5])[turn % 3]
        return np.hstack([stabilities[:, : self.fits_stability], others, levels])

    def log_prior(self, x: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return each fit's log prior, and its slopes in `x`. Only the levels have a prior."""
        bounded, steps = np.hsplit(x, [len(self.bounds)])
        scores = (steps - self.prior_mean) / self.prior_sd
        return -(scores**2).sum(axis=1) / 2, np.hstack([0 * bounded, -scores / self.prior_sd])

    def values(self, x: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return the bounded parameters as (fits, bounds), and the probabilities as (fits,
        levels)."""
        bounded, steps = np.hsplit(x, [len(self.bounds)])
        logits = np.where(self.is_lowest, steps, np.exp(steps)) @ self.climb.T
        return within(bounded, self.low, self.high), expit(logits)

    def __call__(self, x: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return the predictions as (fits, measures, rows), and their slopes along a further axis:
        over each bounded parameter's range, and then in each level's logit."""
        (bounded, fitted), count = self.values(x), len(self.bounds)
        values = np.tile(self.fixed, (len(x), 1, 1))
        slopes = np.zeros((*values.shape, self.size))
        inwards = np.where(2 * bounded < self.low + self.high, STEP, -STEP)
        for engine, stated, cells, given in zip(
            self.engines, self.stated, self.levels.cells, self.own_stability
        ):
            rows, free = engine.scenario.rows, np.flatnonzero((cells >= 0).any(axis=0))
            # The point itself, a step in each bounded parameter, and one in each fitted logit.
            shape = 1 + count + len(free), len(x), *stated.shape
            known = np.where(cells >= 0, fitted[:, cells], stated) if len(free) else stated
            chances = np.full(shape, known)
            for number, variable in enumerate(free, 1 + count):
                chances[number, ..., variable] = expit(logit(chances[0, ..., variable]) + STEP)
            steps = np.eye(shape[0], count, -1)[:, None] * inwards * (self.high - self.low)
            parameters = (bounded + steps)[:, :, None].repeat(len(rows), axis=2)
            stability = parameters[..., :1] if self.fits_stability else self.stability
            stable = np.full(shape, np.where(np.isnan(given), stability, given))
            own = parameters[..., self.fits_stability :]
            cell_count = np.prod(shape[:3])
            by_cell = (one.reshape(cell_count, one.shape[3]) for one in (chances, stable, own))
            found = engine(self.theory, self.measures, *by_cell)
            here, *moved = found.reshape(len(found), *shape[:3]).transpose(1, 2, 0, 3)
            values[:, :, rows] = here
            with np.errstate(invalid="ignore"):
                for number, after in enumerate(moved[:count]):
                    slopes[:, :, rows, number] = (after - here) / inwards[:, number, None, None]
                for variable, after in zip(free, moved[count:]):
                    used = cells[:, variable] >= 0
                    change = (after - here)[..., used] / STEP
                    slopes[:, :, rows[used], count + cells[used, variable]] += change
        return values, slopes

    def by_parameter(self, x: np.ndarray, slopes: np.ndarray) -> np.ndarray:
        """Turn (fits, size) slopes, in the terms that a call gives them, into slopes in `x`."""
        bounded, steps = np.hsplit(x, [len(self.bounds)])
        by_range, by_logit = np.hsplit(slopes, [len(self.bounds)])
        by_step = by_logit @ self.climb * np.where(self.is_lowest, 1, np.exp(steps))
        return np.hstack([by_range * np.sin(2 * bounded), by_step])
