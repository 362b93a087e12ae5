"""Opens one data file, runs its `prepare`, and finds its columns by name."""

import re
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from causalcog.data import braces, qualtrics
from causalcog.data.prepare import prepared
from causalcog.data.raw import Raw
from causalcog.data.readers.sheet import read_sheet
from causalcog.data.readers.values import inner_cells
from causalcog.data.spelling import header_key, value_key
from causalcog.errors import suggestion
from causalcog.study.sources import DataFile, only_braces
from causalcog.tables import map_distinct


class Source:
    """A source is one data file, opened, with its cells as they are after `prepare`.

    `names` maps causalcog's name for each column that the file might hold to the file's.
    """

    def __init__(self, raw: Raw, file: DataFile, path: Path, names: dict[str, str]):
        self.raw, self.file, self.path, self.names = raw, file, path, names
        sought = [name for name in (*names.values(), *file.rows) if not only_braces(name)]
        outer = {header_key(re.split("[.#]", name)[0]) for name in sought}
        self.sheet = read_sheet(
            path,
            lambda name: (
                header_key(name) in outer
                or any(braces.match(one, name) is not None for one in sought)
            ),
            file,
        )
        self.rows_found: set[tuple[str, str]] = set()  # of the values that `rows` asks for
        self.where = ""  # said of a row number that is not the file's own
        self.previews = qualtrics.previews(self.sheet)
        if qualtrics.unclear_status(self.sheet):
            raw.problems.append(
                f"{path}: its Status has several labels, and which are previews cannot be told. "
                "Export it with DistributionChannel, or with numbers in place of labels"
            )
        self._index_header()
        if file.prepare:
            self._prepare(file.prepare)
        self._open_json(sought)

    def _index_header(self) -> None:
        self.header = self.sheet.names
        self.positions = defaultdict(list)
        for position, spellings in enumerate(zip(self.sheet.header, self.header)):
            for key in set(map(header_key, spellings)):
                self.positions[key].append(position)

    def _people(self) -> set[str]:
        """Return the ids in the participant column, or none if there is no such column."""
        found = self.positions.get(header_key(self.names.get("participant", "")))
        return set(map(value_key, self.sheet.cells[found[0]].unique())) - {""} if found else set()

    def _prepare(self, script: str) -> None:
        """Run the user's `prepare`, and count what it drops.

        Previews go first, since the function may well drop the columns that mark them.
        """
        everyone, rows = self._people(), len(self.sheet.cells)
        self.sheet = replace(self.sheet, cells=self.sheet.cells[~self.previews])
        people, previews = self._people(), rows - len(self.sheet.cells)
        self.sheet, dropped, same_rows = prepared(self.sheet, script, self.path)
        self.where = "" if same_rows else " after `prepare`"
        self.previews = pd.Series(False, self.sheet.cells.index)
        self._index_header()
        if not self.file.join:
            # An export has a row a person, which counts them where `prepare` is yet to name them.
            previewers = len(everyone - people) if everyone else previews
            self.raw.count_dropped(qualtrics.NOT_A_RESPONSE, previewers, previews)
            lost = max(0, len(people) - len(self._people())) if dropped else 0
            self.raw.count_dropped(f"dropped by {Path(script).name}", lost, dropped)

    def _open_json(self, sought: list[str]) -> None:
        """Add a column for each key inside those columns that a name reaches into with a dot."""
        absent = [key for key in map(header_key, sought) if key not in self.positions]
        for position, name in enumerate(self.header):
            if name and any(key.startswith(f"{header_key(name)}.") for key in absent):
                inner = inner_cells(self.sheet.cells[position], name)
                cells = [self.sheet.cells, *inner.values()]
                self.sheet.cells = pd.concat(cells, axis=1, ignore_index=True)
                self.sheet.header = [*self.sheet.header, *inner]
        self._index_header()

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
            f"{suggestion(name, self.header)}"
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
            keys = map_distinct(self.sheet.cells[position], value_key, "category")
            selected &= keys.isin(list(map(value_key, values))).to_numpy()
            self.rows_found |= {(name, one) for one in values if keys.eq(value_key(one)).any()}
        return selected
