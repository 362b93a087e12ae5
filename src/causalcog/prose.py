"""Small pieces of generated sentences."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd


def listed(items: Iterable[str], joiner: str = "and") -> str:
    """
    >>> listed("abc"), listed("a")
    ('a, b and c', 'a')
    """
    *rest, last = items
    return f"{', '.join(rest)} {joiner} {last}" if rest else last


def counted(number: float, noun: str) -> str:
    """
    >>> counted(1, "cell"), counted(1200, "cell")
    ('1 cell', '1,200 cells')
    """
    return f"{number:,.0f} {noun}{'' if number == 1 else 's'}"


def with_interval(
    row: pd.Series, column: str, times: float = 1, digits: int = 2, unit: str = ""
) -> str:
    value, low, high = (f"{times * row[name]:z.{digits}f}" for name in (column, "low95", "high95"))
    return f"{value}{unit} [{low}, {high}]" if pd.notna(row["low95"]) else f"{value}{unit}"


def percent(row: pd.Series, column: str = "share") -> str:
    return with_interval(row, column, 100, 1, "%")


def points(row: pd.Series) -> str:
    return with_interval(row, "difference", 100, 1, " points")


def excludes_zero(rows: pd.DataFrame) -> pd.Series:
    return (rows["low95"] > 0) | (rows["high95"] < 0)


def cell(value: Any) -> str:
    """A table's value as a reader sees it.

    >>> [cell(value) for value in (17412.0, 0.87654, 36.935, 1e-12, float("nan"), True)]
    ['17,412', '0.877', '36.94', '< 0.001', '', 'yes']
    """
    if isinstance(value, bool | np.bool_):
        return "yes" if value else "no"
    if not isinstance(value, int | float | np.number):
        return str(value)
    value = float(value)
    if np.isnan(value):
        return ""
    if value == np.round(value) or abs(value) >= 1000:
        return f"{value:,.0f}"
    if 0 < value < 0.0005:
        return "< 0.001"
    return f"{value:z.3f}" if abs(value) < 10 else f"{value:.2f}"
