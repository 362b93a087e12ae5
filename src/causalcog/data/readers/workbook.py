"""Reading one sheet of an xlsx file into text cells."""

import re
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
from causalcog.errors import UserError, suggestion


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


def read_workbook(path: Path, wanted: Wanted, name: str | None) -> pd.DataFrame:
    try:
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
        title: best_header(_sheet_rows(sheet, HEADER_WITHIN), wanted)[:2]
        for title, sheet in sheets.items()
    }
    best = max(scores, key=lambda title: scores[title])
    rivals = [title for title in scores if scores[title][0] == scores[best][0] > 0]
    if len(rivals) > 1:
        raise UserError(f"{path}: the sheets {rivals} all hold the columns. Name one with `sheet`")
    return best


def unpacked_size(path: Path) -> int:
    if not zipfile.is_zipfile(path):
        return 0  # reading it will say what is wrong
    with zipfile.ZipFile(path) as archive:
        return sum(part.file_size for part in archive.infolist())
