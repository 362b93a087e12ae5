"""Defines the two kinds of study file. docs/study-file.md describes each key.

`RatingsData` and `LearningData` hold the keys that cleaning reads, and the studies add the rest.
"""

from dataclasses import replace
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, field_validator, model_validator

from causalcog.study.columns import RATINGS, REFERENCES, THEORIES, Evidence, Layout, per_pair
from causalcog.study.priors import LearningPriors, RatingsPriors, TheoryFit
from causalcog.study.questions import Question
from causalcog.study.simulations import (
    LearnerRecovery,
    LearningSimulation,
    RatingsSimulation,
    Recovery,
)
from causalcog.study.sources import RESERVED, Sources, increasing
from causalcog.study.structures import BUILT_IN, Stability, StructureKeys
from causalcog.validation import Probability, Strict, Text, Texts

Bins = Annotated[int, Field(ge=1, le=50)] | Annotated[list[Probability], AfterValidator(increasing)]


class RatingsData(Sources[RatingsSimulation]):
    """These are the keys of a ratings study that cleaning reads."""

    kind: Literal["ratings"]
    bins: dict[str, Bins] = {}
    structures: dict[Text, StructureKeys] = {}
    probability_words: Texts = []
    predictions: Annotated[Texts, Field(max_length=20)] = []

    @property
    def variables(self) -> list[str]:
        """Return the variables of every structure, whether built in or the study's own."""
        return list(
            dict.fromkeys(v for one in (BUILT_IN | self.structures).values() for v in one.variables)
        )

    @property
    def layout(self) -> Layout:
        """Return the columns, with an actual value and a probability for each variable."""
        own = (f"{prefix}_{name}" for prefix in ("actual", "p") for name in self.variables)
        usual = super().layout
        answers = tuple(dict.fromkeys((*usual.answers, *self.responses)))
        optional = tuple(dict.fromkeys((*usual.optional, *own)))
        required = tuple(dict.fromkeys((*usual.required, *self.predictions)))
        return Layout(required, optional, usual.on_request, answers, marks_a_trial=answers)

    def reads_numbers(self, name: str) -> bool:
        """Return whether the column that causalcog calls `name` holds amounts, and not names."""
        return name in self.predictions or super().reads_numbers(name)

    @model_validator(mode="after")
    def _predictions_have_names_of_their_own(self) -> Self:
        layout, theories = self.layout, getattr(self, "models", ())
        taken = [*RESERVED, *REFERENCES, *THEORIES, *theories, *self.factors, *layout.answers]
        for number, name in enumerate(self.predictions):
            if name in (*taken, *layout.optional, *self.predictions[:number]):
                raise ValueError(
                    f"{name!r} has another use, so `predictions` cannot list it. List another "
                    "name, and give the file's under `columns`"
                )
        return self

    @model_validator(mode="after")
    def _known_words(self) -> Self:
        stated = (one for keys in self.structures.values() for one in keys.probabilities.values())
        for word in (
            one for one in stated if isinstance(one, str) and one not in self.probability_words
        ):
            raise ValueError(
                f"{word!r} is no probability from 0 to 1, and is not under `probability_words`"
            )
        return self

    @property
    def numeric(self) -> tuple[str, ...]:
        """Return the columns that can have a scale: the ratings and the probabilities."""
        return (*RATINGS, *super().numeric)


class Condition(Strict):
    """These keys give the evidence that one condition saw, and its device's probabilities."""

    evidence: Evidence | None = None
    p_root: Probability | Literal["unknown"] | None = None
    p_nonroot: Probability | Literal["unknown"] | None = None
    p_edge: Probability | Literal["unknown"] | None = None


def _condition(given: Any) -> Any:
    """Expand the short form of a condition, which gives only its evidence, or nothing."""
    return {"evidence": given} if isinstance(given, str) else given or {}


class LearningData(Sources[LearningSimulation]):
    """These are the keys of a learning study that cleaning reads."""

    kind: Literal["learning"]
    conditions: dict[Text, Annotated[Condition, BeforeValidator(_condition)]] = {}
    candidates: Texts = []

    @property
    def layout(self) -> Layout:
        """Return the columns, with those of each candidate graph."""
        others = (name for one in self.candidates for name in (one, *per_pair(one)))
        return replace(super().layout, optional=(*super().layout.optional, *others))

    @model_validator(mode="after")
    def _confidence_is_a_response(self) -> Self:
        """A learning study that names its confidence, and no other use for it, has it tested."""
        named = {*self.scales, *(name for mapping in self.mappings for name in mapping)}
        if "confidence" in named - {*self.factors, *self.covariates, *self.screened}:
            self.responses.setdefault("confidence")
        return self

    @field_validator("candidates")
    @classmethod
    def _besides_the_truth(cls, names: list[str]) -> list[str]:
        return [name for name in names if name != "true"]


class AfterCleaning(Strict):
    """These are the keys that both kinds of study have, and that cleaning does not read."""

    title: Text | None = None
    credit: Text | None = None
    questions: Annotated[list[Question], Field(max_length=100)] = []
    published: str | None = None
    repeated_measures: Literal["weight", "ignore"] = "weight"


class RatingsStudy(AfterCleaning, RatingsData):
    """A whole study file of the kind `ratings`."""

    stability: Stability = None
    fit_stability: bool = False
    models: dict[str, str] = {}
    theory_fit: TheoryFit = TheoryFit()
    priors: RatingsPriors = RatingsPriors()
    recovery: Recovery = Recovery()


class LearningStudy(AfterCleaning, LearningData):
    """A whole study file of the kind `learning`."""

    learners: dict[str, str] = {}
    fit_learners: Literal["affordable", "all"] | Texts = "affordable"
    recovery: LearnerRecovery = LearnerRecovery()
    priors: LearningPriors = LearningPriors()


type Study = RatingsStudy | LearningStudy
KINDS: dict[str, type[RatingsStudy] | type[LearningStudy]] = {
    "ratings": RatingsStudy,
    "learning": LearningStudy,
}
DATA_KEYS: dict[str, type[RatingsData] | type[LearningData]] = {
    "ratings": RatingsData,
    "learning": LearningData,
}
