"""Reads a CSV or TSV file into cells of text."""

import csv
import io
import re
from collections.abc import Iterator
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
    is_doubtful,
)
from causalcog.errors import UserError

SEPARATORS = ",;\t|"
ENCODINGS = ["utf-8", "windows-1252"]  # tried in order, unless a byte-order mark decides
JSON = re.compile(r'[\s[]*\{\s*"')
NO_HEADER = (
    "no header was found that names the study's columns and fits the rows. If the file has none, "
    "give it `header: false`. Its columns are then called 1, 2 and so on, and `prepare` can have it"
)


def decoded(path: Path, encoding: str | None) -> str:
    """Return a file's text, trying `encoding` or else the usual ones. Binary files are refused."""
    encodings = [encoding] if encoding else ENCODINGS
    text = UnicodeDammit(path.read_bytes(), user_encodings=encodings).unicode_markup or ""
    if "\0" in text:
        raise UserError(
            f"{path}: not readable as text. If it has another format, give it a `name` that ends "
            "in that, such as data.xlsx. Or save it as CSV in UTF-8, or give its `encoding`"
        )
    return text


def read_text(path: Path, wanted: Wanted, encoding: str | None, has_header: bool) -> pd.DataFrame:
    """Return every cell, header included, split by the separator that gives the best header."""
    text = decoded(path, encoding)

    def split(text: str, separator: str) -> Iterator[list[str]]:
        lines = io.StringIO(text, newline=None)
        return csv.reader(lines, delimiter=separator, skipinitialspace=True)

    def first_rows(separator: str) -> Rows:
        return list(islice(split(text[: 2**22], separator), HEADER_WITHIN))

    csv.field_size_limit(2**23)
    separator = max(SEPARATORS, key=lambda one: best_header(first_rows(one), wanted)[:2])
    separator = separator if has_header else max(SEPARATORS, key=text.count)
    top = first_rows(separator)
    found, _, position = best_header(top, wanted)
    if has_header and not found and JSON.match(text):
        raise UserError(f"{path}: it holds JSON. Give it a `name` that says so, such as data.json")
    if not any(map(any, top)):
        return pd.DataFrame()
    try:
        cells = pd.read_csv(
            # A last empty row keeps as text a column that is all numbers, its header too.
            io.BytesIO(f"{text}\n\n".encode()),
            sep=separator,
            header=None,
            names=range(max(map(len, top if has_header else split(text, separator))) + has_header),
            index_col=False,
            dtype="category",
            na_filter=False,
            skip_blank_lines=False,
            skipinitialspace=True,
        )
    except pd.errors.ParserError as error:
        cause = str(error).rpartition("error: ")[2].strip()
        why = f"a stray quote or separator breaks the table ({cause})"
        why = NO_HEADER if has_header and is_doubtful(top[position], found) else why
        raise UserError(f"{path}: {why}") from None

    if has_header:
        body, width = cells.iloc[position + 1 :], len(top[position])
        if is_doubtful(top[position], found) and not blank_rows(body.iloc[:, width:]).all():
            raise UserError(f"{path}: {NO_HEADER}")
        _refuse_broken_rows(path, body, width, separator)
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
