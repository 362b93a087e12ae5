"""Reads one sheet of an xlsx file into cells of text."""

import re
import warnings
import zipfile
from contextlib import closing
from itertools import islice, zip_longest
from pathlib import Path
from typing import Any

import pandas as pd
from openpyxl import load_workbook

from causalcog.data.readers.header import (
    HEADER_WITHIN,
    Rows,
    Wanted,
    best_header,
)
from causalcog.data.spelling import UNREADABLE
from causalcog.errors import UserError, suggestion

FORMULA = f"{UNREADABLE}is a formula with no stored value. Open the file, and save it again"
# What a number format shows as it is: quoted text, an escaped or spacing character, a [locale].
LITERAL = re.compile(r'"[^"]*"|[\\_*].|\[[^]]*]')


def _cell_text(cell: Any) -> str:
    if cell.data_type == "f":
        return FORMULA
    if cell.data_type == "e" and cell.value != "#N/A":
        return f"{UNREADABLE}is the spreadsheet error {cell.value}"
    if type(cell.value) in (int, float) and "%" in LITERAL.sub("", cell.number_format):
        return f"{100 * cell.value:.15g}%"  # a spreadsheet stores a typed 90% as 0.9
    if type(cell.value) is float:
        return f"{cell.value:.{15 if abs(cell.value) < 1e15 else 17}g}"
    return "" if cell.value is None else str(cell.value)


def _sheet_rows(sheet: Any, count: int | None = None) -> Rows:
    sheet.reset_dimensions()  # the size that a workbook declares may be wrong
    return [list(map(_cell_text, row)) for row in islice(sheet.iter_rows(), count)]


def read_workbook(path: Path, wanted: Wanted, name: str | None) -> pd.DataFrame:
    """Return every cell of the sheet `name`, or else of the sheet with the best header."""
    with (
        warnings.catch_warnings(action="ignore"),  # of styles and extensions
        path.open("rb") as file,  # given a path, openpyxl would go by its suffix
        closing(load_workbook(file, read_only=True)) as book,
    ):
        sheets = {sheet.title: sheet for sheet in book.worksheets}
        if not sheets:
            raise UserError(
                f"{path}: no sheet can be read. If it is a Strict Open XML workbook, save it as an "
                "ordinary one, or as CSV"
            )
        name = name or _best_sheet(path, sheets, wanted)
        if name not in sheets:
            raise UserError(f"{path}: no sheet is named {name!r}.{suggestion(name, sheets)}")
        rows = _sheet_rows(sheets[name])
        if any(FORMULA in row for row in rows):
            _fill_formulas(rows, path, name)
    return pd.DataFrame(dict(enumerate(zip_longest(*rows, fillvalue=""))), dtype="category")


def _fill_formulas(rows: Rows, path: Path, name: str) -> None:
    """Replace each formula in `rows` with its stored value, which may be an empty text.

    This opens the file again, since openpyxl gives either formulas or their stored values.
    """
    with (
        path.open("rb") as file,
        closing(load_workbook(file, read_only=True, data_only=True)) as book,
    ):
        book[name].reset_dimensions()
        for row, stored in zip(rows, book[name].iter_rows()):
            for position, cell in enumerate(stored):
                if row[position] == FORMULA and (cell.value is not None or cell.data_type != "n"):
                    row[position] = _cell_text(cell)


def _best_sheet(path: Path, sheets: dict[str, Any], wanted: Wanted) -> str:
    scores = {
        title: best_header(_sheet_rows(sheet, HEADER_WITHIN), wanted)[:2]
        for title, sheet in sheets.items()
    }
    best = max(scores, key=lambda title: scores[title])
    rivals = [title for title in scores if scores[title][0] == scores[best][0] > 0]
    if len(rivals) > 1:
        raise UserError(f"{path}: the sheets {rivals} all hold the columns. Name one with `sheet`")
    return best


def unpacked_size(path: Path) -> int:
    """Return the bytes that a workbook takes once it is unzipped."""
    with zipfile.ZipFile(path) as archive:
        return sum(part.file_size for part in archive.infolist())
