"""Reads the file of published numbers and conclusions that a study asks to have audited."""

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
    """Describes another value by how it differs from a claim's own.

    It is looked up with this table, column or rows in place of the claim's, then multiplied by
    `times` and added to `plus`. `if_empty` stands in where the run has no such value.
    """

    table: str | None = None
    column: str | None = None
    where: dict[str, str] = {}
    times: float = 1
    plus: float = 0
    if_empty: float | None = None

    @property
    def explains(self) -> bool:
        """Return whether the change names another value, or a slipped sign or decimal point.

        Any other sum or factor explains nothing, since any gap can be typed in as one.
        """
        slipped = self.times != 0 and math.log10(abs(self.times)) % 1 == 0
        return bool(self.table or self.column or self.where) or (slipped and not self.plus)


class Lookup(Strict):
    """Says where to find a number in this run's tables.

    `where` picks the rows, `take` reduces several to one number, and `times` scales it.
    """

    table: str
    column: str
    where: dict[str, str | list[str]] = {}
    take: Literal["min", "max", "sum"] | None = None
    times: float = 1


class Known(Strict):
    """Gives a reason for a difference, with the check that must pass for it to count."""

    reason: str
    equals: Change | None = None
    between: tuple[Change, Change] | None = None

    @model_validator(mode="after")
    def _one_check(self) -> Self:
        if (self.equals is None) == (self.between is None):
            raise ValueError("a reason needs one check: `equals` or `between`")
        return self


class Claim(Lookup):
    """Holds a number as the paper printed it, and where to find this run's value of it.

    `allowance` is how far the two may differ beyond rounding.
    """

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
        """Return half a unit in the last printed place."""
        return 10.0 ** int(Decimal(self.published).as_tuple().exponent) / 2

    def with_ends(self) -> Iterator[Claim]:
        """Yield the claim, and then a claim for each end of its interval if it has one."""
        yield self
        ends = zip(("low", "high"), ("lower", "upper"), self.interval or (), self.interval_columns)
        for suffix, side, printed, column in ends:
            update = {
                "claim": f"{self.claim}_{suffix}",
                "label": self.label and f"{self.label}, {side} end",
                "published": printed,
                "column": column,
                "allowance": self.interval_allowance,
                "known": self.known if self.known and self.known.equals else None,
            }
            yield self.model_copy(update=update)


class Finding(Lookup):
    """Names a number that bears on a conclusion. With no test, it is given for context."""

    label: str
    above: float | None = None
    below: float | None = None
    interval: Literal["above_zero", "below_zero", "spans_zero"] | None = None
    interval_columns: tuple[str, str] = ("low95", "high95")


class Conclusion(Strict):
    """Holds one of the paper's conclusions, and the findings by which it is judged."""

    statement: str
    note: str = ""
    findings: list[Finding] = Field(min_length=1)


def _flatten(items: Any, shared: dict) -> Iterator[Any]:
    """Yield the claims one by one. An item with `claims` of its own passes them its keys."""
    for item in items:
        if not isinstance(item, dict) or not isinstance(item.get("where", {}), dict):
            yield item
            continue
        merged = shared | item | {"where": shared.get("where", {}) | item.get("where", {})}
        yield from _flatten(merged.pop("claims"), merged) if "claims" in merged else [merged]


class Published(Strict):
    """Holds the whole file: a paper's numbers and its conclusions."""

    note: str = ""
    figure: str = ""
    claims: list[Claim] = []
    conclusions: list[Conclusion] = []

    @property
    def tables(self) -> set[str]:
        """Return the name of every table in which the file looks something up."""
        known = [claim.known for claim in self.claims if claim.known]
        changes = [change for one in known for change in one.between or [one.equals] if change]
        findings = [finding for one in self.conclusions for finding in one.findings]
        lookups: list[Lookup | Change] = [*self.claims, *findings, *changes]
        return {one.table for one in lookups if one.table}

    @field_validator("claims", mode="before")
    @classmethod
    def _ungroup(cls, items: Any) -> Any:
        return list(_flatten(items, {})) if isinstance(items, list) else items


def load_published(path: Path | str) -> Published:
    """Read and validate a file of published numbers, keeping each as it was printed."""
    return validate(Published, read_yaml(Path(path), typed=False), path)


def audited_tables(study: Study) -> set[str]:
    """Name the tables that a study's published numbers are looked up in, if it lists any."""
    return load_published(study.published).tables if study.published else set()
