"""Telling the header, and the rows that are not data, from the rest of a file."""

import re
from collections.abc import Callable

import pandas as pd

from causalcog.data.spelling import as_number, header_key, tidy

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


def best_header(rows: Rows, wanted: Wanted) -> tuple[int, int, int]:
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


def skip_qualtrics_rows(rows: Rows, position: int) -> tuple[list[str], int, bool]:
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


def blank_rows(cells: pd.DataFrame) -> pd.Series:
    blank = cells.index
    for column in cells:
        blank = blank[[not cell.strip() for cell in cells.loc[blank, column]]]
    return pd.Series(cells.index.isin(blank), cells.index)
