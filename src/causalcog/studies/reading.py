"""Reading CSV, TSV and xlsx files into text cells, under whichever row is the header."""

import csv
import io
import re
import zipfile
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from itertools import islice, zip_longest
from pathlib import Path
from typing import Any

import pandas as pd
from bs4 import UnicodeDammit
from openpyxl import load_workbook

from causalcog.errors import UserError, suggestion
from causalcog.studies.spelling import as_number, header_key, tidy

MAX_BYTES = 500 * 2**20
SEPARATORS = ",;\t|"
ENCODINGS = ["utf-8", "windows-1252"]  # tried in order, unless a byte-order mark decides
HEADER_WITHIN = 50  # rows
# What Qualtrics writes in its second header row, under the names in its first.
QUALTRICS_LABELS = {
    ("startdate", "start_date"),
    ("responseid", "response_id"),
    ("recordeddate", "recorded_date"),
    ("status", "response_type"),
    ("v1", "responseid"),
}

type Rows = list[list[str]]
type Wanted = Callable[[str], bool]


@dataclass(frozen=True)
class Sheet:
    header: list[str]
    cells: pd.DataFrame  # columns by position; the index is the row as a spreadsheet numbers it
    qualtrics: bool


def read_sheet(
    path: Path, wanted: Wanted, sheet: str | None = None, encoding: str | None = None
) -> Sheet:
    """`wanted` says whether a name is one that the study looks for, and so finds the header."""
    try:
        _refuse_if_large(path, path.stat().st_size)
        if path.suffix.lower() in (".xlsx", ".xlsm"):
            cells = _read_workbook(path, wanted, sheet)
        else:
            cells = _read_text(path, wanted, encoding)
    except OSError as error:
        raise UserError(f"{path}: cannot be read: {error.strerror}") from None
    cells.index += 1

    top = cells.head(HEADER_WITHIN).to_numpy().tolist()
    position = _best_header(top, wanted)[-1]
    header, body, qualtrics = _skip_qualtrics_rows(top, position)
    cells = cells.iloc[body:]
    cells = cells[~_blank_rows(cells)]
    if cells.empty:
        raise UserError(f"{path}: the file has no rows of data")
    return Sheet(header, cells, qualtrics)


def _refuse_if_large(path: Path, size: int) -> None:
    if size > MAX_BYTES:
        raise UserError(
            f"{path}: {size / 2**20:,.0f} MB is over the limit of {MAX_BYTES // 2**20} MB. "
            "Remove the columns that the study does not use"
        )


def _best_header(rows: Rows, wanted: Wanted) -> tuple[int, int, int]:
    """Of the row most like a header: its wanted names, all its names, and its position."""
    scores = []
    for row in rows:
        names = {name for name in map(tidy, row) if name and as_number(name) is None}
        scores.append((sum(map(wanted, names)), len(names)))
    most_wanted, most_names = max(scores, default=(0, 0))
    for position, (found, count) in enumerate(scores):
        # With no wanted name to go by, a title is told from the header by being short.
        if found == most_wanted and (found or count > most_names / 2):
            return found, count, position
    return 0, 0, 0


def _skip_qualtrics_rows(rows: Rows, position: int) -> tuple[list[str], int, bool]:
    """The header, where the data start, and whether Qualtrics wrote the file."""
    header = [tidy(name) for name in rows[position]] if rows else []
    start, qualtrics = position + 1, {"responseid", "startdate"} <= set(map(header_key, header))
    for index, row in enumerate(rows[start : start + 4], start):
        labelled = QUALTRICS_LABELS & set(zip(map(header_key, header), map(header_key, row)))
        if labelled or any(re.match(r"\s*\{['\"]ImportId", cell, re.IGNORECASE) for cell in row):
            start, qualtrics = index + 1, True
        if labelled:  # the legacy format calls its own columns V1, V2, ... and names them here
            header = [tidy(b) if re.fullmatch(r"V\d+", a) else a for a, b in zip(header, row)]
    return header, start, qualtrics


def _blank_rows(cells: pd.DataFrame) -> pd.Series:
    blank = cells.index
    for column in cells:
        blank = blank[[not cell.strip() for cell in cells.loc[blank, column]]]
    return pd.Series(cells.index.isin(blank), cells.index)


def _read_text(path: Path, wanted: Wanted, encoding: str | None) -> pd.DataFrame:
    encodings = [encoding] if encoding else ENCODINGS
    text = UnicodeDammit(path.read_bytes(), user_encodings=encodings).unicode_markup or ""
    if "\0" in text:
        raise UserError(
            f"{path}: not readable as text. Save it as CSV in UTF-8 or as xlsx, or give the "
            "file's `encoding`"
        )

    def first_rows(separator: str) -> Rows:
        lines = io.StringIO(text[: 2**22], newline=None)
        reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
        return list(islice(reader, HEADER_WITHIN))

    csv.field_size_limit(2**23)
    separator = max(SEPARATORS, key=lambda one: _best_header(first_rows(one), wanted)[:2])
    top = first_rows(separator)
    if not any(map(any, top)):
        return pd.DataFrame()
    try:
        cells = pd.read_csv(
            io.BytesIO(text.encode()),
            sep=separator,
            header=None,
            names=range(max(map(len, top)) + 1),
            index_col=False,
            dtype=object,
            na_filter=False,
            skip_blank_lines=False,
            skipinitialspace=True,
        )
    except pd.errors.ParserError as error:
        cause = str(error).rpartition("error: ")[2].strip()
        raise UserError(f"{path}: a stray quote or separator breaks the table ({cause})") from None

    position = _best_header(top, wanted)[-1]
    _refuse_broken_rows(path, cells.iloc[position + 1 :], len(top[position]), separator)
    return cells


def _refuse_broken_rows(path: Path, body: pd.DataFrame, width: int, separator: str) -> None:
    overflow = body.iloc[:, width:]
    if len(rows := overflow.index[~_blank_rows(overflow)]):
        raise UserError(
            f"{path}, row {rows[0] + 1}: more cells than the header has names. A value that "
            f"holds the separator {separator!r}, as a decimal comma may, must be in quotes"
        )
    for _, column in body.items():
        for cell in column.unique():
            # Two stray quotes make one cell of all the rows between them.
            if "\n" in cell and cell.count(separator) >= cell.count("\n") * (width - 1) > 0:
                raise UserError(
                    f"{path}, row {column.eq(cell).idxmax() + 1}: a cell opens with a quote that "
                    "is not closed until a later row. Remove the quote"
                )


def _cell_text(cell: Any) -> str:
    if type(cell.value) not in (int, float):
        return "" if cell.value is None else str(cell.value)
    # A spreadsheet stores a typed 90% as 0.9. A % in quotes or after a backslash is only shown.
    if re.search(r'(?<![\\"])%', cell.number_format):
        return f"{100 * cell.value:.15g}%"
    return f"{cell.value:.15g}"


def _sheet_rows(sheet: Any, count: int | None = None) -> Rows:
    sheet.reset_dimensions()  # the size that a workbook declares may be wrong
    return [list(map(_cell_text, row)) for row in islice(sheet.iter_rows(), count)]


def _read_workbook(path: Path, wanted: Wanted, name: str | None) -> pd.DataFrame:
    try:
        with zipfile.ZipFile(path) as archive:
            _refuse_if_large(path, sum(part.file_size for part in archive.infolist()))
        with closing(load_workbook(path, read_only=True, data_only=True)) as book:
            sheets = {sheet.title: sheet for sheet in book.worksheets}
            name = name or _best_sheet(path, sheets, wanted)
            if name not in sheets:
                raise UserError(f"{path}: no sheet is named {name!r}.{suggestion(name, sheets)}")
            columns = zip_longest(*_sheet_rows(sheets[name]), fillvalue="")
            return pd.DataFrame(dict(enumerate(columns)), dtype=object)
    except (zipfile.BadZipFile, KeyError, SyntaxError):  # the last two: a part missing or broken
        raise UserError(f"{path}: not a readable xlsx workbook") from None


def _best_sheet(path: Path, sheets: dict[str, Any], wanted: Wanted) -> str:
    scores = {
        title: _best_header(_sheet_rows(sheet, HEADER_WITHIN), wanted)[:2]
        for title, sheet in sheets.items()
    }
    best = max(scores, key=lambda title: scores[title])
    rivals = [title for title in scores if scores[title][0] == scores[best][0] > 0]
    if len(rivals) > 1:
        raise UserError(f"{path}: the sheets {rivals} all hold the columns. Name one with `sheet`")
    return best
