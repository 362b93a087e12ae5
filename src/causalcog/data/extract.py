"""Takes the columns that a study names out of one file, long or wide.

A row of a wide file holds many trials. Each has a slot, which is what the braces in the columns'
names matched. A long file has one empty slot. `ours` is causalcog's name for a column, and `theirs`
is the file's.
"""

import re
from collections.abc import Iterable
from difflib import get_close_matches

import numpy as np
import pandas as pd
from pandas.api.types import union_categoricals

from causalcog.data import braces
from causalcog.data.braces import Slot
from causalcog.data.raw import alias, origin
from causalcog.data.readers.labelled import relabelled
from causalcog.data.source import Source
from causalcog.data.spelling import ABSENT, header_key, tidy, value_key
from causalcog.study.sources import Sources, only_braces
from causalcog.tables import map_distinct

# Bookkeeping columns. No header can take these names, since `tidy` leaves no line break.
ROW, SELECTED, PREVIEW, WIDE, DIGEST = "\nrow", "\nselected", "\npreview", "\nwide", "\ndigest"
BOOKKEEPING = [ROW, SELECTED, PREVIEW, WIDE, DIGEST]
# Left out for a slip in its name, one of these would change the results in silence.
NOT_TO_OVERLOOK = re.compile(r"forced_[A-E]|structure|p_focal|p_alternate|judgment|confidence")

type Part = tuple[Source, pd.DataFrame]  # a file, and the table taken from it


def extract(source: Source, study: Sources) -> pd.DataFrame:
    """Return a table with a row for each trial, and for each row of the file that holds none.

    Each column of text comes with its origins, and the `BOOKKEEPING` columns are added.
    """
    patterns = [source.names.get(name, "") for name in study.layout.answers]
    slots = braces.find_slots(patterns, source.header, study.braces)
    _flag_near_misses(source, study, slots)
    _flag_unnamed_interventions(source)
    _note_braces(source, study, slots)
    places = [_places(source, study, slot) for slot in slots or [{}]]
    shown = _shown(source, study, places) if slots else np.ones((1, len(source.sheet.cells)), bool)

    if len(slots) > 1 and not (answered := shown[:, shown.any(axis=0)]).all():
        source.raw.notes.append(
            f"In a wide file, {(~answered).sum():,} of {answered.size:,} possible trials are "
            "blank, before exclusions. They were not shown, or were skipped."
        )
    shown[0] |= ~shown.any(axis=0)  # so that a row that was shown nothing is counted

    # Gathered a slot at a time, which never holds the cells of trials that were not shown.
    rows = [np.flatnonzero(own) for own in shown]
    order = np.argsort(np.concatenate(rows), kind="stable")
    row, numbers = np.concatenate(rows)[order], source.sheet.cells.index.to_numpy()
    columns = {}
    for ours in dict.fromkeys(name for own in places for name in own):
        cells, origins = zip(*(_cells(source, own.get(ours), at) for own, at in zip(places, rows)))
        text = pd.Series(union_categoricals(cells).take(order))
        columns[ours] = map_distinct(text, tidy, "category")
        columns[origin(ours)] = np.where(text == ABSENT, -1, np.concatenate(origins)[order])
        if any(own.get(ours) in source.sheet.labels for own in places):
            labels = [
                _labels(source, study, ours, *one)
                for one in zip((own.get(ours) for own in places), cells)
            ]
            sides = [columns[ours], pd.Series(np.concatenate(labels)[order], dtype="category")]
            columns[ours], columns[alias(ours)] = (
                sides if study.reads_numbers(ours) else sides[::-1]
            )
    columns |= {
        ROW: source.origins("", numbers[row]),
        SELECTED: source.selected()[row],
        PREVIEW: source.previews.to_numpy()[row],
        WIDE: np.full(len(row), bool(slots)),
        DIGEST: pd.util.hash_pandas_object(source.sheet.cells, index=False).to_numpy(np.int64)[row],
    }
    return pd.DataFrame(columns, copy=False)


type Place = int | tuple[str, str]  # a column's position; or one value for all rows, and its source


def _places(source: Source, study: Sources, slot: Slot) -> dict[str, Place]:
    """Return where each of our columns gets its values in one slot."""
    places: dict[str, Place] = {}
    for ours, pattern in source.names.items():
        theirs = braces.fill(pattern, slot)
        if ours in source.file.constants:
            places[ours] = source.file.constants[ours], f"constant {ours!r}"
        elif only_braces(pattern) and theirs != pattern and ours not in study.layout.answers:
            places[ours] = theirs, f"{pattern} in a column's name"
        elif ours in slot:
            places[ours] = slot[ours], f"{{{ours}}} in a column's name"
        elif (position := source.find(theirs)) is not None:
            places[ours] = position
        elif slot and theirs != pattern and ours in (*study.layout.required, *study.factors):
            source.report_absent(theirs, f"for {ours}")
    return places


def _shown(source: Source, study: Sources, places: list[dict[str, Place]]) -> np.ndarray:
    """Return which slots of which rows hold a trial, as booleans of shape (slots, rows)."""
    shown = np.zeros((len(places), len(source.sheet.cells)), dtype=bool)
    for number, own in enumerate(places):
        for position in (own.get(name) for name in study.layout.marks_a_trial):
            if isinstance(position, int):
                cells = source.sheet.cells[position]
                shown[number] |= map_distinct(cells, lambda c: bool(c.strip()), bool).to_numpy()
    return shown


def _cells(
    source: Source, place: Place | None, rows: np.ndarray
) -> tuple[pd.Categorical, np.ndarray]:
    """Return the text and the origins of a place's cells. With no place, they are empty."""
    numbers = source.sheet.cells.index.to_numpy()[rows]
    if isinstance(place, int):
        cells = source.sheet.cells[place].array.take(rows)
        cells = cells.rename_categories(cells.categories.astype(object))
        return cells, source.origins(f"column {source.header[place]!r}", numbers)
    value = pd.Index([place[0] if place else ""], dtype=object)
    origins = source.origins(place[1], numbers) if place else np.full(len(rows), -1)
    return pd.Categorical.from_codes(np.zeros(len(rows), np.int8), value), origins


def _labels(
    source: Source, study: Sources, ours: str, place: Place | None, codes: pd.Categorical
) -> np.ndarray:
    """Return the labels of the codes at a place, after checking that no number could be either."""
    labels = source.sheet.labels.get(place, {}) if isinstance(place, int) else {}
    if labels and isinstance(place, int):
        rules = [rule for rule in study.keep if rule.column == ours]
        named = [*study.labels.get(ours, {}), *source.raw.missing_codes(ours)]
        named += [value for rule in rules for value in rule.one_of or ()]
        is_bounded = any(rule.one_of is None and not rule.unique for rule in rules)
        is_mixed = ours in study.describe.values() and not source.is_labelled_throughout(place)
        source.flag_number_labels(place, named, is_bounded or is_mixed or study.reads_numbers(ours))
        source.raw.named |= set(map(value_key, labels.values()))
    return relabelled(pd.Series(codes), labels).to_numpy(object)


def _note_braces(source: Source, study: Sources, slots: list[Slot]) -> None:
    """Record what each brace matched, and flag matches that may not be trials."""
    for brace, values in braces.matched(slots).items():
        source.raw.braces.setdefault(brace, {}).update(dict.fromkeys(values))
        source.raw.named |= set(map(value_key, values))
        if brace not in study.braces and (doubts := braces.doubtful(values)):
            trials = ", ".join([one for one in values if one not in doubts][:4])
            source.raw.problems.append(
                f"{source.path}: {{{brace}}} also matches "
                f"{', '.join(map(repr, doubts[:4]))}, which "
                f"may not be trials. List those that are, as in `braces: {{{brace}: [{trials}]}}`"
            )


def _flag_near_misses(source: Source, study: Sources, slots: list[Slot]) -> None:
    """Flag columns that a slip in their names would leave out, and so change the results."""
    used = set(map(header_key, source.names.values()))
    unused = [name for name in source.header if header_key(name) not in used]
    for ours, theirs in source.names.items():
        near: Iterable[str] = []
        stem, numbered = re.subn(r"_\d+$", "", theirs)
        if ours in study.layout.answers and slots and numbered and not study.braces:
            # Qualtrics numbers a slider's column, and the number may differ between blocks.
            found = ((name, braces.match(stem, re.sub(r"_\d+$", "", name))) for name in unused)
            near = [name for name, slot in found if slot and slot not in slots]
        elif (
            NOT_TO_OVERLOOK.fullmatch(theirs)
            and not (source.file.join or ours in source.file.constants or slots)
            and source.find(theirs) is None
        ):
            alike = [
                name
                for name in unused
                if abs(len(name) - len(theirs)) < 3
                and (not ours.startswith("forced_") or name[-1:].upper() == ours[-1])
            ]
            near = get_close_matches(theirs, alike, cutoff=0.8)
        source.raw.problems += [
            f"{source.path}: the column {name!r} is nearly {theirs!r}, and would be ignored. "
            "Correct its name, or give it under `columns`"
            for name in near
        ]


def _flag_unnamed_interventions(source: Source) -> None:
    """Flag unused columns that seem to hold interventions, or tests would pass for observations."""
    forced = [theirs for ours, theirs in source.names.items() if ours.startswith("forced_")]
    if not forced or source.file.join or any(source.find(name) is not None for name in forced):
        return
    used = set(map(header_key, (*source.names.values(), *source.file.rows)))
    for position, name in enumerate(source.header):
        if header_key(name) not in used and re.search(r"(?i)[_ .][A-E]$|[1-5]$", name):
            values = {cell.strip().casefold() for cell in source.sheet.cells[position].unique()}
            if "on" in values and values <= {"on", "off", "", "free", "none"}:
                source.raw.problems.append(
                    f"{source.path}: the column {name!r} seems to hold interventions. Name it "
                    "under `columns`, as `forced_A` or the like"
                )


def fill_gaps(table: pd.DataFrame) -> pd.DataFrame:
    """Give an empty value, and no origin, to cells that their file did not have."""
    for name, column in list(table.items()):
        if name in (SELECTED, PREVIEW, WIDE):
            table[name] = column.fillna(False).astype(bool)
        elif name in (ROW, DIGEST) or name.endswith(origin("")):
            table[name] = column.fillna(-1).astype("int64")
        elif column.dtype != "category" or column.hasnans:
            table[name] = map_distinct(
                column, lambda c: c if isinstance(c, str) else "", "category"
            )
    return table
