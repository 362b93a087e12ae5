"""Tells the header, and the rows that are not data, from the rest of a file."""

import re
from collections.abc import Callable

import pandas as pd

from causalcog.data.spelling import as_number, header_key, tidy
from causalcog.tables import map_distinct

HEADER_WITHIN = 50  # rows
# Qualtrics' columns of dates. In any language, their labels have no digit.
QUALTRICS_DATES = ("startdate", "enddate", "recordeddate")
type Rows = list[list[str]]
type Wanted = Callable[[str], bool]


def best_header(rows: Rows, wanted: Wanted) -> tuple[int, int, int]:
    """Find the row most like a header. Return its counts of wanted and all names, and position."""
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


def skip_qualtrics_rows(rows: Rows, position: int) -> tuple[list[str], int, bool]:
    """Return the header at `position`, where the data start, and whether Qualtrics wrote them."""
    header = [tidy(name) for name in rows[position]] if rows else []
    keys = list(map(header_key, header))
    start, qualtrics = position + 1, {"responseid", "startdate"} <= set(keys)
    for index, row in enumerate(rows[start : start + 4], start):
        labelled = _is_label_row(dict(zip(keys, map(header_key, row))))
        if labelled or any(re.match(r"\s*\{['\"]ImportId", cell, re.IGNORECASE) for cell in row):
            start, qualtrics = index + 1, True
        if labelled:  # the legacy format calls its own columns V1, V2, ... and names them here
            header = [tidy(b) if re.fullmatch(r"V\d+", a) else a for a, b in zip(header, row)]
    return header, start, qualtrics


def _is_label_row(cells: dict[str, str]) -> bool:
    """Return whether a row, by column, is the one in which Qualtrics labels its columns."""

    def wordy(name: str) -> bool:
        return len(cells.get(name, "")) > 4 and not re.search(r"\d|^r_", cells[name])

    english = {("responseid", "response_id"), ("status", "response_type"), ("v1", "responseid")}
    translated = any(map(wordy, QUALTRICS_DATES)) or (
        wordy("responseid") and bool(re.search(r"(^|[_-])id($|[_-])", cells["responseid"]))
    )
    return translated or bool(english & set(cells.items()))


def blank_rows(cells: pd.DataFrame) -> pd.Series:
    """Return which rows hold nothing but spaces."""
    blank = cells.index
    for column in cells:
        if len(blank):
            blank = blank[map_distinct(cells.loc[blank, column], lambda c: not c.strip(), bool)]
    return pd.Series(cells.index.isin(blank), cells.index)


def repeated_headers(cells: pd.DataFrame, header: list[str]) -> dict[int, bool]:
    """Find rows that hold the header again, as happens after appending files.

    Return each one's number, with whether its names are the same and in the same order.
    """
    names = {header_key(name) for name in header if name and as_number(name) is None}
    spelled = [name for name in header if header_key(name) in names]
    named = sum(column.isin(spelled).to_numpy(int) for _, column in cells.items())
    return {
        number: [header_key(cell.lstrip("\ufeff")) for cell in row] == list(map(header_key, header))
        for number, *row in cells[named > max(1, len(names) / 2)].itertuples()
    }


def is_doubtful(header: list[str], found: int) -> bool:
    """Say whether the best header, with `found` wanted names, is more like data or a comment."""
    return found < 2 and any(one[:1] == "#" or as_number(one) is not None for one in header)
