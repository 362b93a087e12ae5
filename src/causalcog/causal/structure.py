"""A binary structural model, with the actual world and the cause being judged."""

from collections.abc import Mapping
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from typing import Any, Self

import numpy as np
from pydantic import Field, model_validator

from causalcog.causal.equations import Equation, parse
from causalcog.errors import suggestion
from causalcog.validation import Probability, Strict, Texts

MAX_EXOGENOUS = 16


class Structure(Strict):
    equations: Texts = Field(min_length=1, max_length=100)
    cause: str
    effect: str | None = None
    actual: dict[str, bool] = {}
    p_focal: str | None = None
    p_alternate: str
    probabilities: dict[str, Probability] = {}
    stability: Probability | dict[str, Probability] | None = None

    @cached_property
    def ordered(self) -> list[Equation]:
        """The equations, each after those of its parents."""
        parsed = [parse(part) for line in self.equations for part in line.split(";") if part]
        by_variable = {equation.variable: equation for equation in parsed}
        if len(by_variable) < len(parsed):
            raise ValueError("a variable has more than one equation")
        graph = {equation.variable: equation.parents for equation in parsed}
        try:
            order = list(TopologicalSorter(graph).static_order())
        except CycleError as error:
            raise ValueError(f"the equations have a cycle: {' -> '.join(error.args[1])}") from None
        return [by_variable[name] for name in order if name in by_variable]

    @cached_property
    def exogenous(self) -> list[str]:
        parents = {name for equation in self.ordered for name in equation.parents}
        return sorted(parents - {equation.variable for equation in self.ordered})

    @cached_property
    def focal(self) -> str:
        return self.p_focal or self.cause

    @cached_property
    def outcome(self) -> str:
        parents = {name for equation in self.ordered for name in equation.parents}
        last = [equation.variable for equation in self.ordered if equation.variable not in parents]
        if not self.effect and len(last) != 1:
            raise ValueError(f"say which variable is the `effect`: {', '.join(last)}")
        return self.effect or last[0]

    @cached_property
    def actual_world(self) -> dict[str, float]:
        return self.solve({name: float(self.actual.get(name, True)) for name in self.exogenous})

    def solve(self, given: Mapping[str, Any]) -> dict[str, Any]:
        """Every variable's value. Giving one that has an equation intervenes on it."""
        values = dict(given)
        for equation in self.ordered:
            if equation.variable not in given:
                values[equation.variable] = equation.evaluate(values)
        return values

    def all_settings(self) -> dict[str, np.ndarray]:
        """Each exogenous variable's value in every world. The first one varies fastest."""
        worlds = np.arange(2 ** len(self.exogenous))
        return {name: (worlds >> bit & 1).astype(float) for bit, name in enumerate(self.exogenous)}

    def stability_of(self, name: str) -> float:
        given = self.stability
        return given.get(name, 0.0) if isinstance(given, dict) else given or 0.0

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if len(self.exogenous) > MAX_EXOGENOUS:
            raise ValueError(
                f"{len(self.exogenous)} variables have no equation; the limit is {MAX_EXOGENOUS}"
            )
        self._check_names()
        for name, values in self.solve(self.all_settings()).items():
            if not np.isin(values, [0, 1]).all():
                raise ValueError(f"{name} is not always 0 or 1. Compare a sum, as in 'A + B >= 2'")
        for name, value in self.actual.items():
            if self.actual_world[name] != value:
                raise ValueError(
                    f"`actual` has {name} = {value:d}, but the equations give "
                    f"{name} = {self.actual_world[name]:.0f}"
                )
        return self

    def _check_names(self) -> None:
        variables = [*self.exogenous, *(equation.variable for equation in self.ordered)]
        chanced = [self.focal, self.p_alternate, *self.probabilities]
        stable = list(self.stability) if isinstance(self.stability, dict) else []
        for name in [self.cause, self.outcome, *self.actual, *chanced, *stable]:
            if name not in variables:
                raise ValueError(f"no equation names {name!r}.{suggestion(name, variables)}")
        for name in [*chanced, *stable]:
            if name not in self.exogenous:
                raise ValueError(f"{name} has an equation, so it takes no probability or stability")
        for name in self.exogenous:
            if chanced.count(name) != 1:
                raise ValueError(
                    f"{name!r} has no equation, so it needs exactly one probability: "
                    "as `p_focal`, as `p_alternate` or under `probabilities`"
                )
        if self.cause == self.outcome:
            raise ValueError("the cause and the effect are the same variable")


BUILT_IN = {
    "conjunctive": Structure(equations=["E = C and A"], cause="C", p_alternate="A"),
    "disjunctive": Structure(equations=["E = C or A"], cause="C", p_alternate="A"),
}
