"""Simulated raters on a grid of probabilities. They share no code or assumptions with causalcog."""

from dataclasses import dataclass
from itertools import product

import numpy as np
import pandas as pd

from validation.designs import Rng

TWO, THREE, FIVE = (0.1, 0.9), (0.1, 0.5, 0.9), (0.1, 0.3, 0.5, 0.7, 0.9)
ONE_STRUCTURE = ("conjunctive",)
BLEND = 0.4  # the weight of the difference that the cause makes, beside its credit


def closed_form(truth: str, cells: pd.DataFrame, stability: float) -> pd.Series:
    """Return what people follow in each cell: a theory, or how rare the cause is, or nothing."""
    c, a = (stability + (1 - stability) * cells[name] for name in ("p_focal", "p_alternate"))
    is_conjunctive = cells["structure"] == "conjunctive"
    if truth == "blend":
        return a.where(is_conjunctive, 1 - a) * (1 - (1 - BLEND) * c)
    if truth != "effect size":
        return -c * (truth == "rarity")
    conjunctive, disjunctive = (1 - c) * a / (1 - c * a), (1 - a) * c / (c + a - c * a)
    return np.sqrt(conjunctive.where(is_conjunctive, disjunctive))


@dataclass(frozen=True)
class Raters:
    """Censored normal people, each with their own level, use of the scale and perhaps slopes.

    `effect` is the SD of the truth between cells. It and the other SDs are shares of the scale.
    """

    people: int
    levels: tuple[float, ...] = FIVE
    structures: tuple[str, ...] = ("conjunctive", "disjunctive")
    within: bool = False  # everyone rates every cell; otherwise each rates one
    truth: str = "flat"
    stability: float = 0
    effect: float = 0.08
    level: float = 0.62
    person_sd: float = 0.14
    slope_sds: tuple[float, float] = (0, 0)
    noise_sd: float = 0.18
    points: int = 101
    vignettes: int = 0  # that everyone rates, each with its own level and slopes

    @property
    def cells(self) -> pd.DataFrame:
        """A row for each cell, with the `mean` that people feel there."""
        rows = product(self.structures, self.levels, self.levels)
        cells = pd.DataFrame(rows, columns=["structure", "p_focal", "p_alternate"])
        truth = closed_form(self.truth, cells, self.stability)
        scores = ((truth - truth.mean()) / truth.std(ddof=0)).fillna(0)
        return cells.assign(mean=self.level + self.effect * scores)

    def _rate(self, rng: Rng, shown: pd.DataFrame, person: np.ndarray) -> np.ndarray:
        people, place = person.max() + 1, shown[["p_focal", "p_alternate"]].to_numpy() - 0.5
        felt = shown["mean"].to_numpy() + rng.normal(0, self.person_sd, people)[person]
        felt += (rng.normal(0, self.slope_sds, (people, 2))[person] * place).sum(axis=1)
        felt += rng.normal(0, self.noise_sd, len(person))
        if self.vignettes:
            own = rng.normal(0, [0.07, 0.12, 0.12], (self.vignettes, 3))[shown["vignette"]]
            felt += own[:, 0] + (own[:, 1:] * place).sum(axis=1)
        rating = np.clip(0.5 + rng.lognormal(0, 0.25, people)[person] * (felt - 0.5), 0, 1)
        rating[rng.random(len(person)) < rng.beta(1, 13, people)[person]] = 0.5
        return np.round(rating * (self.points - 1)) / (self.points - 1)

    def trials(self, seed: int) -> pd.DataFrame:
        """Return one simulated study, with a row for each trial."""
        cells = self.cells
        each = len(cells) if self.within else self.vignettes or 1
        person, turn = np.divmod(np.arange(self.people * each), each)
        shown = cells.iloc[turn if self.within else person % len(cells)]
        shown = shown.assign(vignette=turn) if self.vignettes else shown
        judgment = self._rate(np.random.default_rng(seed), shown, person)
        return shown.drop(columns="mean").assign(participant=person, judgment=judgment)

    def true_means(self, people: int = 100_000) -> pd.DataFrame:
        """Return each cell's mean rating among very many people, as its `truth`."""
        cells, person = self.cells, np.arange(people)
        shown = (cells.iloc[np.full(people, number)] for number in cells.index)
        means = [self._rate(np.random.default_rng(0), one, person).mean() for one in shown]
        return cells.assign(truth=means)
