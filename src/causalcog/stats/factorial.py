"""Main effects, interactions and simple effects, as contrasts among unweighted condition means."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import reduce
from itertools import combinations, product
from math import prod

import numpy as np
import pandas as pd

from causalcog.stats.conditions import Conditions
from causalcog.study.design import Level

MAX_SIMPLE_EFFECTS = 100  # under one interaction


@dataclass(frozen=True)
class Factorial:
    factors: Mapping[str, list[Level]]
    conditions: Conditions  # in the order of the levels
    codes: pd.DataFrame  # each condition's position among each factor's levels

    @classmethod
    def of(cls, trials: pd.DataFrame, factors: Mapping[str, list[Level]]) -> "Factorial":
        found = Conditions.of(trials, list(factors))
        codes = pd.DataFrame(
            {name: pd.Index(own).get_indexer(found.table[name]) for name, own in factors.items()},
            found.table.index,
        )
        order = codes.sort_values(list(factors)).index.to_numpy()
        table = found.table.iloc[order].reset_index(drop=True)
        return cls(factors, Conditions(table, order.argsort()[found.of_trial]), codes.iloc[order])

    def effects(self) -> Iterator[tuple[str, ...]]:
        for order in range(len(self.factors)):
            yield from combinations(self.factors, order + 1)

    def simple_effects(self) -> Iterator[tuple[tuple[str, ...], str, dict[str, Level]]]:
        """Each interaction, each of its factors, and each setting of its others."""
        for under in (effect for effect in self.effects() if len(effect) > 1):
            for name in under:
                others = [other for other in under if other != name]
                if prod(len(self.factors[other]) for other in others) <= MAX_SIMPLE_EFFECTS:
                    for levels in product(*(self.factors[other] for other in others)):
                        yield under, name, dict(zip(others, levels))

    def contrasts(self, effect: tuple[str, ...], at: Mapping[str, Level]) -> np.ndarray | None:
        """(df, conditions): a first level minus each later one. None if a condition is empty."""
        used = np.ones(len(self.codes), dtype=bool)
        for name, level in at.items():
            used &= self.codes[name].to_numpy() == self.factors[name].index(level)
        if used.sum() < prod(len(own) for name, own in self.factors.items() if name not in at):
            return None
        parts = [self._differences(name)[:, self.codes[name]] for name in effect]
        crossed = reduce(lambda a, b: (a[:, None] * b).reshape(-1, len(used)), parts)
        averaged = prod(
            len(own) for name, own in self.factors.items() if name not in (*effect, *at)
        )
        return crossed * used / averaged

    def _differences(self, name: str) -> np.ndarray:
        count = len(self.factors[name]) - 1
        return np.column_stack([np.ones(count), -np.eye(count)])
