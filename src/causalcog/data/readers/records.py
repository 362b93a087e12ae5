"""Reads the formats that name their own columns, importing each library on use.

Every reader takes a path, which names the study looks for, and the file's entry in the study.
"""

import shutil
import sqlite3
import tempfile
from contextlib import ExitStack, closing
from pathlib import Path

import pandas as pd

from causalcog.data.readers import json_rows
from causalcog.data.readers.header import Wanted
from causalcog.data.readers.labelled import VALUE_LABELS
from causalcog.data.readers.limits import require_cells, require_size
from causalcog.data.readers.text import decoded
from causalcog.errors import UserError, suggestion
from causalcog.files import with_journals
from causalcog.study.sources import DataFile


def _pick_table(path: Path, tables: list[str], name: str | None) -> str:
    """Return the name of the table to read: the one that was asked for, or the only one."""
    if not tables:
        raise UserError(f"{path}: it holds no table")
    if name is None and len(tables) > 1:
        raise UserError(f"{path}: it holds the tables {tables}. Name one with `table`")
    if name is not None and name not in tables:
        raise UserError(f"{path}: no table is named {name!r}.{suggestion(name, tables)}")
    return name or tables[0]


def read_json(path: Path, wanted: Wanted, file: DataFile) -> pd.DataFrame:
    """Read JSON or JSON Lines: all of it, or what is under the key that `table` names."""
    values = [
        one[_pick_table(path, list(one), file.part)] if file.part and isinstance(one, dict) else one
        for one in json_rows.values_in(path, decoded(path, file.encoding))
    ]
    return json_rows.table_of(path, values, wanted, keep_all=bool(file.prepare))


def read_sqlite(path: Path, wanted: Wanted, file: DataFile) -> pd.DataFrame:
    """Read one table from a copy, since even a reader leaves files beside a database in use."""
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        for part in filter(Path.is_file, with_journals(path)):
            shutil.copyfile(part, Path(folder, part.name))
        database = stack.enter_context(closing(sqlite3.connect(Path(folder, path.name))))
        # A file that was cut short would otherwise read as one with fewer rows.
        if (verdict := database.execute("PRAGMA quick_check(1)").fetchone()[0]) != "ok":
            raise sqlite3.DatabaseError(verdict)
        database.text_factory = lambda text: text.decode(
            file.encoding or "utf-8", "backslashreplace"
        )
        listing = "SELECT name, type FROM sqlite_master WHERE name NOT GLOB 'sqlite_*'"
        kinds = ("table", "view") if file.part else ("table",)
        names = [name for name, kind in database.execute(listing) if kind in kinds]
        table = _pick_table(path, names, file.part)
        rows = database.execute('SELECT * FROM "{}"'.format(table.replace('"', '""')))
        return pd.DataFrame(list(rows), columns=[one[0] for one in rows.description], dtype=object)


def read_parquet(path: Path, wanted: Wanted, file: DataFile) -> pd.DataFrame:
    """Read a Parquet file, after checking the size that it declares."""
    from pyarrow import parquet

    with parquet.ParquetFile(path) as stored:
        about = stored.metadata
        require_cells(path, about.num_rows * about.num_columns)
        groups = map(about.row_group, range(about.num_row_groups))
        require_size(path, sum(group.total_byte_size for group in groups))
        return stored.read().to_pandas(integer_object_nulls=True, ignore_metadata=True)


def read_spss(path: Path, wanted: Wanted, file: DataFile) -> pd.DataFrame:
    """Read an SPSS file's codes and their labels. Values that it declares missing are missing."""
    import pyreadstat

    encoding = file.encoding and file.encoding.replace("iso8859", "iso-8859")  # as iconv spells it
    try:
        about = pyreadstat.read_sav(path, metadataonly=True, encoding=encoding)[1]
        require_cells(path, (about.number_rows or 0) * len(about.column_names))
        table = pyreadstat.read_sav(path, encoding=encoding)[0]
    except (pyreadstat.ReadstatError, UnicodeError) as error:
        if "encoding" in str(error) or isinstance(error, UnicodeError):
            raise UserError(
                f"{path}: its text is not in the encoding that it declares. Give the file's "
                "`encoding`, such as latin1"
            ) from None
        raise
    table.attrs[VALUE_LABELS] = about.variable_value_labels
    return table


def read_r(path: Path, wanted: Wanted, file: DataFile) -> pd.DataFrame:
    """Read one data frame from an R file."""
    from causalcog.data.readers import r_data

    return r_data.read_r(path, lambda names: _pick_table(path, names, file.part))
