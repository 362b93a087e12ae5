"""The file of published numbers and conclusions that a study asks to have audited."""

import math
from collections.abc import Iterator
from decimal import Decimal
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import Field, NonNegativeFloat, field_validator, model_validator

from causalcog.study.schema import Study
from causalcog.validation import Strict, read_yaml, validate

Printed = Annotated[str, Field(pattern=r"^[+-]?(\d+\.?\d*|\.\d+)$")]


class Change(Strict):
    """Another value, as it differs from a claim's own."""

    table: str | None = None
    column: str | None = None
    where: dict[str, str] = {}
    times: float = 1
    plus: float = 0
    if_empty: float | None = None

    @property
    def explains(self) -> bool:
        """Any gap can be typed in as a sum or a factor. A slipped sign or decimal point cannot."""
        slipped = self.times != 0 and math.log10(abs(self.times)) % 1 == 0
        return bool(self.table or self.column or self.where) or (slipped and not self.plus)


class Lookup(Strict):
    """A number in this run's tables."""

    table: str
    column: str
    where: dict[str, str | list[str]] = {}
    take: Literal["min", "max", "sum"] | None = None
    times: float = 1


class Known(Strict):
    """A reason for a difference, with the check that must pass for it to count."""

    reason: str
    equals: Change | None = None
    between: tuple[Change, Change] | None = None

    @model_validator(mode="after")
    def _one_check(self) -> Self:
        if (self.equals is None) == (self.between is None):
            raise ValueError("a reason needs one check: `equals` or `between`")
        return self


class Claim(Lookup):
    claim: str
    label: str = ""
    published: Printed
    allowance: NonNegativeFloat = 0
    known: Known | None = None
    interval: tuple[Printed, Printed] | None = None
    interval_columns: tuple[str, str] = ("low95", "high95")
    interval_allowance: NonNegativeFloat = 0

    @property
    def rounding(self) -> float:
        """Half a unit in the last printed place."""
        return 10.0 ** int(Decimal(self.published).as_tuple().exponent) / 2

    def with_ends(self) -> Iterator["Claim"]:
        """The claim, then one for each end of its interval."""
        yield self
        for end, printed, column in zip(
            ("low", "high"), self.interval or (), self.interval_columns
        ):
            known = self.known if self.known and self.known.equals else None
            own = {"claim": f"{self.claim}_{end}", "published": printed, "column": column}
            own["label"] = self.label and f"{self.label}, {end}er end".replace(
                "higher end", "upper end"
            )
            yield self.model_copy(
                update=own | {"allowance": self.interval_allowance, "known": known}
            )


class Finding(Lookup):
    """A number that bears on a conclusion. With no test, it is given for context."""

    label: str
    above: float | None = None
    below: float | None = None
    interval: Literal["above_zero", "below_zero", "spans_zero"] | None = None
    interval_columns: tuple[str, str] = ("low95", "high95")


class Conclusion(Strict):
    statement: str
    note: str = ""
    findings: list[Finding] = Field(min_length=1)


def _flatten(items: Any, shared: dict) -> Iterator[Any]:
    """A group is an item with `claims` of its own, which inherit its other keys."""
    for item in items:
        if not isinstance(item, dict) or not isinstance(item.get("where", {}), dict):
            yield item
            continue
        merged = shared | item | {"where": shared.get("where", {}) | item.get("where", {})}
        yield from _flatten(merged.pop("claims"), merged) if "claims" in merged else [merged]


class Published(Strict):
    note: str = ""
    claims: list[Claim] = []
    conclusions: list[Conclusion] = []

    @property
    def tables(self) -> set[str]:
        """All that it names."""
        known = [claim.known for claim in self.claims if claim.known]
        changes = [change for one in known for change in one.between or [one.equals] if change]
        findings = [finding for one in self.conclusions for finding in one.findings]
        tables = [*(one.table for one in self.claims), *(one.table for one in findings)]
        return set(filter(None, [*tables, *(one.table for one in changes)]))

    @field_validator("claims", mode="before")
    @classmethod
    def _ungroup(cls, items: Any) -> Any:
        return list(_flatten(items, {})) if isinstance(items, list) else items


def load_published(path: Path | str) -> Published:
    return validate(Published, read_yaml(Path(path), typed=False), path)


def audited_tables(study: Study) -> set[str]:
    """Name the tables that a study's published numbers are looked up in, if it lists any."""
    return load_published(study.published).tables if study.published else set()
