"""Stacking and joining a study's files into one long table of text."""

import re
from collections.abc import Collection
from itertools import groupby
from pathlib import Path

import pandas as pd

from causalcog.errors import UserError
from causalcog.files import sha256
from causalcog.studies.columns import LAYOUTS
from causalcog.studies.extract import PREVIEW, ROW, SELECTED, WIDE, Extraction
from causalcog.studies.raw import Raw, origin
from causalcog.studies.schema import DataFile, Study
from causalcog.studies.spelling import value_key
from causalcog.tables import map_distinct

SUMMARY_ROWS = ("total", "totals", "mean", "average")


def assemble(study: Study, paths: list[Path], supplied: Collection[str] = ()) -> Raw:
    """`supplied` names required columns whose values the study file gives in another way."""
    raw = Raw(missing=study.missing)
    for (position, file), path in zip(study.numbered_files, paths):
        if file.pattern:
            raw.public_names.setdefault(path, f"{file.pattern} (file {position + 1})")
    layout = LAYOUTS[study.kind]
    names = {name: name for name in (*layout.names, *study.screened)} | study.columns
    required = {*layout.required, *study.screened, *study.columns} - set(supplied)

    stacked = _read(raw, study, paths, names, joined=False)
    in_use = [set(table) for _, table in stacked if table[SELECTED].any()]
    everywhere = set.intersection(*in_use) if in_use else set()
    unfound = {ours: theirs for ours, theirs in names.items() if ours not in everywhere}
    keys = {key: names[key] for file in study.files for key in file.join}
    joined = _read(raw, study, paths, unfound | keys, joined=True)

    required -= {name for _, table in joined for name in table if name not in keys}
    _require_chosen_rows(raw, [source for source, _ in stacked + joined])
    for source, table in stacked + joined:
        needed = {*(source.file.join or required), *source.file.columns}
        if not table[SELECTED].any():  # the file of someone who left early may lack the rest
            needed = {"participant"}
            table[[key for key in source.file.join if key not in table]] = ""
        elif not source.file.join:
            needed |= set(keys)
        for name in sorted(needed - set(table)):
            purpose = f"for {name}; give its name under `columns`, or a value under `constants`"
            source.report_absent(source.names[name], purpose)
    keyless = any(
        {"participant", *source.file.join} - set(table) for source, table in stacked + joined
    )
    if keyless or (raw.problems and set(keys) - everywhere):
        raw.stop_if_problems()

    for name in {"participant", "set", *keys}:
        _spell_alike(name, [table for _, table in stacked + joined if name in table])
    _refuse_copies(raw, layout.names, stacked)
    _separate_ids(raw, study, stacked)
    raw.cells = _fill(pd.concat([table for _, table in stacked], ignore_index=True))
    # Files that one pattern matched are one table.
    for _, same in groupby(joined, lambda pair: _entry(pair[0].file)):
        sources, tables = zip(*same)
        _join(raw, sources[0], _fill(pd.concat(tables, ignore_index=True)))
    summary = raw.convert("participant", lambda cell: value_key(cell) in SUMMARY_ROWS, bool)
    raw.flag("participant", summary & raw.cells[SELECTED], "marks a summary row. Delete the row")
    return raw


def _read(
    raw: Raw, study: Study, paths: list[Path], names: dict[str, str], joined: bool
) -> list[tuple[Extraction, pd.DataFrame]]:
    results, unreadable = [], False
    for (_, file), path in zip(study.numbered_files, paths):
        if bool(file.join) != joined:
            continue
        try:
            if file.sha256 and path.is_file() and sha256(path) != file.sha256.lower():
                raise UserError(f"{path}: its SHA-256 checksum is not the study file's `sha256`")
            constants = {name: name for name in file.constants}
            source = Extraction(raw, study, file, path, names | constants | file.columns)
            results.append((source, _recode(source.table(), study)))
        except UserError as error:
            raw.problems.append(str(error))
            unreadable = True
    if unreadable:
        raw.stop_if_problems()
    return results


def _entry(file: DataFile) -> dict:
    """The entry of the study file that a data file came from."""
    return file.model_dump(exclude={"path"} if file.pattern else None)


def _require_chosen_rows(raw: Raw, sources: list[Extraction]) -> None:
    found = {one for source in sources for one in source.rows_found}
    asked = {
        (name, value): source.path
        for source in sources
        for name, values in source.file.rows.items()
        for value in values
    }
    raw.problems += [
        f"{path}: `rows` asks for {value!r} in the column {name!r}, and no row has it"
        for (name, value), path in asked.items()
        if (name, value) not in found
    ]


def _recode(table: pd.DataFrame, study: Study) -> pd.DataFrame:
    table = _fill(table)
    for name, labels in study.labels.items():
        if name in table:
            ours = {value_key(theirs): label for theirs, label in labels.items()}
            table[name] = map_distinct(table[name], lambda c, ours=ours: ours.get(value_key(c), c))
    return table


def _fill(table: pd.DataFrame) -> pd.DataFrame:
    """Give an empty value, and no origin, to cells that their file did not have."""
    for name in table.columns[table.isna().any()]:
        if name == ROW or name.endswith(origin("")):
            table[name] = table[name].fillna(-1).astype("int64")
        elif name in (SELECTED, PREVIEW, WIDE):
            table[name] = table[name].fillna(False).astype(bool)
        else:
            table[name] = table[name].fillna("")
    return table


def _spell_alike(name: str, tables: list[pd.DataFrame]) -> None:
    """Ids that differ only in case, or as 7 does from 07 and 7.0, are spelled alike."""
    first: dict[str, str] = {}

    def spelling(cell: str) -> str:
        cell = re.sub(r"^(\d+)[.,]0$", r"\1", cell)
        # A long id of digits, or one like 5e3, must not be read as a number.
        key = (
            re.sub(r"^0+(?=\d+$)", "", cell.casefold())
            if name == "participant"
            else value_key(cell)
        )
        return first.setdefault(key, cell)

    for table in tables:
        table[name] = map_distinct(table[name], spelling)


def _refuse_copies(
    raw: Raw, names: tuple[str, ...], stacked: list[tuple[Extraction, pd.DataFrame]]
) -> None:
    """A second download, or an early export beside the full one, would count people twice."""
    if len(stacked) < 2:
        return
    chosen = [table.loc[table[SELECTED]].filter(names) for _, table in stacked]
    rows = pd.concat(chosen, keys=range(len(stacked))).fillna("").droplevel(1)
    file = pd.Series(rows.index)
    rows = rows.reset_index(drop=True)
    first_file = file.groupby([rows[name] for name in rows]).transform("first")
    copied = (first_file != file).groupby([file, rows["participant"]]).agg(["all", "size"])
    whole_file = copied["all"].groupby(level=0).transform("all")
    # One or two equal ratings could be chance.
    for later, person in copied.index[copied["all"] & ((copied["size"] > 2) | whole_file)][:1]:
        earlier = first_file[(file == later) & (rows["participant"] == person)].iloc[0]
        raw.problems.append(
            f"{stacked[later][0].path} repeats the rows of participant {person!r} in "
            f"{stacked[earlier][0].path}. Leave out the copy"
        )


def _separate_ids(raw: Raw, study: Study, stacked: list[tuple[Extraction, pd.DataFrame]]) -> None:
    """Two files that both number their people from 1 may or may not mean the same people."""
    first_seen: dict[str, Path] = {}
    for number, (source, table) in enumerate(stacked, 1):
        ids = table["participant"]
        if study.shared_ids is False:
            table["participant"] = ids.mask(ids != "", f"{number}:" + ids)
        elif study.shared_ids is None:
            for one in filter(str.isdecimal, ids.unique()):
                if first_seen.setdefault(one, source.path) != source.path:
                    raw.problems.append(
                        f"{first_seen[one]} and {source.path} both have a participant {one!r}. "
                        "Add `shared_ids: true` if that is one person, or `shared_ids: false`"
                    )
                    return


def _join(raw: Raw, source: Extraction, table: pd.DataFrame) -> None:
    """Add a table's columns to the trials. Its rows that match none stay, to be counted."""
    keys = source.file.join
    table = table[table[SELECTED] & ~table[PREVIEW]].drop(columns=[ROW, SELECTED, PREVIEW, WIDE])
    added = [name for name in table if name not in keys and origin(name) in table]
    table = table.drop_duplicates([*keys, *added])

    own = raw.part(table)
    why = f"has rows that differ, and a joined file needs one for each {' and '.join(keys)}"
    own.flag("participant", table.duplicated(keys), why)

    trials = raw.cells
    matched = pd.MultiIndex.from_frame(table[keys]).isin(
        pd.MultiIndex.from_frame(trials.loc[trials[SELECTED], keys])
    )
    if not matched.any():
        raw.problems.append(f"{source.path}: no row has the {' and '.join(keys)} of any trial")
    elif len(keys) > 1 and not matched.all():
        first = own.point_at(keys[keys[0] == "participant"], ~matched, short=True)[0]
        raw.notes.append(f"{(~matched).sum():,} joined rows match no trial. The first is {first}.")
    merged = trials.reset_index().merge(
        table.drop_duplicates(keys), how="outer", on=keys, suffixes=("", "\0joined")
    )
    merged = merged.sort_values("index", kind="stable").drop(columns="index")
    for name in [name for name in table if f"{name}\0joined" in merged]:
        absent = merged[name].isna() | merged[name].isin(["", -1])
        merged[name] = merged[name].mask(absent, merged.pop(f"{name}\0joined"))
    raw.cells = _fill(merged.reset_index(drop=True))
    for name in (name for name in raw.cells if name.endswith(origin(""))):
        raw.cells[name] = raw.cells[name].astype("int64")
