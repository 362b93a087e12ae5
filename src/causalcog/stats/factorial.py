"""The cells of an effect, as unweighted averages of a factorial design's conditions."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from math import prod

import numpy as np
import pandas as pd

from causalcog.stats.conditions import Conditions
from causalcog.study.design import Level

type Levels = Mapping[str, Sequence[Level]]  # by factor, in order


@dataclass(frozen=True)
class Cells:
    """Each combination of an effect's levels, with the last factor varying fastest."""

    levels: Levels
    averages: np.ndarray  # (cells, conditions)
    incomplete: int  # how many of the conditions that were asked for had to be left out
    alike: bool  # all cells average over the same settings of the other factors

    @property
    def differences(self) -> np.ndarray:
        """The effect as (df, cells): each first level minus each later one, crossed."""
        steps = (np.eye(len(own))[0] - np.eye(len(own))[1:] for own in self.levels.values())
        return reduce(np.kron, steps, np.ones((1, 1)))


def ordered_conditions(trials: pd.DataFrame, factors: Levels) -> Conditions:
    """Return the conditions that occur, in the order of the factors' levels."""
    codes = {name: pd.Index(own).get_indexer(trials[name]) for name, own in factors.items()}
    found = Conditions.of(pd.DataFrame(codes, trials.index), list(factors))
    table = {name: np.array(own, object)[found.table[name]] for name, own in factors.items()}
    return Conditions(pd.DataFrame(table, found.table.index).infer_objects(), found.of_trial)


def cells_of(
    conditions: pd.DataFrame, factors: Levels, effect: Sequence[str], keep_levels: bool
) -> Cells | None:
    """Return the cells of an effect among the given levels, or None if it has too few.

    Each cell averages over the same settings of the other factors: those at which every cell has a
    condition. If there is none, the effect's emptiest levels are dropped until there is, as for a
    2 x 2 beside a control group. With `keep_levels`, each cell averages its own conditions instead.
    """
    codes = np.zeros((len(conditions), len(factors)), int)
    for column, (name, own) in enumerate(factors.items()):
        codes[:, column] = pd.Index(own).get_indexer(conditions[name])
    inside = codes[:, [list(factors).index(name) for name in effect]]
    others = codes * [name not in effect for name in factors]
    setting = np.unique(others, axis=0, return_inverse=True)[1] if factors else np.zeros(1, int)
    asked = kept = (codes >= 0).all(axis=1)
    while True:
        present = [np.unique(column[kept], return_counts=True) for column in inside.T]
        size = prod(len(own) for own, _ in present)
        if not kept.any() or any(len(own) < 2 for own, _ in present):
            return None
        complete = kept & (np.bincount(setting, kept)[setting] == size)
        if complete.any() or keep_levels:
            break
        column = int(np.argmin([counts.min() / counts.mean() for _, counts in present]))
        kept = kept & (inside[:, column] != present[column][0][present[column][1].argmin()])

    used = complete if complete.any() else kept
    cell = np.zeros(len(conditions), int)
    for (found, _), values in zip(present, inside.T):
        cell = cell * len(found) + np.searchsorted(found, values)
    members = (cell == np.arange(size)[:, None]) & used
    levels = {name: [factors[name][n] for n in own] for name, (own, _) in zip(effect, present)}
    if not members.any(axis=1).all():
        return None
    return Cells(
        levels,
        members / members.sum(axis=1, keepdims=True),
        int(asked.sum() - used.sum()),
        bool(complete.any()),
    )
