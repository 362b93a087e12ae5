"""Reading CSV, TSV and xlsx files into text cells, under whichever row is the header."""

from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from causalcog.data.readers.header import (
    HEADER_WITHIN,
    Wanted,
    best_header,
    blank_rows,
    skip_qualtrics_rows,
)
from causalcog.data.readers.text import read_text
from causalcog.data.readers.workbook import read_workbook, unpacked_size
from causalcog.errors import UserError

MAX_BYTES = 500 * 2**20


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
            _refuse_if_large(path, unpacked_size(path))
            cells = read_workbook(path, wanted, sheet)
        else:
            cells = read_text(path, wanted, encoding)
    except OSError as error:
        raise UserError(f"{path}: cannot be read: {error.strerror}") from None
    cells.index += 1

    top = cells.head(HEADER_WITHIN).to_numpy().tolist()
    position = best_header(top, wanted)[-1]
    header, body, qualtrics = skip_qualtrics_rows(top, position)
    cells = cells.iloc[body:]
    cells = cells[~blank_rows(cells)]
    if cells.empty:
        raise UserError(f"{path}: the file has no rows of data")
    return Sheet(header, cells, qualtrics)


def _refuse_if_large(path: Path, size: int) -> None:
    if size > MAX_BYTES:
        raise UserError(
            f"{path}: {size / 2**20:,.0f} MB is over the limit of {MAX_BYTES // 2**20} MB. "
            "Remove the columns that the study does not use"
        )
