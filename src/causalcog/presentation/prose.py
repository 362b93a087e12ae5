"""Small pieces of generated sentences."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from causalcog.study.design import Response

MINUS = "\N{MINUS SIGN}"


def number(value: float, digits: int = 2) -> str:
    return f"{value:z,.{digits}f}".replace("-", MINUS)


def p_value(p: float) -> str:
    """
    >>> p_value(0.00004), p_value(0.0496), p_value(0.3)
    ('p < .001', 'p = .0496', 'p = .300')
    """
    digits = 4 if 0.0495 <= p < 0.05 else 3
    return "p < .001" if p < 0.001 else f"p = {p:.{digits}f}".replace("= 0", "= ")


@dataclass(frozen=True)
class Scale:
    """How readers see a value that tables hold on a scale from 0 to 1."""

    low: float = 0
    span: float = 1
    digits: int = 2
    unit: str = ""
    unit_of_differences: str = ""

    @classmethod
    def of(cls, response: Response) -> "Scale":
        if response.kind not in ("slider", "ordinal"):
            return PERCENT
        span = response.high - response.low
        return cls(response.low, span, 1 if span >= 20 else 2 if span > 1 else 3)

    def value(self, row: Mapping[str, Any] | Any, column: str, interval: bool = True) -> str:
        return self._text(row, column, self.low, self.unit, interval)

    def difference(self, row: Mapping[str, Any] | Any, column: str = "difference") -> str:
        return self._text(row, column, 0, self.unit_of_differences, True)

    def _text(self, row: Any, column: str, start: float, unit: str, interval: bool) -> str:
        text = number(start + self.span * row[column], self.digits) + unit
        if not interval or math.isnan(row["low95"]):
            return text
        low, high = (
            number(start + self.span * row[end], self.digits) for end in ("low95", "high95")
        )
        return f"{text} [{low}, {high}]"


PLAIN, PERCENT = Scale(), Scale(0, 100, 1, "%", " points")


def is_clear(rows: Any) -> Any:
    """Whether an interval excludes zero, for one row or for a table."""
    return (rows["low95"] > 0) | (rows["high95"] < 0)
