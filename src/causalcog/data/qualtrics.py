"""Recognises what Qualtrics adds to an export, beside the answers."""

import re

import pandas as pd

from causalcog.data.readers.sheet import Sheet
from causalcog.data.spelling import value_key
from causalcog.tables import map_distinct

NOT_A_RESPONSE = "Qualtrics preview, test or spam"
MARKS = {
    "status": {
        *("1", "survey preview", "umfragevorschau", "2", "survey test", "8", "spam"),
        *("9", "survey preview spam", "12", "imported spam", "17", "offline survey preview"),
    },
    "distributionchannel": {"preview", "test"},  # never translated
}
RESPONSES = {"", "0", "ip address", "4", "imported", "16", "offline"}
# Columns that a question brings with it: timers, display orders and typed text.
BYSTANDER = re.compile(r"_((First|Last)[ ._]Click|Page[ ._]Submit|Click[ ._]Count|DO(_\d+)?|TEXT)$")


def previews(sheet: Sheet) -> pd.Series:
    """Return which rows are previews, tests or spam."""
    found = pd.Series(False, sheet.cells.index)
    for name, marks in MARKS.items():
        column = sheet.column(name)
        if column is not None and (sheet.qualtrics or name != "status"):
            found |= map_distinct(column, lambda cell, marks=marks: value_key(cell) in marks, bool)
    return found


def unclear_status(sheet: Sheet) -> bool:
    """Return whether kinds of response are told apart only by labels in an unknown language."""
    status = sheet.column("status")
    if not sheet.qualtrics or status is None or sheet.column("distributionchannel") is not None:
        return False
    kinds = set(map(value_key, status.unique())) - MARKS["status"]
    return len(kinds - {""}) > 1 and not kinds <= RESPONSES
