"""The simulators' settings, for a study file that makes its own data or plans a study."""

from math import prod
from typing import Annotated, Any, Literal, Self

from pydantic import (
    Field,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    field_validator,
    model_validator,
)

from causalcog.study.columns import NODES, Evidence
from causalcog.validation import Probability, Strict, Text, Texts

TENTHS = [level / 10 for level in range(1, 11)]


class Raters(Strict):
    """These keys say how simulated people rate, given a theory. Noise is like O'Neill et al.'s."""

    effect: float = Field(default=0.3, ge=0)  # SD of the surface, in logits
    level: float = 0.5
    phi: PositiveFloat = 3
    cutpoints: tuple[float, float] = (-3, 1.5)
    icc: float = Field(default=0.3, ge=0, lt=1)  # on the latent normal scale
    slopes: float = Field(default=0, ge=0)  # SD of people's own effects of each factor, in logits
    scale_use: float = Field(
        default=0, ge=0
    )  # SD of the log of how far people stray from the middle
    midpoint: float = Field(default=0, ge=0, lt=1)  # the average share of ratings left there

    @field_validator("cutpoints")
    @classmethod
    def _in_order(cls, cutpoints: tuple[float, float]) -> tuple[float, float]:
        if cutpoints[0] >= cutpoints[1]:
            raise ValueError("the lower cutpoint comes first")
        return cutpoints


class RatingsSimulation(Raters):
    """These are the keys under `simulate` in a ratings study."""

    seed: NonNegativeInt = 1
    theory: str = "necessity_sufficiency"
    participants: PositiveInt = Field(default=600, le=400_000)
    ratings_each: PositiveInt = Field(default=6, le=1000)
    structures: list[str] = Field(default=["conjunctive", "disjunctive"], min_length=1)
    p_focal: list[Probability] = Field(default=TENTHS, min_length=1)
    p_alternate: list[Probability] = Field(default=TENTHS, min_length=1)
    factors: dict[Text, Texts] = {}  # in place of structures and probabilities
    means: list[
        Annotated[float, Field(gt=0, lt=1)]
    ] = []  # of their conditions, the last factor fastest
    within: Texts = []
    points: int | None = Field(default=None, ge=2, le=101)
    confidence: bool = True
    between_subjects: bool = False
    inattentive: Probability = 0
    layout: Literal["long", "qualtrics"] = "long"

    @model_validator(mode="after")
    def _a_mean_for_each_condition(self) -> Self:
        conditions = prod(map(len, self.factors.values())) * bool(self.factors)
        if len(self.means) != conditions or not set(self.within) <= set(self.factors):
            raise ValueError(
                f"`factors` need {conditions} `means`, and `within` must be among them"
            )
        if self.factors and self.layout != "long":
            raise ValueError("`factors` are simulated in the long layout only")
        return self


class Recovery(Raters):
    """These keys, under `recovery` in a ratings study, set up theory recovery to plan a study."""

    participants: list[Annotated[int, Field(ge=2, le=100_000)]] = Field(
        default=[50, 200, 800], min_length=1
    )
    datasets: PositiveInt = 20  # for each model and sample size

    @model_validator(mode="before")
    @classmethod
    def _from_version_1(cls, given: Any) -> Any:
        """Drop the `basis` that study files of version 1 may have, since no verdict uses it."""
        return (
            {k: v for k, v in given.items() if k != "basis"} if isinstance(given, dict) else given
        )


class LearningSimulation(Strict):
    """These are the keys under `simulate` in a learning study."""

    seed: NonNegativeInt = 1
    participants: PositiveInt = Field(default=90, le=20_000)
    sets: PositiveInt = Field(default=6, le=100)
    trials: PositiveInt = Field(default=10, le=1000)
    nodes: int = Field(default=3, ge=2, le=len(NODES))
    conditions: dict[str, Evidence] = Field(
        default={"observations": "observations", "explanations": "explanations", "both": "both"},
        min_length=1,
    )
    interventions: bool = False
    lapse: Probability = 0.3  # the average; people differ around it
    persistence: float = Field(default=0, ge=0, lt=1)  # likewise, the chance of keeping an answer
    within: bool = False  # conditions change from set to set
    p_root: Probability = 0.5
    p_nonroot: Probability = 0.1
    p_edge: Probability = 0.9


class LearnerRecovery(Strict):
    """These are the keys under `recovery` in a learning study."""

    datasets: PositiveInt = Field(default=1, le=100)  # times that each participant is simulated
