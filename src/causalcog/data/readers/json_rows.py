"""Finds the rows in a JSON file, in the forms that experiments and data frames save."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from math import inf
from pathlib import Path
from typing import Any

import pandas as pd

from causalcog.data.readers.header import Wanted
from causalcog.data.readers.limits import require_cells
from causalcog.errors import UserError

START = re.compile(r"\S")
SMALL = 10**6  # cells
RARE = 0.01  # of the rows


def values_in(path: Path, text: str) -> Iterator[Any]:
    """Yield the JSON values that follow one another in a text, as in JSON Lines."""
    decoder, position = json.JSONDecoder(parse_constant={"Infinity": inf, "-Infinity": -inf}.get), 0
    while start := START.search(text, position):
        try:
            value, position = decoder.raw_decode(text, start.start())
        except json.JSONDecodeError as error:
            where = f"line {error.lineno}, character {error.colno}"
            raise UserError(f"{path}, {where}: its JSON is cut off or damaged") from None
        yield value


def _rows(value: Any, wanted: Wanted) -> list:
    """Return the rows in lists of any depth, or in an object of rows or of numbered cells."""
    if isinstance(value, list):
        return [
            row for one in value for row in (_rows(one, wanted) if isinstance(one, list) else [one])
        ]
    if not (
        isinstance(value, dict) and all(isinstance(one, dict | list) for one in value.values())
    ):
        return [value]
    if not any(map(wanted, value)):
        inner = _rows(list(value.values()), wanted)
        keys = {key for row in inner if isinstance(row, dict) for key in row}
        return inner if any(map(wanted, keys)) else [value]
    numbers = {tuple(one) if isinstance(one, dict) else () for one in value.values()}
    if len(numbers) == 1 and "".join(own := numbers.pop()).isdecimal():  # as pandas saves columns
        return [{name: cells[number] for name, cells in value.items()} for number in own]
    return [value]


def table_of(path: Path, values: list, wanted: Wanted, keep_all: bool) -> pd.DataFrame:
    """Return the rows in these JSON values. A null is None, and an absent key is NaN.

    Unless `keep_all`, a large table leaves out the rare keys that are not `wanted`.
    """
    rows = [row for value in values for row in _rows(value, wanted)]
    if not all(isinstance(row, dict) for row in rows):
        raise UserError(
            f"{path}: JSON must hold an object for each row, with a key for each column"
        )
    counts = Counter(key for row in rows for key in row)
    least = 0 if keep_all or len(rows) * len(counts) < SMALL else RARE * len(rows)
    keys = [key for key, count in counts.items() if count >= least or wanted(key)]
    require_cells(path, len(rows) * len(keys))
    return pd.DataFrame(rows, columns=keys, dtype=object)  # or long ids would become floats
