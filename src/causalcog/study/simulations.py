"""Settings of the simulators, for a study file that makes its own data or plans a study."""

from typing import Annotated, Literal

from pydantic import Field, NonNegativeInt, PositiveFloat, PositiveInt, field_validator

from causalcog.study.columns import NODES, Evidence
from causalcog.validation import Probability, Strict

TENTHS = [level / 10 for level in range(1, 11)]


class Raters(Strict):
    """How simulated people turn a theory into ratings. The noise is like O'Neill et al.'s."""

    effect: float = Field(default=0.3, ge=0)  # SD of the surface, in logits
    level: float = 0.5
    phi: PositiveFloat = 3
    cutpoints: tuple[float, float] = (-3, 1.5)
    icc: float = Field(default=0.3, ge=0, lt=1)  # on the latent normal scale

    @field_validator("cutpoints")
    @classmethod
    def _in_order(cls, cutpoints: tuple[float, float]) -> tuple[float, float]:
        if cutpoints[0] >= cutpoints[1]:
            raise ValueError("the lower cutpoint comes first")
        return cutpoints


class RatingsSimulation(Raters):
    seed: NonNegativeInt = 1
    theory: str = "necessity_sufficiency"
    participants: PositiveInt = Field(default=600, le=400_000)
    ratings_each: PositiveInt = Field(default=6, le=1000)
    structures: list[str] = Field(default=["conjunctive", "disjunctive"], min_length=1)
    p_focal: list[Probability] = Field(default=TENTHS, min_length=1)
    p_alternate: list[Probability] = Field(default=TENTHS, min_length=1)
    confidence: bool = True
    between_subjects: bool = False
    inattentive: Probability = 0
    layout: Literal["long", "qualtrics"] = "long"


class Recovery(Raters):
    """Theory recovery, for planning a study."""

    participants: list[Annotated[int, Field(ge=2, le=100_000)]] = Field(
        default=[50, 200, 800], min_length=1
    )
    datasets: PositiveInt = 20  # for each model and sample size
    basis: Literal["posterior", "cell_means"] = "posterior"


class LearningSimulation(Strict):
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
    p_root: Probability = 0.5
    p_nonroot: Probability = 0.1
    p_edge: Probability = 0.9
