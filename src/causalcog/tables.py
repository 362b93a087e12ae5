"""Writes and reads the tables of results.

Users get CSV that is the same for one seed and safe in a spreadsheet. Later steps read a typed
twin, which is a Feather file.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd

from causalcog.files import RECORDS, atomic

type Tables = Mapping[str, pd.DataFrame]

# What a spreadsheet would run as a formula, and the apostrophe that guards against it.
FORMULA = re.compile(r"(?![+-]?[\d.]+$)[=+\-@\t\r']")


def map_distinct(values: pd.Series, function: Callable, dtype: type | str = object) -> pd.Series:
    """Apply a function once to each distinct value."""
    codes, distinct = pd.factorize(values, use_na_sentinel=False)
    results = [function(value) for value in distinct.to_numpy()]
    return pd.Series(pd.Series(results, dtype=dtype).array.take(codes), values.index, dtype)


def _csv_cell(value: object) -> object:
    if isinstance(value, float):
        return "" if np.isnan(value) else f"{value:.10g}"
    return f"'{value}" if isinstance(value, str) and FORMULA.match(value) else value


def write_csv(table: pd.DataFrame, path: Path | str) -> None:
    """Write a table as CSV, with ten significant digits and no cell that could run as a formula."""
    text = table.select_dtypes(exclude=["integer", "bool"])
    cells = table.assign(**{name: map_distinct(text[name], _csv_cell, "category") for name in text})
    with atomic(path) as scratch:
        cells.to_csv(scratch, index=False, header=list(map(_csv_cell, table)), lineterminator="\n")


def typed_twin(table: Path | str) -> Path:
    """Return where the typed copy of a study's `clean.csv`, or of one of its tables, is kept."""
    table = Path(table)
    folder = table.parent if table.stem == "clean" else table.parents[1]
    return folder / RECORDS / "tables" / f"{table.stem}.feather"


def write_table(table: pd.DataFrame, path: Path | str) -> None:
    """Write a table as CSV at `path`, and as its typed twin."""
    write_part(table, typed_twin(path))
    write_csv(table, path)


def read_table(path: Path | str) -> pd.DataFrame:
    """Read a table from its typed twin, given the path of its CSV."""
    return pd.read_feather(typed_twin(path))


def write_part(table: pd.DataFrame, path: Path | str) -> None:
    """Write a Feather file that no user reads, such as one job's share of a table."""
    with atomic(path) as scratch:
        table.reset_index(drop=True).to_feather(scratch)


def read_parts(paths: Iterable[Path | str]) -> pd.DataFrame:
    """Read the files that `write_part` wrote into one table, which is empty if there are none."""
    return pd.concat([*map(pd.read_feather, paths), pd.DataFrame()], ignore_index=True)


class StoredTables(Mapping[str, pd.DataFrame]):
    """This maps the stems of files to their tables, and reads each when it is first asked for.

    `labels` replaces the names of theories, where the tables are for readers.
    """

    def __init__(
        self, paths: Iterable[Path | str], labels: Mapping[str, str] | None = None
    ) -> None:
        self._paths = {path.stem: path for path in map(Path, paths) if path.suffix == ".csv"}
        renamed = dict.fromkeys(["model", "other"], labels)
        self._read = cache(lambda p: read_table(p).replace(renamed) if labels else read_table(p))

    def __getitem__(self, name: str) -> pd.DataFrame:
        return self._read(self._paths[name])

    def __iter__(self) -> Iterator[str]:
        return iter(self._paths)

    def __len__(self) -> int:
        return len(self._paths)


def write_tables(tables: Tables, paths: Iterable[Path | str]) -> None:
    """Write to each CSV path the table named by its stem, or a stub where it was left out."""
    places = {path.stem: path for path in map(Path, paths) if path.suffix == ".csv"}
    if undeclared := tables.keys() - places.keys():
        raise KeyError(f"no output is declared for the tables {sorted(undeclared)}")
    for name, path in places.items():
        write_table(tables.get(name, pd.DataFrame(columns=["left_out"])), path)


def select(table: pd.DataFrame, **equal: object) -> pd.DataFrame:
    """Return the rows whose columns have the given values."""
    keep = np.ones(len(table), dtype=bool)
    for column, value in equal.items():
        keep &= (table[column] == value).to_numpy()
    return table[keep]
