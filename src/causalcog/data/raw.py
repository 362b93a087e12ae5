"""Cells of text remember where they came from, so that every problem can be pointed at."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
import pandas as pd

from causalcog.data.spelling import NOT_AVAILABLE, TRUTH, UNREADABLE, as_number, value_key
from causalcog.errors import UserError
from causalcog.tables import map_distinct

LISTED, LISTED_ALIKE = 20, 3  # problems of one kind, and with one value; the rest are counted
ROWS_PER_PLACE = 2**32


def origin(name: str) -> str:
    """Return the name of the companion column that holds each cell's origin.

    An origin packs the cell's position in `Raw.places` and its row into one number. It is -1 if no
    file supplied the cell.
    """
    return f"{name}\0origin"


def alias(name: str) -> str:
    """Return the name of the companion column that holds a labelled cell's other side.

    That is its label where the column holds codes, and its code where the column holds labels.
    """
    return f"{name}\0alias"


@dataclass
class Raw:
    """A study's files as one long table of text, under causalcog's column names.

    Its methods read the column `name`, and `where` is a mask of rows. Bad cells are collected in
    `problems`, so that the user sees them all at once. `notes` go to the report.
    """

    cells: pd.DataFrame = field(default_factory=pd.DataFrame)
    missing: Mapping[str, list[str]] | list[str] = field(default_factory=list)  # or by column
    places: list[tuple[Path, str, str]] = field(default_factory=list)  # file, remark and column
    braces: dict[str, dict[str, None]] = field(default_factory=dict)  # what each one matched
    dropped: dict[str, tuple[int, int]] = field(default_factory=dict)  # people and rows, by reason
    public_names: dict[Path, str] = field(default_factory=dict)  # of files named for people
    ignored: set[str] = field(default_factory=set)  # columns that only share a name with ours
    stated: dict[str, set[str]] = field(default_factory=dict)  # what `labels` gives, by column
    named: set[str] = field(default_factory=set)  # the keys of values that a researcher wrote
    problems: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def __contains__(self, name: str) -> bool:
        return name in self.cells

    def part(self, cells: pd.DataFrame) -> Raw:
        """Return a `Raw` of other cells, whose problems and notes go to the same lists."""
        return replace(self, cells=cells)

    def new_origins(self, path: Path, remark: str, column: str, rows: np.ndarray) -> np.ndarray:
        """Record a column of a file as a place, and return the origin of each of its `rows`."""
        self.places.append((path, remark, column))
        return (len(self.places) - 1) * ROWS_PER_PLACE + rows

    def count_dropped(self, reason: str, people: int, rows: int) -> None:
        """Count people and rows that were dropped before they could reach these cells."""
        if rows:
            before = self.dropped.get(reason, (0, 0))
            self.dropped[reason] = before[0] + people, before[1] + rows

    def point_at(self, name: str, where: pd.Series | np.ndarray, public: bool = False) -> list[str]:
        """Return lines that give the file, row, column and value of the first chosen cells.

        `public` lines give no value, and no file name that may be a person's id.
        """
        chosen = self.cells.loc[where, [name, origin(name)]]
        # A cell that no file supplied has no origin; its participant's cell stands in.
        supplied = chosen[origin(name)] >= 0
        codes = chosen[origin(name)].where(supplied, self.cells.loc[where, origin("participant")])
        codes = codes.drop_duplicates()
        listed = codes.groupby(chosen.loc[codes.index, name]).head(LISTED_ALIKE).head(LISTED)
        lines = []
        for index, code in listed.items():
            place, row = divmod(int(code), ROWS_PER_PLACE)
            path, remark, column = self.places[place]
            value = chosen.at[index, name]
            shown = repr(value[:60]) if value else "an empty cell"
            shown = "the cell" if public or value.startswith(UNREADABLE) else shown
            column = column if supplied[index] else f"column {name!r}"
            file = self.public_names.get(path, path.name) if public else path
            lines.append(f"{file}{remark}, row {row}, {column}: {shown}")
        if len(codes) > len(listed):
            lines.append(f"each of {len(codes) - len(listed):,} more cells of {name}")
        return lines

    def flag(self, name: str, where: pd.Series | np.ndarray, why: str) -> None:
        """Record a problem for the chosen cells. `why` ends the sentence that points at each."""
        if where.any():
            self.problems += [f"{cell} {why}" for cell in self.point_at(name, where)]

    def note(self, name: str, where: pd.Series | np.ndarray, remark: str) -> None:
        """Record a note about the chosen cells. It goes in the report, so it omits their text."""
        if where.any():
            more = f" The same goes for {where.sum() - 1:,} more." * bool(where.sum() > 1)
            self.notes.append(f"{self.point_at(name, where, public=True)[0]} {remark}.{more}")

    def flag_unreadable(self, where: pd.Series) -> None:
        """Flag the cells of the chosen rows that a reader marked as having no usable value."""
        for name in (one for one in self.cells.select_dtypes("category") if origin(one) in self):
            distinct = self.cells[name].cat.categories
            for cell in distinct[distinct.str.startswith(UNREADABLE)]:
                self.flag(name, where & (self.cells[name] == cell), cell.removeprefix(UNREADABLE))

    def stop_if_problems(self) -> None:
        """Raise one `UserError` that lists every problem so far, if there are any."""
        if problems := list(dict.fromkeys(self.problems)):
            lines = (f"  - {problem}" for problem in problems)
            raise UserError("\n".join(["The data cannot be analysed as they are:", *lines]))

    def text(self, name: str) -> pd.Series:
        """Return a column's cells, which are all empty if no file has the column."""
        if name in self:
            return self.cells[name]
        empty = pd.Categorical.from_codes(np.zeros(len(self.cells), np.int8), [""])
        return pd.Series(empty, self.cells.index)

    def erase(self, name: str, where: pd.Series | np.ndarray) -> None:
        """Empty the chosen cells of a column, if there is such a column."""
        if name in self and where.any():
            cells = self.cells[name]
            self.cells[name] = cells.cat.set_categories(cells.cat.categories.union([""])).mask(
                where, ""
            )

    def convert(self, name: str, function: Callable, dtype: type | str = float) -> pd.Series:
        """Return `function` of each cell in a column, calling it once for each distinct text."""
        return map_distinct(self.text(name), function, dtype)

    def blank(self, name: str) -> pd.Series:
        """Return which cells are empty or hold a missing code.

        Codes that are given for all columns do not apply to counters and ids.
        """
        return self.matches(name, [*NOT_AVAILABLE, *self.missing_codes(name)])

    def matches(self, name: str, values: Iterable[str]) -> pd.Series:
        """Return which cells hold one of the values, as a code or as its label."""
        keys = set(map(value_key, values))
        found = self.convert(name, lambda cell: value_key(cell) in keys, bool)
        if alias(name) in self:
            found |= self.convert(alias(name), lambda c: bool(c) and value_key(c) in keys, bool)
        return found

    def missing_codes(self, name: str) -> list[str]:
        """Return what the study says is missing in a column."""
        if isinstance(self.missing, Mapping):
            return self.missing.get(name, [])
        return [] if name in ("participant", "set", "trial") else self.missing

    def flag_codes_within(self, name: str, low: float, high: float) -> None:
        """Flag missing codes from `low` to `high`, if they were given for all columns at once.

        Such a code may be a real value in this column.
        """
        if not isinstance(self.missing, Mapping):
            coded = self.blank(name) & self.convert(name, as_number).between(low, high)
            why = "is a `missing` code, but also a possible value. Give `missing` for each column"
            self.flag(name, coded, why)

    def require(self, name: str, where: pd.Series | bool = True) -> None:
        """Flag the blank cells among the chosen rows, if there is such a column."""
        if name in self:
            empty, why = self.text(name) == "", "gives no value, and one is needed"
            self.flag(name, empty & where, why)
            advice = ". If it is one, give it another name under `labels`"
            self.flag(name, self.blank(name) & ~empty & where, why + advice)

    def numbers(self, name: str) -> pd.Series:
        """Return a column as numbers. Blank cells are NaN, as are bad ones, which are flagged."""
        numbers = self.convert(name, as_number).fillna(self.convert(alias(name), as_number))
        numbers = numbers.mask(self.blank(name))
        self.flag(name, ~np.isfinite(numbers) & ~self.blank(name), "is not a number")
        return numbers.where(np.isfinite(numbers))

    def choices[Value](self, name: str, allowed: Mapping[str, Value], hint: str = "") -> pd.Series:
        """Return what each cell means in `allowed`, or None where it is missing or unknown.

        Unknown cells are flagged, with `hint` at the end of the advice.
        """
        meaning = {value_key(label): value for label, value in allowed.items()}
        values = self.convert(name, lambda cell: meaning.get(value_key(cell)), object)
        if alias(name) in self:
            by_code = self.convert(alias(name), lambda cell: meaning.get(value_key(cell)), object)
            values = values.where(values.notna() | self.blank(name), by_code)
        why = f"is not one of {', '.join(allowed)}. Recode it under `labels`{hint}"
        self.flag(name, values.isna() & ~self.blank(name), why)
        return values

    def truth(self, name: str) -> pd.Series:
        """Return a column of yes-or-no answers as 1, 0 or NaN."""
        return self.choices(name, TRUTH).astype(float)

    def level_key(self, name: str, cell: str) -> str:
        """Return what all spellings of a level share. `labels` can keep two alike ones apart."""
        stated, key = self.stated.get(name, set()), value_key(cell)
        is_parted = cell in stated and any(value_key(one) == key for one in stated - {cell})
        return cell if is_parted else key

    def spellings(self, name: str) -> list[list[str]]:
        """Return the spellings of each level in a column, with the commonest first."""
        counts = self.text(name).value_counts().to_dict()
        levels = defaultdict(list)
        for spelling in sorted(filter(counts.get, counts), key=lambda one: (-counts[one], one)):
            levels[self.level_key(name, spelling)].append(spelling)
        return list(levels.values())

    def words(self, name: str) -> pd.Series:
        """Return a column of free labels, each in the commonest spelling of its level."""
        commonest = {one: level[0] for level in self.spellings(name) for one in level}
        return self.convert(name, lambda cell: commonest.get(cell, cell), "category")
