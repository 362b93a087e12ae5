"""The grid of the Gaussian process: a surface for each combination of all else, over two axes."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from causalcog.stats.conditions import Conditions
from causalcog.study.design import Design


@dataclass(frozen=True)
class Grid:
    """The cells of all surfaces, and which cell each trial is in."""

    surfaces: pd.DataFrame  # what tells them apart, a row each; usually the structure alone
    axes: list[str]
    levels: tuple[np.ndarray, np.ndarray]  # a study with one axis has a second of one level
    of_trial: np.ndarray  # each trial's cell, numbered through all surfaces

    @classmethod
    def of(cls, trials: pd.DataFrame, design: Design) -> Grid:
        """Cross the levels of the design's axes with each combination of its other conditions."""
        surfaces = Conditions.of(trials, [n for n in design.conditions if n not in design.axes])
        values = [trials[axis].to_numpy() for axis in design.axes] + [np.zeros(len(trials))]
        (first, i), (second, j) = (np.unique(one, return_inverse=True) for one in values[:2])
        cell = (surfaces.of_trial * len(first) + i) * len(second) + j
        return cls(surfaces.table, design.axes, (first, second), cell)

    @property
    def shape(self) -> tuple[int, int, int]:
        """The numbers of surfaces, of levels on the first axis, and of levels on the second."""
        return len(self.surfaces), len(self.levels[0]), len(self.levels[1])

    def names(self, spell: Callable[[str], str] = str) -> list[str]:
        """Name each surface. `spell` gives the words for a column's name."""
        return [_surface_name(row, spell) for _, row in self.surfaces.iterrows()]

    @property
    def cells(self) -> Conditions:
        """Every cell, with or without data. The second axis varies fastest."""
        table = self.surfaces
        for axis, levels in zip(self.axes, self.levels):
            table = table.merge(pd.DataFrame({axis: levels}), how="cross")
        return Conditions(table, self.of_trial)

    def totals(self, values: np.ndarray | pd.DataFrame) -> np.ndarray:
        """Sum (trials, columns) into (surfaces, cells of one, columns), skipping NaN."""
        sums = self.cells.totals(values).T
        return sums.reshape(len(self.surfaces), -1, sums.shape[1])


def _surface_name(row: pd.Series, spell: Callable[[str], str]) -> str:
    """Name a surface by the values that set it apart, or "all" if it is the only one."""
    parts = (
        str(value) if name == "structure" else f"{spell(str(name))} {value}"
        for name, value in row.dropna().items()
    )
    return ", ".join(parts) or "all"
