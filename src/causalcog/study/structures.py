"""Defines a causal structure as a study file gives it."""

import re
from typing import Annotated

from pydantic import Field

from causalcog.validation import Probability, Strict, Texts

Stability = Probability | dict[str, Probability] | None  # one for all theories, or for each


class StructureKeys(Strict):
    """This entry under `structures` gives the equations, and what is fixed of the scenario."""

    equations: Texts = Field(min_length=1, max_length=100)
    cause: str | None = None
    effect: str | None = None
    actual: dict[str, bool] = {}
    p_focal: str | None = None
    p_alternate: str | None = None
    probabilities: dict[str, Annotated[Probability | str, Field(union_mode="left_to_right")]] = {}
    stability: Probability | dict[str, Probability] | None = None

    @property
    def variables(self) -> list[str]:
        """Return the variables that the equations name, in the order that they appear."""
        words = re.findall(r"\b[^\W\d]\w*", " ".join(self.equations))
        return [word for word in dict.fromkeys(words) if word not in ("and", "or", "not")]


BUILT_IN = {
    "conjunctive": StructureKeys(equations=["E = C and A"], cause="C"),
    "disjunctive": StructureKeys(equations=["E = C or A"], cause="C"),
}


def stability_of(stated: Stability, model: str) -> float | None:
    """Return the stability that a study states for one theory, or None if it states none."""
    return stated.get(model) if isinstance(stated, dict) else stated
