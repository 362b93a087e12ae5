"""Defines a learner: one function, from a history and parameters to the chance of each response."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from causalcog.learning.learners.history import History
from causalcog.stats.optimise import unfolded, within

type Function = Callable[..., np.ndarray]


@dataclass(frozen=True)
class Parameter:
    """Holds the bounds of a learner's parameter, and the values from which to search for it."""

    low: float
    high: float
    starts: tuple[float, ...] = ()  # to search from; by default, five across its range

    @property
    def _ends(self) -> tuple[float, float]:
        return 0, np.log1p(self.high - self.low)

    def value(self, u: np.ndarray) -> np.ndarray:
        """Turn the unbounded numbers that the optimiser moves into values within the bounds.

        A wide range is searched on a scale that is fine near its lower end.
        """
        return self.low + np.expm1(within(u, *self._ends))

    @property
    def grid(self) -> np.ndarray:
        """Return the starting points, on the optimiser's unbounded scale."""
        if not self.starts:
            return np.linspace(0.15, 1.4, 5)
        return unfolded(np.log1p(np.array(self.starts) - self.low), *self._ends)


@dataclass(frozen=True)
class Learner:
    """Holds a learner's function, with its parameters and what is needed to fit it.

    Its `task` is to predict which graph people answer ("judgment") or which test they choose.
    """

    function: Function
    parameters: Mapping[str, Parameter]
    task: Literal["judgment", "test"] = "judgment"
    lapse: bool = True  # whether a rate of guessing is fitted too
    costly: bool = False  # whether it is slow on five nodes
    profiled: str = ""  # a parameter whose every value costs much, and is searched apart
    # Why a history says nothing about the learner. It is still fitted if another history does.
    why_not: Callable[[History], str | None] = lambda history: None
    # Points by parameter, with weights: a prior, under which estimates are posterior means.
    prior: Mapping[str, tuple[np.ndarray, np.ndarray]] | None = None
    # Why the learner cannot be applied to a history. One such history rules it out for the study.
    why_never: Callable[[History], str | None] = lambda history: None
    simpler: str = ""  # the learner that it is the same as, in a study that it is left out of

    @property
    def name(self) -> str:
        """Return the name of the learner's function, which is its name in the tables."""
        return self.function.__name__

    def reason_to_leave_out(self, examples: Sequence[History]) -> str | None:
        """Return why not to fit the learner to a study with these histories, or None to fit it."""
        relevant = [one for one in examples if self.task == "judgment" or (one.test >= 0).any()]
        reasons = [self.why_never(one) or self.why_not(one) for one in relevant]
        ruled_out = all(reasons) or any(map(self.why_never, relevant))
        return next(filter(None, reasons), None) if ruled_out else None

    def chances(self, history: History, values: Mapping[str, np.ndarray]) -> np.ndarray:
        """Return the chance of each option before any lapse, as (trials, options).

        `values` holds an array for each parameter, with a value for each person.
        """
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
    """Declare a function a learner, given the (low, high) bounds of each parameter by name.

    `task` is what it predicts: the graph that people answer, or the test that they choose. `lapse`
    is whether a rate of guessing is fitted too, as it is by default for judgments.
    """
    for name, (low, high) in bounds.items():
        if not -np.inf < low < high < np.inf:
            raise ValueError(f"the bounds of {name} must be finite, with the lower first")
    parameters = {name: Parameter(*ends) for name, ends in bounds.items()}
    return lambda function: Learner(
        function, parameters, task, task == "judgment" if lapse is None else lapse
    )
