"""Runs a user's `prepare` function on a file, so that it changes only what it means to."""

import warnings
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from causalcog.data.readers.labelled import CODE, Labels, relabelled
from causalcog.data.readers.sheet import Sheet
from causalcog.data.readers.values import as_cells, as_text, as_values
from causalcog.data.spelling import UNREADABLE, id_key, value_key
from causalcog.errors import UserError
from causalcog.tables import map_distinct
from causalcog.user_code import load_function

# Filtering and assigning keep an index's name, so it shows that rows are still the file's.
FILE_ROWS = "row in the file"
EXACT = 2**53  # a float holds whole numbers up to this


@dataclass(frozen=True)
class Prepared:
    """This is what `prepare` returned. `rows` has the file's number for each row, if known."""

    sheet: Sheet
    rows: pd.Index | None
    warnings: list[str]


def _typed(column: pd.Series) -> pd.Series:
    """Return a column in the type that its values share, unless that would round an id."""
    if column.dtype != object:
        return column
    typed = column.map(lambda one: as_text(one) if isinstance(one, str) else one)
    return column if typed.dtype == float and typed.abs().max() >= EXACT else typed


def _table(sheet: Sheet, is_number: Callable[[str], bool]) -> pd.DataFrame:
    """Return the table that `prepare` is given. A labelled `Q1` has its codes in `Q1.code`."""
    columns, codes = {}, {}
    for at, name in filter(lambda one: one[1], enumerate(sheet.names)):
        if sheet.typed is None or sheet.qualtrics:
            columns[name] = as_values(sheet.cells[at], is_number(name))
        else:
            columns[name] = _typed(sheet.typed.iloc[:, at].loc[sheet.cells.index])
        if labels := sheet.labels.get(at):
            codes[name + CODE] = columns[name]
            columns[name] = map_distinct(
                columns[name], lambda c, own=labels: own.get(as_text(c), c)
            )
    return pd.DataFrame(columns | codes)


def _call(script: str, table: pd.DataFrame, path: Path) -> tuple[pd.DataFrame, list[str]]:
    """Return what the function `prepare` in `script` makes of a table, and its warnings."""
    with warnings.catch_warnings(record=True, action="default") as caught:
        warnings.simplefilter("error", pd.errors.ChainedAssignmentError)  # it changed nothing
        try:
            result = load_function(script, "prepare")(table)
        except UserError as error:
            raise UserError(f"{error} (while preparing {path.name})") from None
    if not isinstance(result, pd.DataFrame):
        raise UserError(f"{script}: `prepare` must return a DataFrame, not {type(result).__name__}")
    return result, [" ".join(str(one.message).split())[:300] for one in caught]


def prepared(sheet: Sheet, script: str, path: Path, is_number: Callable[[str], bool]) -> Prepared:
    """Run `script` on the sheet of the file at `path`.

    `is_number` says whether the study reads the column of a name as numbers.
    """
    table = _table(sheet, is_number)
    numbered = table.set_axis(pd.RangeIndex(len(table), name=FILE_ROWS))
    result, warned = _call(script, numbered.copy(), path)
    result, rows = _trace_rows(result, sheet)
    after = Sheet.of(result)
    columns = dict(zip(after.names, (cells for _, cells in after.cells.items())))

    untouched = _untouched(table if rows is None else table.loc[rows], columns, result.index)
    values = dict(zip(after.names, (column for _, column in result.items())))
    labels = _carry_labels(sheet, values, columns, untouched)
    for at, name in enumerate(sheet.names):
        if name in untouched and at not in sheet.labels and rows is not None:
            columns[name] = sheet.cells.loc[rows, at].set_axis(result.index)  # the file's spelling
            labels[name] = {}

    cells = pd.DataFrame(dict(enumerate(columns.values())), result.index)
    by_position = {at: labels[name] for at, name in enumerate(columns) if labels.get(name)}
    repeated = dict(zip((*after.names, *sheet.names), (*after.header, *sheet.header)))
    header = [repeated[name] for name in columns]
    return Prepared(Sheet(header, cells, labels=by_position), rows, warned)


def _trace_rows(result: pd.DataFrame, sheet: Sheet) -> tuple[pd.DataFrame, pd.Index | None]:
    """Return what `prepare` made with its rows numbered, and the file's rows if it kept those."""
    rows = None
    if result.index.name == FILE_ROWS and result.index.isin(range(len(sheet.cells))).all():
        rows = sheet.cells.index[result.index]
    else:
        keys = [name for name in result.index.names if name not in (None, FILE_ROWS, *result)]
        result = result.reset_index(keys) if keys else result  # as after a groupby or a pivot
    index = rows if rows is not None and rows.is_unique else pd.RangeIndex(1, len(result) + 1)
    return result.set_axis(index), rows


def _untouched(given: pd.DataFrame, columns: dict[str, pd.Series], index: pd.Index) -> set[str]:
    """Return the names of the columns that `prepare` gave back as it got them."""
    if len(given) != len(index):
        return set()
    cells = as_cells(given.set_axis(index))
    shared = ((at, name) for at, name in enumerate(given) if name in columns)
    return {name for at, name in shared if _same(cells[at], columns[name])}


def _carry_labels(
    sheet: Sheet, values: dict[str, pd.Series], columns: dict[str, pd.Series], untouched: set[str]
) -> dict[str, Labels]:
    """Return the file's labels for the `columns` that still hold them, and put their codes back.

    `values` has the same columns as `prepare` returned them, before they became text.
    """
    stored = {sheet.names[at]: own for at, own in sheet.labels.items()}
    labels = {
        name: own for name, own in stored.items() if _use_codes(columns, name, own, untouched)
    }
    for name in (one for one in list(columns) if stored and one not in labels):
        labels[name] = _labels_in(
            values[name], [stored[name]] if name in stored else stored.values()
        )
        columns[name] = relabelled(columns[name], {b: a for a, b in labels[name].items()})
    return labels


def _same(first: pd.Series, second: pd.Series) -> bool:
    return bool((first.to_numpy(object) == second.to_numpy(object)).all())


def _use_codes(
    columns: dict[str, pd.Series], name: str, labels: Labels, untouched: set[str]
) -> bool:
    """Put a column's codes in its place, unless only its labels changed. Say whether it did."""
    words, codes = columns.get(name), columns.pop(name + CODE, None)
    if codes is None:
        return False
    if words is None or name in untouched or _same(relabelled(codes, labels), words):
        columns[name] = codes
        return True
    if name + CODE not in untouched:
        why = (
            f"and {name + CODE!r} no longer agree. Let `prepare` return only the one that is meant"
        )
        columns[name] = pd.Series(UNREADABLE + why, codes.index, "category")
    return name + CODE not in untouched


def _labels_in(values: pd.Series, sources: Iterable[Labels]) -> Labels:
    """Return the file's labels for a column that still holds them, perhaps under a new name.

    It has none if it holds a labelled code as a bare number, or if two sets of labels fit.
    """
    words = {one for one in values if isinstance(one, str)}
    numbers = {as_text(one) for one in values if not isinstance(one, str)}
    holders = [own for own in sources if words & set(own.values())]
    merged = {code: label for own in holders for code, label in own.items()}
    agree = all(own.items() <= merged.items() for own in holders)
    is_reversible = agree and len(set(merged.values())) == len(merged)
    return merged if is_reversible and not numbers & set(merged) else {}


def dropped_by(before: Sheet, after: Prepared, id_name: str) -> tuple[int, int]:
    """Return how many people `prepare` left out, and how many of the file's rows.

    `id_name` is the `header_key` of the participant's column, which `prepare` may have made.
    """
    rows, new_ids, ids = after.rows, after.sheet.column(id_name), before.column(id_name)
    left = set() if new_ids is None else set(new_ids.unique())
    if ids is None and left:  # it was renamed, and is then the column that those ids came from
        holders = [one for _, one in before.cells.items() if left <= set(one.unique())]
        holders = [one for one in holders if rows is None or _same(one[rows], new_ids)]
        ids = holders[0] if holders and (rows is not None or len(holders) == 1) else None
    kept = pd.Series(True, before.cells.index)
    if rows is not None:
        kept &= kept.index.isin(rows)
    elif ids is not None:
        stays = map_distinct(ids, value_key).isin(list(map(value_key, left)))
        kept = stays if stays.any() else kept  # if none stays, the ids were rewritten
    gone = int((~kept).sum())
    if rows is None and set(before.names) <= {"", *after.sheet.names}:  # it was not reshaped
        gone = max(gone, len(before.cells) - len(after.sheet.cells))
    return (0 if ids is None else count_people(ids) - count_people(ids[kept])), gone


def count_people(ids: pd.Series) -> int:
    """Return how many different ids there are, however each is spelled."""
    return len(set(map(id_key, ids.unique())) - {""})
