"""A question, as a study file asks it."""

import re
from typing import Literal, Self

from pydantic import model_validator

from causalcog.validation import Strict, Text, Texts

TREND = " (trend)"  # after a numeric factor's name, to take its levels as numbers


def terms_of(effect: str) -> list[tuple[str, int]]:
    """Split an effect into names, each with its power, or 0 where none is given.

    >>> terms_of("norm : age^2"), terms_of("dose (trend)")
    ([('norm', 0), ('age', 2)], [('dose', 1)])
    """
    parts = (
        re.fullmatch(r"(?s)\s*(.*?)\s*(?:\^\s*([123]))?\s*", one)
        for one in effect.replace(TREND, "^1").split(":")
    )
    return [(part[1], int(part[2] or 0)) for part in parts if part]


class Question(Strict):
    """One thing that a researcher wants to know. docs/study-file.md describes each key."""

    ask: Text = ""
    effect: Text
    response: Text | None = None
    where: dict[Text, Texts] = {}
    weights: dict[Text, float] = {}
    adjust_for: Texts = []
    of: Literal["mean", "spread"] = "mean"

    @property
    def names(self) -> list[str]:
        """The names in its effect, and those that it holds constant."""
        return [*(name for name, _ in terms_of(self.effect)), *self.adjust_for]

    @property
    def parameters(self) -> list[str]:
        """The names that may be a learner's fitted parameter, as `rational.lapse` is."""
        return [name for name in (self.response or "", *self.names) if "." in name]

    @model_validator(mode="after")
    def _makes_sense(self) -> Self:
        if len({*self.names, self.response}) <= len(self.names):
            raise ValueError("`effect`, `adjust_for` and `response` name one thing twice")
        sizes = [abs(weight) for weight in self.weights.values()]
        if sizes and not abs(sum(self.weights.values())) < 1e-6 * sum(sizes):
            raise ValueError("`weights` must sum to zero, as in {none: -1, weak: 0, strong: 1}")
        return self
