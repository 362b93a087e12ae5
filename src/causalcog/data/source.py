"""Opens one data file, runs its `prepare`, and finds its columns by name."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

import numpy as np
import pandas as pd

from causalcog.data import braces, qualtrics
from causalcog.data.prepare import count_people, dropped_by, prepared
from causalcog.data.raw import Raw
from causalcog.data.readers.labelled import CODE, LABEL, other_numbers, relabelled
from causalcog.data.readers.sheet import read_sheet
from causalcog.data.readers.values import inner_cells
from causalcog.data.spelling import ABSENT, header_key, spelled_as, value_key
from causalcog.errors import WARNED, suggestion
from causalcog.study.sources import DataFile, Sources, only_braces


def _is_among(patterns: list[str], name: str) -> bool:
    """Say whether a column's name is one of these, which may have braces."""
    return any(braces.match(one, name) is not None for one in patterns)


class Source:
    """A source is one data file, opened, with its cells as they are after `prepare`.

    `names` maps causalcog's name for each column that the file might hold to the file's.
    """

    def __init__(self, raw: Raw, file: DataFile, path: Path, names: dict[str, str], study: Sources):
        self.raw, self.file, self.path, self.names = raw, file, path, names
        sought = [name for name in (*names.values(), *file.rows) if not only_braces(name)]
        outer = {header_key(re.split("[.#]", name)[0]) for name in sought}
        self.sheet = read_sheet(
            path, lambda name: header_key(name) in outer or _is_among(sought, name), file
        )
        self.rows_found: set[tuple[str, str]] = set()  # of the values that `rows` asks for
        self.inner_names: list[str] = []  # of keys in cells of JSON that went unopened
        self.where = ""  # said of a row number that is not the file's own
        self.previews = qualtrics.previews(self.sheet)
        if qualtrics.unclear_status(self.sheet):
            raw.problems.append(
                f"{path}: its Status has several labels, and which are previews cannot be told. "
                "Export it with DistributionChannel, or with numbers in place of labels"
            )
        self._index_header()
        if file.prepare:
            numbers = {header_key(names[ours]) for ours in filter(study.reads_numbers, names)}
            self._prepare(file.prepare, lambda name: header_key(name) in numbers)
        self._open_json(sought)
        self._open_labels(sought)
        self._merge_spellings(sought)

    def _index_header(self) -> None:
        self.header = self.sheet.names
        self.positions = defaultdict(list)
        for position, spellings in enumerate(zip(self.sheet.header, self.header)):
            for key in set(map(header_key, spellings)):
                self.positions[key].append(position)

    def _prepare(self, script: str, is_number: Callable[[str], bool]) -> None:
        """Run the user's `prepare`, and count what it drops.

        Previews go first, since the function may well drop the columns that mark them.
        """
        id_name, previews = header_key(self.names.get("participant", "")), self.previews
        ids, before = (
            self.sheet.column(id_name),
            replace(self.sheet, cells=self.sheet.cells[~previews]),
        )
        after = prepared(before, script, self.path, is_number)
        if not self.file.join:
            # An export has a row a person, which counts them where `prepare` is yet to name them.
            rows = int(previews.sum())
            people = rows if ids is None else count_people(ids) - count_people(ids[~previews])
            self.raw.count_dropped(qualtrics.NOT_A_RESPONSE, people, rows)
            reason = f"dropped by {Path(script).name}"
            self.raw.count_dropped(reason, *dropped_by(before, after, id_name))
        self.raw.notes += [f"{Path(script).name}{WARNED}{one}" for one in after.warnings]
        self.sheet = after.sheet
        self.where = "" if after.rows is not None and after.rows.is_unique else " after `prepare`"
        self.previews = pd.Series(False, self.sheet.cells.index)
        self._index_header()

    def _add_columns(self, columns: dict[str, pd.Series]) -> None:
        if columns:
            cells = [self.sheet.cells, *columns.values()]
            self.sheet.cells = pd.concat(cells, axis=1, ignore_index=True)
            self.sheet.header = [*self.sheet.header, *columns]
            self._index_header()

    def _open_json(self, sought: list[str]) -> None:
        """Add a column for each key inside a cell that a name reaches with a dot."""
        absent = [name for name in sought if header_key(name) not in self.positions]
        for position, name in enumerate(self.header):
            own = [one for one in absent if header_key(one).startswith(f"{header_key(name)}.")]
            if name and own:
                cells = self.sheet.cells[position]
                inner = inner_cells(cells, name, cache(partial(_is_among, own)))
                self._add_columns(inner)
                if not inner:  # so that a slip in the key gets a suggestion
                    self.inner_names += inner_cells(cells.head(20), name, bool)

    def _open_labels(self, sought: list[str]) -> None:
        """Add the columns `Q1.code` and `Q1.label`, where they are asked for."""
        for side in (CODE, LABEL):
            asked = [name for name in sought if name.casefold().endswith(side)]
            for position, name in enumerate(self.header if asked else ()):
                if _is_among(asked, name + side) and self.find(name + side) is None:
                    labels = self.sheet.labels.get(position, {}) if side == LABEL else {}
                    if other_numbers(labels) and not self.is_labelled_throughout(position):
                        self.raw.problems.append(
                            f"{self.path}: only some codes of {name!r} have labels, which would "
                            f"mix with the rest. Read {name + CODE!r}, and give its own scale"
                        )
                    self._add_columns({name + side: relabelled(self.sheet.cells[position], labels)})

    def is_labelled_throughout(self, position: int) -> bool:
        """Say whether every code in a column has a label."""
        return set(self.sheet.cells[position].unique()) <= {"", *self.sheet.labels[position]}

    def _merge_spellings(self, sought: list[str]) -> None:
        """Give a row that lacks a key of JSON its value under the same key in another case."""
        for name in sought:
            positions = self.positions.get(header_key(name), [])
            first, *others = sorted(positions, key=lambda at: self.header[at] != name) or [0]
            for other in others:
                cells = self.sheet.cells[first].astype(object)
                if (lacking := cells == ABSENT).any():
                    merged = cells.mask(lacking, self.sheet.cells[other].astype(object))
                    self.sheet.cells[first] = merged.astype("category")
                    positions.remove(other)

    def flag_number_labels(self, position: int, named: Iterable[str], is_number: bool) -> None:
        """Flag a column whose labels are other numbers than their codes, if that leaves a doubt.

        It does where a value that the study has `named` is both a label and another code, and
        where the column `is_number` to the study and neither that label nor its code is named.
        """
        name, keys = self.header[position], set(map(value_key, named))
        codes = set(self.sheet.cells[position].unique()) if position in self.sheet.labels else set()
        others = {
            code: label
            for code, label in other_numbers(self.sheet.labels.get(position, {})).items()
            if value_key(label) in keys & codes
            or (is_number and not keys & {code, value_key(label)})
        }
        for code, label in list(others.items())[:1]:
            self.raw.problems.append(
                f"{self.path}: the labels and codes of {name!r} disagree: {code} is labelled "
                f"{label!r}. Say which is meant, as {name + LABEL!r} or {name + CODE!r}"
            )

    def find(self, name: str) -> int | None:
        """Return a column's position, or None. An exact spelling settles a tie between cases."""
        found = self.positions.get(header_key(name), [])
        found = [position for position in found if self.sheet.header[position] == name] or found
        if len(found) > 1:
            choices = " or ".join(repr(self.header[position]) for position in found[:3])
            self.raw.problems.append(
                f"{self.path}: {len(found)} columns are named {name!r}. Pick one, as {choices}"
            )
        return found[0] if found else None

    def report_absent(self, name: str, purpose: str) -> None:
        """Record the problem that a column is absent. `purpose` says why it was sought."""
        nested = any(str(cell).startswith("[{") for cell in self.sheet.cells[:1].to_numpy().flat)
        self.raw.problems.append(
            f"{self.path}{self.where}: there is no column {name!r} ({purpose})."
            f"{suggestion(name, [*self.header, *self.inner_names])}"
            + " A cell holds a list of rows, which `prepare` can unpack."
            * nested
        )

    def origins(self, place: str, rows: np.ndarray) -> np.ndarray:
        """Return the origins of these row numbers. `place` is how messages name the column."""
        return self.raw.new_origins(self.path, self.where, place, rows)

    def selected(self) -> np.ndarray:
        """Return a mask of the rows that the file's `rows` key picks."""
        selected = np.ones(len(self.sheet.cells), dtype=bool)
        for name, values in self.file.rows.items():
            if (position := self.find(name)) is None:
                self.report_absent(name, "named under `rows`")
                continue
            self.flag_number_labels(position, values, is_number=False)
            codes, chosen = self.sheet.cells[position], np.zeros(len(selected), dtype=bool)
            for cells in (codes, relabelled(codes, self.sheet.labels.get(position, {}))):
                found = spelled_as(cells.unique(), values)
                chosen |= cells.isin(list(found)).to_numpy()
                self.rows_found |= {(name, value) for value in found.values()}
            selected &= chosen
        return selected
