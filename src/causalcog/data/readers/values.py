"""Converts between typed values and the text of cells, including JSON in a cell."""

import json
import re
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import pandas as pd

from causalcog.data.spelling import ABSENT, NOT_AVAILABLE, UNREADABLE, as_number, value_key
from causalcog.tables import map_distinct

# Read as a number, these would lose a zero, a digit or their meaning: 007, a long id, 1,234.
NOT_QUITE_A_NUMBER = re.compile(r"[+-]?(0\d|\d{16}|[1-9]\d{0,2},\d{3}$|\d+[eE]\d+$)")


def as_text(value: Any) -> str:
    """Return a value as a cell would spell it. Lists and dictionaries become JSON.

    >>> [as_text(one) for one in (80.0, np.float32(0.3), None, True, {"Q0": np.array([1, 2])})]
    ['80', '0.3', '', 'true', '{"Q0": [1, 2]}']
    """
    if isinstance(value, str):  # JSON can hold half of an emoji, which is not text
        return value if value.isascii() else value.encode(errors="replace").decode()
    if isinstance(value, dict | list | tuple | np.ndarray):
        return as_text(json.dumps(value, ensure_ascii=False, default=_plain))
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    if isinstance(value, bool | np.bool_):
        return str(value).lower()
    return "" if pd.isna(value) else str(value).removesuffix(".0")


def _plain(value: Any) -> Any:
    return value.tolist() if hasattr(value, "tolist") else str(value)


def as_cells(table: pd.DataFrame, from_json: bool = False) -> pd.DataFrame:
    """Return a table as columns of text, which are named by position."""

    def keyed(value: Any) -> str:
        return ABSENT if isinstance(value, float) and np.isnan(value) else as_text(value)

    def text(column: pd.Series) -> pd.Series:
        if column.dtype == object:  # it may hold lists, and True would pass for 1
            return column.map(keyed if from_json else as_text).astype("category")
        return map_distinct(column, as_text, "category")

    return pd.DataFrame({n: text(table.iloc[:, n]) for n in range(table.shape[1])}, table.index)


def as_values(cells: pd.Series, is_number: bool) -> pd.Series:
    """Return cells as numbers if all are, and otherwise as text. An empty cell is missing.

    Unless the column `is_number` to the study, it stays text where 1.1 and 1.10 would become one.
    """
    text = map_distinct(cells, lambda cell: cell.strip() or None)
    missing = set(map(value_key, NOT_AVAILABLE))
    given = {c: as_number(c) for c in text.dropna().unique() if value_key(c) not in missing}
    if None in given.values() or any(map(NOT_QUITE_A_NUMBER.match, given)):
        return text.astype("str")
    fractions = [number for number in given.values() if number and number % 1]
    if len(set(fractions)) < len(fractions) and not is_number:
        return text.astype("str")
    numbers = map_distinct(text, given.get, float)
    return numbers.astype(int) if numbers.mod(1).eq(0).all() else numbers


def inner_cells(cells: pd.Series, name: str, wanted: Callable[[str], bool]) -> dict[str, pd.Series]:
    """Return a column for each `wanted` key of the JSON objects in these cells, as `name.key`."""
    codes, distinct = pd.factorize(cells)
    rows, broken = [], []
    for number, cell in enumerate(distinct):
        try:
            inner = _flatten(json.loads(cell), name) if cell.lstrip()[:1] == "{" else ()
            rows.append({key: value for key, value in inner if wanted(key)})
        except ValueError, RecursionError:
            rows.append({})
            broken.append(number)
    table = pd.DataFrame(rows, dtype=object).fillna(ABSENT)
    table.iloc[np.flatnonzero(distinct.isin(NOT_AVAILABLE))] = ""
    table.iloc[broken] = f"{UNREADABLE}is in a cell whose JSON is cut off or damaged"
    return {
        key: one.astype("category").take(codes).set_axis(cells.index) for key, one in table.items()
    }


def _flatten(value: Any, name: str) -> Iterator[tuple[str, str]]:
    if isinstance(value, str) and value.startswith('{"') and value.endswith("}"):
        value = json.loads(value)  # older jsPsych stores answers as JSON within JSON
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from _flatten(inner, f"{name}.{key}")
    else:
        yield name, as_text(value)
