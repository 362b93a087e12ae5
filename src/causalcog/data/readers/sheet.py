"""Reads a data file of any format into cells of text, under its header."""

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd

from causalcog.data.readers import records
from causalcog.data.readers.header import (
    HEADER_WITHIN,
    Wanted,
    best_header,
    blank_rows,
    is_doubtful,
    repeated_headers,
    skip_qualtrics_rows,
)
from causalcog.data.readers.labelled import VALUE_LABELS, Labels, as_labels
from causalcog.data.readers.limits import require_size
from causalcog.data.readers.text import NO_HEADER, read_text
from causalcog.data.readers.values import as_cells, as_text
from causalcog.data.spelling import header_key, tidy
from causalcog.errors import UserError
from causalcog.files import SQLITE
from causalcog.study.sources import DataFile

WORKBOOK = "an xlsx workbook"
RECORDS = {
    "JSON": (records.read_json, ".json"),
    "JSON Lines": (records.read_json, ".jsonl .ndjson"),
    "an SQLite database": (records.read_sqlite, " ".join(SQLITE)),
    "Parquet": (records.read_parquet, ".parquet .pq"),
    "SPSS": (records.read_spss, ".sav .zsav"),
    "R data": (records.read_r, ".rds .rdata .rda"),
}
NOT_READ = {
    "an Excel workbook of the old or binary kind": ".xls .xlsb",
    "an OpenDocument or Numbers spreadsheet": ".ods .numbers",
    "a MATLAB file": ".mat",
    "a Stata file": ".dta",
    "a SAS file": ".sas7bdat .xpt",
    "a Python pickle": ".pkl .pickle .psydat",
    "a Feather file": ".feather .arrow",
    "an HDF5 file": ".h5 .hdf5",
    "a JASP or jamovi file": ".jasp .omv",
    "a compressed archive": ".zip .gz .bz2 .xz .7z .tar .tgz",
    "a document": ".pdf .doc .docx .html .xml",
}
FORMATS = {
    suffix: name
    for name, suffixes in [
        (WORKBOOK, ".xlsx .xlsm"),
        *((name, suffixes) for name, (_, suffixes) in RECORDS.items()),
        *NOT_READ.items(),
    ]
    for suffix in suffixes.split()
}


class NoRows(UserError):
    """The file is empty, or has only a header."""


@dataclass
class Sheet:
    """A sheet is one table of a data file: its header, and its cells as text."""

    header: list[str]
    cells: pd.DataFrame  # columns by position; the index is the row as a spreadsheet numbers it
    qualtrics: bool = False
    typed: pd.DataFrame | None = field(default=None, repr=False)  # where the format has types
    labels: dict[int, Labels] = field(default_factory=dict)  # of the columns that hold codes

    @classmethod
    def of(cls, table: pd.DataFrame, from_json: bool = False) -> Sheet:
        """Make a sheet from a table with types, which is kept as `typed`."""
        stored = table.attrs.pop(VALUE_LABELS, {})
        labels = {at: as_labels(stored[name]) for at, name in enumerate(table) if name in stored}
        header = [tidy(as_text(str(name))) for name in table.columns]
        return cls(header, as_cells(table, from_json), typed=table, labels=labels)

    @property
    def names(self) -> list[str]:
        """Return the header, with a name that repeats told apart as quiz#1, quiz#2."""
        total, seen = Counter(self.header), Counter[str]()
        names = []
        for name in self.header:
            seen[name] += 1
            names.append(f"{name}#{seen[name]}" if name and total[name] > 1 else name)
        return names

    def column(self, name: str) -> pd.Series | None:
        """Return the first column whose name has this `header_key`, or None."""
        keys = list(map(header_key, self.header))
        return self.cells[keys.index(name)] if name in keys else None


def read_sheet(path: Path, wanted: Wanted, file: DataFile) -> Sheet:
    """Read a file in the format that its suffix or `name` gives, without its blank rows.

    `wanted` says whether a name is one that the study looks for, and so finds the header.
    """
    form = FORMATS.get(Path(file.name or path).suffix.lower(), "text")
    if form in NOT_READ:
        raise UserError(f"{path}: it is {form}, which is not read. Save or unpack it as CSV")
    try:
        with path.open("rb"):
            require_size(path, path.stat().st_size)
    except OSError as error:
        raise UserError(f"{path}: cannot be read: {error.strerror}") from None
    try:
        sheet = _read(path, form, wanted, file)
    except UserError, MemoryError:
        raise
    except Exception as error:  # each library has errors of its own for what it cannot read
        cause = " ".join(str(error).split())[:120] or type(error).__name__
        raise UserError(f"{path}: not readable as {form} ({cause})") from None
    sheet.cells = sheet.cells[~blank_rows(sheet.cells)]
    if sheet.cells.empty:
        raise NoRows(f"{path}: the file has no rows of data")
    return sheet


def _read(path: Path, form: str, wanted: Wanted, file: DataFile) -> Sheet:
    if form in RECORDS:
        table = RECORDS[form][0](path, wanted, file)
        sheet = Sheet.of(table.set_axis(pd.RangeIndex(1, len(table) + 1)), form.startswith("JSON"))
        # An export that was read into R or Python as it was still has its label rows.
        top = [sheet.header, *sheet.cells.head(4).to_numpy().tolist()]
        _, body, sheet.qualtrics = skip_qualtrics_rows(top, 0)
        sheet.cells = sheet.cells.iloc[body - 1 :]
        return sheet
    if form == WORKBOOK:
        from causalcog.data.readers import workbook  # openpyxl takes long to import

        require_size(path, workbook.unpacked_size(path))
        cells = workbook.read_workbook(path, wanted, file.part)
    else:
        cells = read_text(path, wanted, file.encoding, file.header)
    cells.index += 1
    if not file.header:
        return Sheet([str(at + 1) for at in cells], cells)
    return _below_header(path, cells, wanted)


def _below_header(path: Path, cells: pd.DataFrame, wanted: Wanted) -> Sheet:
    """Find the header among a file's cells, and return the data below it, without its repeats."""
    top = cells.head(HEADER_WITHIN).to_numpy().tolist()
    found, _, position = best_header(top, wanted)
    header, body, qualtrics = skip_qualtrics_rows(top, position)
    cells = cells.iloc[body:]
    header_rows: list = []
    for row, in_order in repeated_headers(cells, header).items() if len(cells) else ():
        if not in_order and is_doubtful(header, found):
            raise UserError(f"{path}: {NO_HEADER}")
        if not in_order:
            raise UserError(
                f"{path}, row {row}: a second header, with other columns or another order. Save "
                "the rows from there on as a file of their own"
            )
        header_rows += range(row, row + body - position)
    return Sheet(header, cells.drop(header_rows, errors="ignore"), qualtrics)
