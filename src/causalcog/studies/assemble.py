"""Stacking and joining a study's files into one long table of text."""

import re
from collections.abc import Collection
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
    raw = Raw(missing=tuple(study.missing))
    layout = LAYOUTS[study.kind]
    names = {name: name for name in (*layout.names, *study.screened)} | study.columns
    required = {*layout.required, *study.screened, *study.columns} - set(supplied)

    stacked = _read(raw, study, paths, names, joined=False)
    everywhere = set.intersection(*(set(table) for _, table in stacked))
    unfound = {ours: theirs for ours, theirs in names.items() if ours not in everywhere}
    keys = {key: names[key] for file in study.files for key in file.join}
    joined = _read(raw, study, paths, unfound | keys, joined=True)

    required -= {name for _, table in joined for name in table if name not in keys}
    for source, table in stacked + joined:
        for name in sorted({*(source.file.join or required), *source.file.columns} - set(table)):
            purpose = f"for {name}; give its name under `columns`, or a value under `constants`"
            source.report_absent(source.names[name], purpose)
    if any({"participant", *source.file.join} - set(table) for source, table in stacked + joined):
        raw.stop_if_problems()

    for name in {"participant", "set", *keys}:
        _spell_alike(name, [table for _, table in stacked + joined if name in table])
    _separate_ids(raw, study, stacked)
    raw.cells = _fill(pd.concat([table for _, table in stacked], ignore_index=True))
    for source, table in joined:
        _join(raw, source.file, _fill(table))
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
    """Ids that differ only in letter case, or as 7 does from 7.0, take their first spelling."""
    first: dict[str, str] = {}

    def spelling(cell: str) -> str:
        cell = re.sub(r"^(\d+)[.,]0$", r"\1", cell)
        return first.setdefault(cell.casefold(), cell)

    for table in tables:
        table[name] = map_distinct(table[name], spelling)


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


def _join(raw: Raw, file: DataFile, table: pd.DataFrame) -> None:
    """Add a table's columns to the trials. Its rows that match none stay, to be counted."""
    keys = file.join
    table = table[table[SELECTED] & ~table[PREVIEW]].drop(columns=[ROW, SELECTED, PREVIEW, WIDE])
    added = [name for name in table if name not in keys and origin(name) in table]
    table = table.drop_duplicates([*keys, *added])

    own = Raw(table, raw.missing, raw.places, raw.problems)
    why = f"has rows that differ, and a joined file needs one for each {' and '.join(keys)}"
    own.flag("participant", table.duplicated(keys), why)

    trials = raw.cells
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
