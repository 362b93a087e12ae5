"""Reads the formats that name their own columns, importing each library on use.

Every reader takes a path and the `name` of a table, which formats with only one table ignore.
"""

import bz2
import gzip
import json
import lzma
import shutil
import sqlite3
import tempfile
import warnings
from collections.abc import Mapping
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Any

import pandas as pd

from causalcog.data.readers.limits import MAX_BYTES, require_cells, require_size
from causalcog.data.readers.text import decoded
from causalcog.errors import UserError, suggestion
from causalcog.files import with_journals

CODE = ".code"  # after an SPSS column's name: the numbers behind its labels
COMPRESSORS: dict[bytes, Any] = {b"\x1f\x8b": gzip, b"BZ": bz2, b"\xfd7": lzma}


def _pick_table(path: Path, tables: list[str], name: str | None) -> str:
    """Return the name of the table to read: the one that was asked for, or the only one."""
    if not tables:
        raise UserError(f"{path}: it holds no table")
    if name is None and len(tables) > 1:
        raise UserError(f"{path}: it holds the tables {tables}. Name one with `table`")
    if name is not None and name not in tables:
        raise UserError(f"{path}: no table is named {name!r}.{suggestion(name, tables)}")
    return name or tables[0]


def _from_records(path: Path, records: list) -> pd.DataFrame:
    if not all(isinstance(record, dict) for record in records):
        raise UserError(
            f"{path}: JSON must hold an object for each row, with a key for each column"
        )
    return pd.DataFrame(records, dtype=object)  # or long ids beside a null would become floats


def read_json(path: Path, name: str | None) -> pd.DataFrame:
    """Read a list of rows, the list under the key `name`, or one object, which is one row."""
    content = json.loads(decoded(path, None).strip() or "[]")
    if isinstance(content, dict) and name is not None:
        content = content[_pick_table(path, list(content), name)]
    return _from_records(path, content if isinstance(content, list) else [content])


def read_json_lines(path: Path, name: str | None) -> pd.DataFrame:
    """Read a file whose lines are rows or, as jsPsych stores each participant, lists of rows."""
    lines = (json.loads(line) for line in decoded(path, None).split("\n") if line.strip())
    rows = [row for line in lines for row in (line if isinstance(line, list) else [line])]
    return _from_records(path, rows)


def read_sqlite(path: Path, name: str | None) -> pd.DataFrame:
    """Read one table from a copy, since even a reader leaves files beside a database in use."""
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        for part in filter(Path.is_file, with_journals(path)):
            shutil.copyfile(part, Path(folder, part.name))
        database = stack.enter_context(closing(sqlite3.connect(Path(folder, path.name))))
        # A file that was cut short would otherwise read as one with fewer rows.
        if (verdict := database.execute("PRAGMA quick_check(1)").fetchone()[0]) != "ok":
            raise sqlite3.DatabaseError(verdict)
        listing = "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT GLOB 'sqlite_*'"
        table = _pick_table(path, [row[0] for row in database.execute(listing)], name)
        rows = database.execute('SELECT * FROM "{}"'.format(table.replace('"', '""')))
        return pd.DataFrame(list(rows), columns=[one[0] for one in rows.description], dtype=object)


def read_parquet(path: Path, name: str | None) -> pd.DataFrame:
    """Read a Parquet file, after checking the size that it declares."""
    from pyarrow import parquet

    with parquet.ParquetFile(path) as file:
        about = file.metadata
        require_cells(path, about.num_rows * about.num_columns)
        groups = map(about.row_group, range(about.num_row_groups))
        require_size(path, sum(group.total_byte_size for group in groups))
        return file.read().to_pandas(integer_object_nulls=True, ignore_metadata=True)


def read_spss(path: Path, name: str | None) -> pd.DataFrame:
    """Read an SPSS file. A labelled column gives its labels, and `<column>.code` its numbers."""
    import pyreadstat

    about = pyreadstat.read_sav(path, metadataonly=True)[1]
    require_cells(path, (about.number_rows or 0) * len(about.column_names))
    codes = pyreadstat.read_sav(path)[0]
    labelled = [column for column in about.variable_value_labels if column in codes]
    words = {
        one: codes[one].astype(object).replace(about.variable_value_labels[one]) for one in labelled
    }
    return pd.concat([codes.assign(**words), codes[labelled].add_suffix(CODE)], axis=1)


def read_r(path: Path, name: str | None) -> pd.DataFrame:
    """Read one data frame from an R file."""
    import rdata

    with path.open("rb") as file:
        compressor = COMPRESSORS.get(file.read(2))
    with compressor.open(path) if compressor else path.open("rb") as file:
        content = file.read(MAX_BYTES + 1)
    require_size(path, len(content))
    with warnings.catch_warnings(action="ignore"):  # of classes that it reads as plain values
        parsed = rdata.parser.parse_data(content)
        _order_by_rows(parsed.object)
        found = rdata.conversion.convert(parsed)
    objects = found if isinstance(found, Mapping) else {"": found}
    tables = {str(key): one for key, one in objects.items() if isinstance(one, pd.DataFrame)}
    return tables[_pick_table(path, list(tables), name)].reset_index(drop=True)


def _order_by_rows(node: Any) -> None:
    """Put the cells of each matrix of lists in order by rows, in place.

    R stores a matrix by columns. For a matrix of lists, rdata drops the shape and so would
    transpose every graph.
    """
    attribute = node.attributes if node.info.type.name == "VEC" else None
    while attribute is not None and attribute.info.type.name == "LIST":  # R's linked list
        name, (value, attribute) = attribute.tag.referenced_object or attribute.tag, attribute.value
        if name.value.value == b"dim" and len(value.value) == 2:
            rows = int(value.value[0])
            node.value[:] = [cell for row in range(rows) for cell in node.value[row::rows]]
    for child in node.value if isinstance(node.value, list | tuple) else ():
        if isinstance(child, type(node)):
            _order_by_rows(child)
