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
# O'Neill et al.'s (2024) priors, as mean and SD: of the lowest level's logit, and of each log step
# up.
LOWEST, STEP_UP = (-1.5, 1.5), (-1.25, 0.75)
PAPERS_STEPS = 9  # fewer levels take longer steps, over the same span


@dataclass(frozen=True)
class Levels:
    """The probabilities that are fitted, in ladders of increasing levels."""

    table: pd.DataFrame  # `ladder` and `level`, in order
    cells: list[np.ndarray]  # for each scenario, by (row, variable): its level's number, or -1

    @classmethod
    def of(cls, judged: Sequence[Scenario], words: Sequence[str], settings: TheoryFit) -> "Levels":
        """Words share one ladder. Numbers, if they are fitted, have one for each column."""

        def key(scenario: Scenario, source: str | None, value: float | str) -> tuple | None:
            where = f"{scenario.name}, " * settings.by_structure
            if isinstance(value, str):
                return f"{where}word", words.index(value), value
            return (
                (f"{where}{source}", value, f"{value:g}")
                if source and settings.subjective_probabilities
                else None
            )

        keyed = [
            [
                [key(one, *pair) for pair in zip(one.sources, row)]
                for row in one.chances.to_numpy(object)
            ]
            for one in judged
        ]
        order = sorted({own for rows in keyed for row in rows for own in row if own})
        number: dict[tuple | None, int] = {own: n for n, own in enumerate(order)}
        cells = [np.array([[number.get(own, -1) for own in row] for row in rows]) for rows in keyed]
        return cls(pd.DataFrame(order, columns=["ladder", "stated", "level"]), cells)


class Predictor:
    def __init__(
        self,
        judged: Sequence[Scenario],
        levels: Levels,
        model: Theory,
        measures: Sequence[str],
        stability: float | None,
        over_structures: bool = False,
    ) -> None:
        """A stability of None is fitted where structures give none; `over_structures`, in all."""
        self.judged, self.levels, self.model, self.measures = judged, levels, model, measures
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
        """Several, since there can be more than one mode."""
        stabilities = unfolded(np.array([0.15, 0.6, 0.9]), 0, MAX_STABILITY)[:, None][
            :, : self.fits_stability
        ]
        # From the prior's centre, then from high and low on the scale.
        levels = self.prior_mean + self.is_lowest * np.array([[0], [1.5], [-1.5]])
        return np.hstack([stabilities, levels])[: 3 if self.size else 1]

    def log_prior(self, own: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        scores, slopes = (
            (own[:, self.fits_stability :] - self.prior_mean) / self.prior_sd,
            np.zeros_like(own),
        )
        slopes[:, self.fits_stability :] = -scores / self.prior_sd
        return -(scores**2).sum(axis=1) / 2, slopes

    def values(self, own: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The stability of each fit, and its (fits, levels) probabilities."""
        stability = (
            within(own[:, 0], 0, MAX_STABILITY)
            if self.fits_stability
            else np.full(len(own), self.stability)
        )
        steps = own[:, self.fits_stability :]
        return stability, expit(np.where(self.is_lowest, steps, np.exp(steps)) @ self.climb.T)

    def __call__(self, own: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Predictions by (fit, measure, row), and their slopes along an axis of parameters."""
        fits, (stability, fitted) = len(own), self.values(own)
        rows = sum(len(one.rows) for one in self.judged)
        values, slopes = (
            np.empty((fits, len(self.measures), rows)),
            np.zeros((fits, len(self.measures), rows, self.size)),
        )
        for scenario, engine, stated, cells, given in zip(
            self.judged, self.engines, self.stated, self.levels.cells, self.own_stability
        ):
            free = np.flatnonzero((cells >= 0).any(axis=0))
            # The point itself, a step in each fitted probability's logit, and a step in the
            # stability.
            chances = np.empty((1 + len(free) + self.fits_stability, fits, *stated.shape))
            chances[:] = np.where(cells >= 0, fitted[:, cells], stated) if len(free) else stated
            for number, variable in enumerate(free, 1):
                chances[number, ..., variable] = expit(logit(chances[0, ..., variable]) + STEP)
            stable = np.empty_like(chances)
            stable[:] = np.where(np.isnan(given), stability[:, None, None], given)
            stable[1 + len(free) :] += STEP * np.isnan(given)
            found = engine(
                self.model,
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
                slopes[:, :, scenario.rows[used], self.fits_stability + cells[used, variable]] += (
                    change[..., used]
                )
            if self.fits_stability:
                slopes[:, :, scenario.rows, 0] = changes[-1] * (
                    MAX_STABILITY * np.sin(2 * own[:, :1, None])
                )
        return values, slopes

    def by_parameter(self, own: np.ndarray, slopes: np.ndarray) -> np.ndarray:
        """Turn (fits, size) slopes in the levels' logits into slopes in `own`."""
        steps = own[:, self.fits_stability :]
        by_step = (
            slopes[:, self.fits_stability :]
            @ self.climb
            * np.where(self.is_lowest, 1, np.exp(steps))
        )
        return np.hstack([slopes[:, : self.fits_stability], by_step])
