"""Result tables on disk: CSV that is the same for one seed and safe in a spreadsheet."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

import numpy as np
import pandas as pd

from causalcog.files import atomic

type Tables = Mapping[str, pd.DataFrame]

# Columns of users' words. "007", "NA" and "true" in them are text.
TEXT_COLUMNS = (
    *("participant", "structure", "vignette", "condition", "other", "set", "model", "variable"),
    *("level", "reason", "note", "claim", "published", "label", "statement", "file", "sha256"),
)
# What a spreadsheet would run as a formula, and the apostrophe that guards against it.
FORMULA = re.compile(r"(?![+-]?[\d.]+$)[=+\-@\t\r']")


def map_distinct(values: pd.Series, function: Callable, dtype: type = object) -> pd.Series:
    """Apply a function once to each distinct value."""
    codes, distinct = pd.factorize(values, use_na_sentinel=False)
    results: np.ndarray = np.array([function(value) for value in distinct], dtype=dtype)
    return pd.Series(results[codes], index=values.index, dtype=dtype)


def _guard(value: object) -> object:
    return f"'{value}" if isinstance(value, str) and FORMULA.match(value) else value


def write_table(table: pd.DataFrame, path: Path | str) -> None:
    text = table.select_dtypes(exclude=["number", "bool"])
    guarded = table.assign(**{name: map_distinct(text[name], _guard) for name in text})
    with atomic(path) as scratch:
        guarded.to_csv(scratch, index=False, float_format="%.10g", lineterminator="\n")


def read_table(path: Path | str) -> pd.DataFrame:
    """Read what `write_table` wrote. An empty cell of text is "", and one of numbers is NaN."""
    options = {"keep_default_na": False, "na_values": [""], "low_memory": False}
    table = pd.read_csv(path, dtype=dict.fromkeys(TEXT_COLUMNS, str), **options)
    for name in table.select_dtypes(include="str"):
        unguarded = map_distinct(table[name].fillna(""), lambda value: value.removeprefix("'"))
        table[name] = unguarded.astype(str)
    return table


def read_tables(paths: Iterable[Path | str]) -> Tables:
    """Tables by the stems of their files. One that was left out reads as empty."""
    return defaultdict(pd.DataFrame, {Path(path).stem: read_table(path) for path in paths})


def write_tables(tables: Tables, paths: Iterable[Path | str]) -> None:
    """Write to each path the table named by its stem, or a stub where it was left out."""
    for path in paths:
        write_table(tables.get(Path(path).stem, pd.DataFrame(columns=["left_out"])), path)


def select(table: pd.DataFrame, **equal: object) -> pd.DataFrame:
    """The rows whose columns have the given values."""
    keep = np.ones(len(table), dtype=bool)
    for column, value in equal.items():
        keep &= (table[column] == value).to_numpy()
    return table[keep]
