"""Reads a CSV or TSV file into cells of text."""

import csv
import io
from itertools import islice
from pathlib import Path

import pandas as pd
from bs4 import UnicodeDammit

from causalcog.data.readers.header import (
    HEADER_WITHIN,
    Rows,
    Wanted,
    best_header,
    blank_rows,
)
from causalcog.errors import UserError

SEPARATORS = ",;\t|"
ENCODINGS = ["utf-8", "windows-1252"]  # tried in order, unless a byte-order mark decides


def decoded(path: Path, encoding: str | None) -> str:
    """Return a file's text, trying `encoding` or else the usual ones. Binary files are refused."""
    encodings = [encoding] if encoding else ENCODINGS
    text = UnicodeDammit(path.read_bytes(), user_encodings=encodings).unicode_markup or ""
    if "\0" in text:
        raise UserError(
            f"{path}: not readable as text. Save it as CSV in UTF-8 or as xlsx, or give the "
            "file's `encoding`"
        )
    return text


def read_text(path: Path, wanted: Wanted, encoding: str | None) -> pd.DataFrame:
    """Return every cell, header included, split by the separator that gives the best header."""
    text = decoded(path, encoding)

    def first_rows(separator: str) -> Rows:
        lines = io.StringIO(text[: 2**22], newline=None)
        reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
        return list(islice(reader, HEADER_WITHIN))

    csv.field_size_limit(2**23)
    separator = max(SEPARATORS, key=lambda one: best_header(first_rows(one), wanted)[:2])
    top = first_rows(separator)
    if not any(map(any, top)):
        return pd.DataFrame()
    try:
        cells = pd.read_csv(
            # A last empty row keeps as text a column that is all numbers, its header too.
            io.BytesIO(f"{text}\n\n".encode()),
            sep=separator,
            header=None,
            names=range(max(map(len, top)) + 1),
            index_col=False,
            dtype="category",
            na_filter=False,
            skip_blank_lines=False,
            skipinitialspace=True,
        )
    except pd.errors.ParserError as error:
        cause = str(error).rpartition("error: ")[2].strip()
        raise UserError(f"{path}: a stray quote or separator breaks the table ({cause})") from None

    position = best_header(top, wanted)[-1]
    _refuse_broken_rows(path, cells.iloc[position + 1 :], len(top[position]), separator)
    return cells


def _refuse_broken_rows(path: Path, body: pd.DataFrame, width: int, separator: str) -> None:
    overflow = body.iloc[:, width:]
    if len(rows := overflow.index[~blank_rows(overflow)]):
        raise UserError(
            f"{path}, row {rows[0] + 1}: more cells than the header has names. A value that "
            f"holds the separator {separator!r}, as a decimal comma may, must be in quotes"
        )
    for position, column in body.items():
        distinct = column.cat.categories
        for cell in distinct[distinct.str.contains("\n", regex=False)]:
            if _holds_rows(cell, position, width, separator) and column.eq(cell).any():
                raise UserError(
                    f"{path}, row {column.eq(cell).idxmax() + 1}: a cell opens with a quote that "
                    "is not closed until a later row. Remove the quote"
                )


def _holds_rows(cell: str, position: int, width: int, separator: str) -> bool:
    """Return whether the lines of a cell would fit the table as rows.

    That happens when two stray quotes make one cell of all that is between them.
    """
    first, *middle, last = (line.count(separator) for line in cell.split("\n"))
    fits = first == width - 1 - position and all(count == width - 1 for count in middle)
    return width > 1 and fits and bool(middle or first or last == position)
