"""Runs a user's `prepare` function on a file."""

from pathlib import Path

import pandas as pd

from causalcog.data.readers.sheet import Sheet
from causalcog.data.readers.values import as_values
from causalcog.errors import UserError
from causalcog.user_code import load_function

# Filtering and assigning keep an index's name, so it shows that rows are still the file's.
FILE_ROWS = "row in the file"


def prepared(sheet: Sheet, script: str, path: Path) -> tuple[Sheet, int, bool]:
    """Run the function `prepare` in `script` on the sheet of the file at `path`.

    Return the new sheet, how many rows were dropped, and whether the file's row numbers still hold.
    """
    rows = sheet.cells.index
    named = [(position, name) for position, name in enumerate(sheet.names) if name]
    if sheet.typed is not None and not sheet.qualtrics:
        table = sheet.typed.loc[rows].set_axis(sheet.names, axis=1).infer_objects()
    else:
        table = pd.DataFrame({name: as_values(sheet.cells[at]) for at, name in named})
    try:
        result = load_function(script, "prepare")(
            table.set_axis(pd.RangeIndex(len(rows), name=FILE_ROWS))
        )
    except UserError as error:
        raise UserError(f"{error} (while preparing {path.name})") from None
    if not isinstance(result, pd.DataFrame):
        raise UserError(f"{script}: `prepare` must return a DataFrame, not {type(result).__name__}")

    same_rows = result.index.name == FILE_ROWS and result.index.isin(range(len(rows))).all()
    dropped = len(rows) - (result.index.nunique() if same_rows else len(result))
    if same_rows := same_rows and result.index.is_unique:
        result = result.set_axis(rows[result.index])
    else:
        keys = [name for name in result.index.names if name not in (None, FILE_ROWS, *result)]
        result = result.reset_index(keys) if keys else result  # as after a groupby or a pivot
        result = result.set_axis(pd.RangeIndex(1, len(result) + 1))
    return Sheet.of(result), max(dropped, 0), bool(same_rows)
