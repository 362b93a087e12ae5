"""Small pieces of generated sentences."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from causalcog.study.design import Response

MINUS = "\N{MINUS SIGN}"


def number(value: float, digits: int = 2) -> str:
    """Format a number with `digits` decimals, thousands commas and a true minus sign."""
    return f"{value:z,.{digits}f}".replace("-", MINUS)


def p_value(p: float) -> str:
    """Format a p value, with a fourth decimal where three would round it up to .050.

    >>> p_value(0.00004), p_value(0.0496), p_value(0.3)
    ('p < .001', 'p = .0496', 'p = .300')
    """
    digits = 4 if 0.0495 <= p < 0.05 else 3
    return "p < .001" if p < 0.001 else f"p = {p:.{digits}f}".replace("= 0", "= ")


@dataclass(frozen=True)
class Scale:
    """A scale says how readers see a value that tables hold from 0 to 1."""

    low: float = 0
    span: float = 1
    digits: int = 2
    unit: str = ""
    unit_of_differences: str = ""

    @classmethod
    def of(cls, response: Response) -> Scale:
        """Return a rating's own scale, or per cent for any other kind of response."""
        if response.traits.is_share:
            return PERCENT
        span = response.high - response.low
        return cls(response.low, span, 1 if span >= 20 else 2 if span > 1 else 3)

    def shown(self, table: Any, *values: str) -> Any:
        """Return a table with its `mean` or other `values`, and any interval, on this scale."""
        columns = table.columns.intersection(["mean", *values, "low95", "high95"])
        return table.assign(**{name: self.low + self.span * table[name] for name in columns})

    def value(self, row: Mapping[str, Any] | Any, column: str, interval: bool = True) -> str:
        """Format `row[column]` and, if it is known and asked for, its 95% interval."""
        return self._text(row, column, self.low, self.unit, interval)

    def difference(self, row: Mapping[str, Any] | Any, column: str = "difference") -> str:
        """Format `row[column]` as a difference of two values, with its 95% interval if known."""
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
    """Return whether the 95% interval excludes zero, for one row or for each row of a table."""
    return (rows["low95"] > 0) | (rows["high95"] < 0)
