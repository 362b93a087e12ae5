"""Converts between typed values and the text of cells, including JSON in a cell."""

import json
import re
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from causalcog.data.spelling import UNREADABLE, as_number
from causalcog.tables import map_distinct

# Read as a number, these would lose a zero, a digit or their meaning: 007, a long id, 1,234.
NOT_QUITE_A_NUMBER = re.compile(r"[+-]?(0\d|\d{16}|[1-9]\d{0,2},\d{3}$|\d+[eE]\d+$)")


def as_text(value: Any) -> str:
    """Return a value as a cell would spell it. Lists and dictionaries become JSON.

    >>> [as_text(one) for one in (80.0, np.float32(0.3), None, True, {"Q0": np.array([1, 2])})]
    ['80', '0.3', '', 'true', '{"Q0": [1, 2]}']
    """
    if isinstance(value, str):
        return value
    if isinstance(value, dict | list | tuple | np.ndarray):
        return json.dumps(value, ensure_ascii=False, default=_plain)
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    if isinstance(value, bool | np.bool_):
        return str(value).lower()
    return "" if pd.isna(value) else str(value).removesuffix(".0")


def _plain(value: Any) -> Any:
    return value.tolist() if hasattr(value, "tolist") else str(value)


def as_cells(table: pd.DataFrame) -> pd.DataFrame:
    """Return a table as columns of text, which are named by position."""

    def text(column: pd.Series) -> pd.Series:
        if column.dtype == object:  # it may hold lists, and True would pass for 1
            return column.map(as_text).astype("category")
        return map_distinct(column, as_text, "category")

    return pd.DataFrame({n: text(table.iloc[:, n]) for n in range(table.shape[1])}, table.index)


def as_values(cells: pd.Series) -> pd.Series:
    """Return cells as numbers if all are, and otherwise as text. An empty cell is missing."""
    text = map_distinct(cells, lambda cell: cell.strip() or None)
    given = [cell for cell in text.dropna().unique() if cell != "NA"]
    if any(as_number(cell) is None or NOT_QUITE_A_NUMBER.match(cell) for cell in given):
        return text.astype("str")
    numbers = map_distinct(cells, lambda cell: as_number(cell.strip()), float)
    return numbers.astype(int) if numbers.mod(1).eq(0).all() else numbers


def inner_cells(cells: pd.Series, name: str) -> dict[str, pd.Series]:
    """Return a column for each key of the JSON objects in these cells, named as `name.key`."""
    codes, distinct = pd.factorize(cells)
    rows, broken = [], []
    for number, cell in enumerate(distinct):
        try:
            rows.append(dict(_flatten(json.loads(cell), name)) if cell.lstrip()[:1] == "{" else {})
        except (ValueError, RecursionError):
            rows.append({})
            broken.append(number)
    table = pd.DataFrame(rows, dtype=object).fillna("")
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
