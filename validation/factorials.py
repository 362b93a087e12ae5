"""False positives and coverage in factorial designs, from a simulator that is not causalcog's."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import product

import numpy as np
import pandas as pd

from causalcog.analyses.effects.tables import analyse
from causalcog.analyses.inputs import Inputs
from causalcog.study.design import Response
from validation.designs import LETTERS, Rng
from validation.reading import FACTORS, design_of
from validation.work import Table

ANSWERS = {
    101: ("slider", Response(kind="slider")),
    7: ("7 points", Response(kind="ordinal", points=7)),
    2: ("binary", Response(kind="binary", points=2)),
}


@dataclass(frozen=True)
class Factorial:
    """A design has the numbers of levels `between` and `within` people, and no effect."""

    between: tuple[int, ...]
    within: tuple[int, ...]
    people: int
    points: int = 101
    level: float = 0.62

    def trials(self, rng: Rng, people: int) -> pd.DataFrame:
        """Draw censored normal raters, with their own levels, slopes and use of the scale."""
        groups, own = (list(product(*map(range, one))) for one in (self.between, self.within))
        cells = np.array([groups[n % len(groups)] + cell for n in range(people) for cell in own])
        person = np.repeat(np.arange(people), len(own))
        place = cells[:, len(self.between) :] / (np.array(self.within) - 1) - 0.5
        slopes = rng.normal(0, 0.2, (people, len(self.within)))[person]
        felt = rng.normal(self.level, 0.14, people)[person] + rng.normal(0, 0.18, len(person))
        felt += (slopes * place).sum(axis=1)
        stretch = rng.lognormal(0, 0.25, people)[person]
        rating = np.clip(0.5 + stretch * (felt - 0.5), 0, 1)
        rating[rng.random(len(person)) < rng.beta(1, 13, people)[person]] = 0.5
        rating = np.round(rating * (self.points - 1)) / (self.points - 1)
        levels = dict(zip(FACTORS, LETTERS[cells.T]))
        return pd.DataFrame({"participant": person.astype(str), **levels, "judgment": rating})


DESIGNS = [
    Factorial((2,), (), 12),
    Factorial((2, 2), (), 20),
    Factorial((), (2, 2), 12),
    Factorial((2,), (2,), 12),
    Factorial((3, 3), (), 45),
    Factorial((), (3, 3), 12),
    Factorial((2, 3, 3), (), 360),
    Factorial((4, 4), (), 80, level=0.9),
    Factorial((6, 6), (), 360, level=0.9),
    Factorial((2, 2), (), 20, points=7),
    Factorial((), (2, 2), 12, points=7),
    Factorial((2, 2), (), 20, points=2),
    Factorial((2, 2), (), 48, points=2),
    Factorial((), (2, 2), 12, points=2),
]


def rates(design: Factorial, runs: int) -> dict[str, object]:
    """Return the false positives of a design's worst effect, and the coverage of its means."""
    truth = design.trials(np.random.default_rng(runs), 100_000)["judgment"].mean()
    answer, response = ANSWERS[design.points]
    significant, covered = [], []
    for seed in range(runs):
        trials = design.trials(np.random.default_rng(seed), design.people)
        known = design_of(trials, ["judgment"])
        known.responses = {"judgment": response}
        tables = analyse(Inputs(known, defaultdict(pd.DataFrame, clean=trials)))
        significant.append(tables["effects"].set_index("effect")["p"] < 0.05)
        covered.append(tables["means"].eval(f"low95 <= {truth} <= high95").mean())
    return {
        "answer": answer + ", near its ceiling" * (design.level > 0.8),
        "between people": " x ".join(map(str, design.between)),
        "within people": " x ".join(map(str, design.within)),
        "people": design.people,
        "false positives": pd.concat(significant).groupby(level=0).mean().max(),
        "coverage": np.mean(covered),
    }


def tables(runs: int) -> Iterator[Table]:
    """Yield the table's title, and the work behind each of its rows."""
    yield "Factorial designs", [partial(rates, design, runs) for design in DESIGNS]
