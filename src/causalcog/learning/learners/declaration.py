"""A learner is one function, from a history and its parameters to the chance of each response."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Literal

import numpy as np

from causalcog.learning.learners.history import History
from causalcog.stats.optimise import unfolded, within

type Function = Callable[..., np.ndarray]


@dataclass(frozen=True)
class Parameter:
    low: float
    high: float
    starts: tuple[float, ...] = ()  # to search from; by default, five across its range

    @property
    def _ends(self) -> tuple[float, float]:
        return 0, np.log1p(self.high - self.low)

    def value(self, u: np.ndarray) -> np.ndarray:
        """A wide range is searched on a scale that is fine near its lower end."""
        return self.low + np.expm1(within(u, *self._ends))

    @property
    def grid(self) -> np.ndarray:
        if not self.starts:
            return np.linspace(0.15, 1.4, 5)
        return unfolded(np.log1p(np.array(self.starts) - self.low), *self._ends)


@dataclass(frozen=True)
class Learner:
    function: Function
    parameters: Mapping[str, Parameter]
    task: Literal["judgment", "test"] = "judgment"
    lapse: bool = True
    costly: bool = False  # on five nodes
    profiled: str = ""  # a parameter whose every value costs much, and is searched apart
    why_not: Callable[[History], str | None] = lambda history: None
    # Points by parameter, with weights: a prior, under which estimates are posterior means.
    prior: Mapping[str, tuple[np.ndarray, np.ndarray]] | None = None

    @property
    def name(self) -> str:
        return self.function.__name__

    def chances(self, history: History, values: Mapping[str, np.ndarray]) -> np.ndarray:
        """(trials, options), before any lapse. `values` are by person."""
        found = self.function(
            history, **{name: values[name][history.person, None] for name in self.parameters}
        )
        return history.pick(found) if np.shape(found)[1] > 1 else found

    def __call__(self, *arguments: object, **named: object) -> np.ndarray:
        return self.function(*arguments, **named)


def learner(
    *,
    task: Literal["judgment", "test"] = "judgment",
    lapse: bool | None = None,
    **bounds: tuple[float, float],
) -> Callable[[Function], Learner]:
    """Declare a function a learner, with its parameters' bounds. Judgments get a lapse rate."""
    for name, (low, high) in bounds.items():
        if not -np.inf < low < high < np.inf:
            raise ValueError(f"the bounds of {name} must be finite, with the lower first")
    parameters = {name: Parameter(*ends) for name, ends in bounds.items()}
    return lambda function: Learner(
        function, parameters, task, task == "judgment" if lapse is None else lapse
    )
