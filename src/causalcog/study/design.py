"""A study's design, which cleaning settles once for all later steps."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from causalcog.errors import UserError
from causalcog.study.columns import RATINGS
from causalcog.validation import Strict

# What only some studies have. Each is a key of `Design.left_out` where the data do not allow it.
STAGES = {"ratings": ("theories", "predictions", "surfaces"), "learning": ("replay", "curves")}
COUNTERFACTUAL = "counterfactual theories"  # left out where only supplied predictions are scored

type Level = float | str
type ResponseKind = Literal["slider", "ordinal", "binary", "choice", "share", "number"]


SLIDER_STEP = 0.01


@dataclass(frozen=True)
class Kind:
    """What the library needs to know of one kind of response."""

    description: str  # the line that `causalcog check` prints, with {name}, {points} or {options}
    likelihood: str = ""  # as Methods names it, where theories are fitted to this kind
    continuous: bool = False  # an answer can lie anywhere on the scale
    is_share: bool = False  # the mean is a share of the answers, and is shown as a percentage
    bounded: bool = True  # it lies between the ends of a scale
    subject: str = "{name}"  # what a sentence calls the mean, with {name}, {high} or {option}


KINDS: dict[ResponseKind, Kind] = {
    "slider": Kind("{name} is a slider", "ordered beta", continuous=True),
    "ordinal": Kind("{name} is ordinal, of {points} points", "a cumulative logit"),
    "binary": Kind(
        "{name} is binary",
        "a logit",
        is_share=True,
        subject="the share of {name} answers at {high:g}",
    ),
    "choice": Kind(
        "The {name} is among {options}",
        "a softmax",
        is_share=True,
        subject="the share of choices of {option}",
    ),
    "share": Kind("{name} is a share", is_share=True),
    "number": Kind("{name} is a fitted parameter", continuous=True, bounded=False),
}


class Response(Strict):
    """One thing that participants were asked for, and the scale that they answered on."""

    kind: ResponseKind
    low: float = 0  # the ends of the study's own scale; tables run from 0 to 1
    high: float = 1
    points: int = 0  # how many an ordinal or binary scale has
    options: list[str] = []  # of a choice, in order
    anchor: int = 0  # which of its cutpoints, counted from 0, is nearest the median answer

    @property
    def traits(self) -> Kind:
        """The entry of `KINDS` for this response's kind."""
        return KINDS[self.kind]

    @property
    def step(self) -> float:
        """The least that two answers can differ, from 0 to 1. It is 1 where the mean is a share."""
        return SLIDER_STEP if self.traits.continuous else 1 / max(self.points - 1, 1)


class Design(Strict):
    """What a study measured and varied, and which analyses its data do not allow."""

    kind: Literal["ratings", "learning"]
    simulated: bool
    responses: dict[str, Response]
    factors: dict[str, list[Level]]  # what means and effects go by, with levels in order
    within: list[str] = []  # the factors across which people are compared with themselves
    tied: dict[str, list[str]] = {}  # for a factor, the columns that change exactly as it does
    codes: dict[str, dict[str, str]] = {}  # for a labelled factor, the level of each code
    covariates: list[str] = []
    predictions: list[str] = []  # the columns that are scored as theories
    vignettes: bool = False  # there are several, and they are not a factor
    candidates: bool = False  # in a learning study, people chose among graphs
    conditions: list[str] = []  # the columns whose combinations are the conditions
    scenario: list[str] = []  # those of them that theories read
    axes: list[str] = []  # the probabilities that the surface runs along
    conditions_in_order: list[str] = []  # of a learning study, by name
    size: int = 0  # of a learning study: the devices that are possible, summed over its trials
    left_out: dict[str, str] = {}  # what the design does not allow, and why

    @property
    def ratings(self) -> dict[str, Response]:
        """The responses that surfaces are fitted to: judgment and confidence, where they exist."""
        return {name: self.responses[name] for name in RATINGS if name in self.responses}

    @property
    def predicted_by(self) -> list[str]:
        """The columns that settle what every theory predicts of a trial."""
        return [*self.conditions, *self.predictions]

    def lacks(self, names: Iterable[str]) -> bool:
        """Return whether any of the named stages is left out of this study."""
        return any(name in self.left_out for name in names)

    def require(self, name: str) -> None:
        """Raise a `UserError` that gives the reason if the named stage is left out."""
        if name in self.left_out:
            raise UserError(f"This study has no {name}. {self.left_out[name]}")


def read_design(path: Path | str) -> Design:
    """Read the design that cleaning saved as JSON."""
    return Design.model_validate_json(Path(path).read_bytes())
