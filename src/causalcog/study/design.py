"""A study's design, which cleaning settles once for all later steps."""

from collections.abc import Iterable
from pathlib import Path
from typing import Literal

from causalcog.errors import UserError
from causalcog.validation import Strict

# What only some studies have. Each is a key of `Design.left_out` where the data do not allow it.
STAGES = {"ratings": ("theories", "predictions", "surfaces"), "learning": ("replay", "curves")}

type Level = float | str
type ResponseKind = Literal["slider", "ordinal", "binary", "choice", "share"]


class Response(Strict):
    kind: ResponseKind
    low: float = 0  # the ends of the study's own scale; tables run from 0 to 1
    high: float = 1
    points: int = 0  # of an ordinal or binary scale
    anchor: int = 0  # and its cutpoint, from 0, that is nearest the median answer


class Design(Strict):
    kind: Literal["ratings", "learning"]
    simulated: bool
    responses: dict[str, Response]
    factors: dict[str, list[Level]]  # what means and effects go by, with levels in order
    within: bool  # someone is in several conditions
    conditions: list[str] = []  # the columns whose combinations are the conditions
    scenario: list[str] = []  # those of them that theories read
    axes: list[str] = []  # the probabilities that the surface runs along
    conditions_in_order: list[str] = []  # of a learning study, by name
    size: int = 0  # of a learning study: the devices that are possible, summed over its trials
    left_out: dict[str, str] = {}  # what the design does not allow, and why

    def lacks(self, names: Iterable[str]) -> bool:
        return any(name in self.left_out for name in names)

    def require(self, name: str) -> None:
        if name in self.left_out:
            raise UserError(f"This study has no {name}. {self.left_out[name]}")


def read_design(path: Path | str) -> Design:
    return Design.model_validate_json(Path(path).read_bytes())
