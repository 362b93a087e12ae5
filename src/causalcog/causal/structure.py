"""A binary structural model: its equations, and nothing of any one scenario."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter
from typing import Any

import numpy as np

from causalcog.causal.equations import Equation, parse

MAX_EXOGENOUS = 16


@dataclass(frozen=True)
class Structure:
    """Equations over variables that are 0 or 1. The `exogenous` variables have no equation."""

    equations: tuple[Equation, ...]  # each after those of its parents
    exogenous: tuple[str, ...]

    @classmethod
    def of(cls, lines: Iterable[str]) -> Structure:
        """Parse and check equations, which semicolons may separate within a line.

        A fault raises ValueError, in words for the user.
        """
        parsed = [parse(part) for line in lines for part in line.split(";") if part.strip()]
        by_variable = {equation.variable: equation for equation in parsed}
        if len(by_variable) < len(parsed):
            raise ValueError("a variable has more than one equation")
        graph = {equation.variable: equation.parents for equation in parsed}
        try:
            order = list(TopologicalSorter(graph).static_order())
        except CycleError as error:
            raise ValueError(f"the equations have a cycle: {' -> '.join(error.args[1])}") from None
        exogenous = sorted(set(order) - set(graph))
        if len(exogenous) > MAX_EXOGENOUS:
            raise ValueError(
                f"{len(exogenous)} variables have no equation; the limit is {MAX_EXOGENOUS}"
            )
        structure = cls(tuple(by_variable[name] for name in order if name in graph), (*exogenous,))
        for name, values in structure.solve(structure.all_settings()).items():
            if not np.isin(values, [0, 1]).all():
                raise ValueError(f"{name} is not always 0 or 1. Compare a sum, as in 'A + B >= 2'")
        return structure

    @property
    def variables(self) -> list[str]:
        """The names of all variables, each after those that it depends on."""
        return [*self.exogenous, *(equation.variable for equation in self.equations)]

    @property
    def outcomes(self) -> list[str]:
        """The variables that nothing depends on."""
        parents = {name for equation in self.equations for name in equation.parents}
        return [name for name in self.variables if name not in parents]

    def solve(self, given: Mapping[str, Any]) -> dict[str, Any]:
        """Return every variable's value. Giving one that has an equation intervenes on it."""
        values = dict(given)
        for equation in self.equations:
            if equation.variable not in given:
                values[equation.variable] = equation.evaluate(values)
        return values

    def all_settings(self) -> dict[str, np.ndarray]:
        """Return each exogenous variable's value in every world. The first one varies fastest."""
        worlds = np.arange(2 ** len(self.exogenous))
        return {name: (worlds >> bit & 1).astype(float) for bit, name in enumerate(self.exogenous)}
