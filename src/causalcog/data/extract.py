"""Taking the columns that a study names out of one file, long or wide."""

import re
from collections import defaultdict
from collections.abc import Mapping
from difflib import get_close_matches
from pathlib import Path

import numpy as np
import pandas as pd

from causalcog.data.raw import Raw, origin
from causalcog.data.readers.sheet import Sheet, read_sheet
from causalcog.data.spelling import header_key, tidy, value_key
from causalcog.errors import suggestion
from causalcog.study.columns import LAYOUTS, PLACEHOLDER
from causalcog.study.schema import DataFile, Study
from causalcog.tables import map_distinct

# Bookkeeping columns. No header can take these names, since `tidy` leaves no line break.
ROW, SELECTED, PREVIEW, WIDE = "\nrow", "\nselected", "\npreview", "\nwide"
# Qualtrics' Status, as labels and as codes.
PREVIEWS = ("survey preview", "survey test", "1", "2")


def header_pattern(name: str) -> re.Pattern:
    """
    >>> header_pattern("{story}_cause").fullmatch("Casino Cause").groupdict()
    {'story': 'Casino'}
    """
    pattern, seen = "", set()
    for index, part in enumerate(PLACEHOLDER.split(tidy(name))):
        if index % 2 == 0:
            pattern += "[ _]".join(map(re.escape, re.split("[ _]", part)))
        else:
            pattern += f"(?P={part})" if part in seen else f"(?P<{part}>.+)"
            seen.add(part)
    return re.compile(pattern, re.IGNORECASE)


class Extraction:
    """One file. `names` maps causalcog's name for each column that it might hold to the file's."""

    def __init__(self, raw: Raw, study: Study, file: DataFile, path: Path, names: dict[str, str]):
        self.raw, self.study, self.file, self.path, self.names = raw, study, file, path, names
        sought = (name for name in (*names.values(), *file.rows) if not PLACEHOLDER.fullmatch(name))
        patterns = list(map(header_pattern, sought))
        self.sheet: Sheet = read_sheet(
            path,
            lambda name: any(pattern.fullmatch(name) for pattern in patterns),
            file.sheet,
            file.encoding,
        )
        self.rows_found: set[tuple[str, str]] = set()  # of the values that `rows` asks for
        self.positions = defaultdict(list)
        for position, name in enumerate(self.sheet.header):
            self.positions[header_key(name)].append(position)

    def find(self, name: str) -> int | None:
        """A column's position. An exact spelling settles a tie between letter cases."""
        found = self.positions.get(header_key(name), [])
        found = [position for position in found if self.sheet.header[position] == name] or found
        if len(found) > 1:
            self.raw.problems.append(f"{self.path}: {len(found)} columns are named {name!r}")
        return found[0] if found else None

    def report_absent(self, name: str, purpose: str) -> None:
        self.raw.problems.append(
            f"{self.path}: there is no column {name!r} ({purpose})."
            f"{suggestion(name, self.sheet.header)}"
        )

    def table(self) -> pd.DataFrame:
        """One row for each trial, or for each row of the file that holds none."""
        slots = self._slots()
        self._flag_near_misses(slots)
        rows = self.sheet.cells.index
        parts = [self._columns(slot) for slot in slots or [{}]]
        table = pd.concat(parts).sort_index(kind="stable")
        if slots:
            marks = [name for name in LAYOUTS[self.study.kind].marks_a_trial if name in table]
            shown = table[marks].fillna("").ne("").any(axis=1)
            none_shown = ~shown.groupby(level=0).transform("any")
            table = table[shown | (none_shown & ~table.index.duplicated())]
        bookkeeping = {
            ROW: self.raw.new_origins(self.path, "", rows),
            SELECTED: self._selected(),
            PREVIEW: self._previews(),
            WIDE: bool(slots),
        }
        return table.join(pd.DataFrame(bookkeeping, rows)).reset_index(drop=True)

    def _slots(self) -> list[dict[str, str]]:
        """The trials across a wide file: each set of values that the answers' placeholders take."""
        slots: dict[tuple, dict[str, str]] = {}
        for ours in LAYOUTS[self.study.kind].answers:
            if PLACEHOLDER.search(theirs := self.names.get(ours, "")):
                for match in filter(None, map(header_pattern(theirs).fullmatch, self.sheet.header)):
                    slot = match.groupdict()
                    slots.setdefault(tuple((k, header_key(slot[k])) for k in sorted(slot)), slot)
        return list(slots.values())

    def _flag_near_misses(self, slots: list[dict[str, str]]) -> None:
        """Columns that would be overlooked, and change the results, for a slip in their names."""
        used = set(map(header_key, self.names.values()))
        unused = [name for name in self.sheet.header if header_key(name) not in used]
        for ours, theirs in self.names.items():
            near = []
            stem, numbered = re.subn(r"_\d+$", "", theirs)
            if ours in LAYOUTS[self.study.kind].answers and slots and numbered:
                # Qualtrics numbers a slider's column, and the number may differ between blocks.
                loose = re.compile(header_pattern(stem).pattern + r"(_\d+)?", re.IGNORECASE)
                matches = filter(None, map(loose.fullmatch, unused))
                near = [match.string for match in matches if match.groupdict() not in slots]
            elif ours.startswith("forced_") and self.find(theirs) is None:
                same_node = [name for name in unused if name[-1:].upper() == ours[-1]]
                near = get_close_matches(theirs, same_node, cutoff=0.8)
            self.raw.problems += [
                f"{self.path}: the column {name!r} is nearly {theirs!r}, and would be ignored. "
                "Correct its name"
                for name in near
            ]

    def _columns(self, slot: Mapping[str, str]) -> pd.DataFrame:
        rows, columns = self.sheet.cells.index, {}
        for ours, pattern in self.names.items():
            theirs = PLACEHOLDER.sub(lambda found: slot.get(found[1], found[0]), pattern)
            if ours in self.file.constants:
                cells, place = self.file.constants[ours], f"constant {ours!r}"
            elif (key := pattern[1:-1] if PLACEHOLDER.fullmatch(pattern) else ours) in slot:
                cells, place = slot[key], f"{{{key}}} in a column's name"
            elif (position := self.find(theirs)) is not None:
                cells = map_distinct(self.sheet.cells[position], tidy)
                place = f"column {self.sheet.header[position]!r}"
            else:
                if slot and theirs != pattern and ours not in LAYOUTS[self.study.kind].optional:
                    self.report_absent(theirs, f"for {ours}")
                continue
            columns[ours] = pd.Series(cells, rows, dtype=object)
            columns[origin(ours)] = self.raw.new_origins(self.path, place, rows)
        return pd.DataFrame(columns, rows)

    def _holds(self, position: int, values: tuple | list) -> np.ndarray:
        keys = {value_key(value) for value in values}
        cells = self.sheet.cells[position]
        return map_distinct(cells, lambda cell: value_key(cell) in keys, bool).to_numpy()

    def _selected(self) -> np.ndarray:
        selected = np.ones(len(self.sheet.cells), dtype=bool)
        for name, values in self.file.rows.items():
            if (position := self.find(name)) is None:
                self.report_absent(name, "named under `rows`")
                continue
            selected &= self._holds(position, values)
            self.rows_found |= {(name, one) for one in values if self._holds(position, [one]).any()}
        return selected

    def _previews(self) -> np.ndarray | bool:
        status = self.positions.get("status")
        return self._holds(status[0], PREVIEWS) if self.sheet.qualtrics and status else False


type Part = tuple[Extraction, pd.DataFrame]  # a file, and the table taken from it


def fill_gaps(table: pd.DataFrame) -> pd.DataFrame:
    """Give an empty value, and no origin, to cells that their file did not have."""
    for name in table.columns[table.isna().any()]:
        if name == ROW or name.endswith(origin("")):
            table[name] = table[name].fillna(-1).astype("int64")
        elif name in (SELECTED, PREVIEW, WIDE):
            table[name] = table[name].fillna(False).astype(bool)
        else:
            table[name] = table[name].fillna("")
    return table
