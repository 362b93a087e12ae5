"""Reading all of a study's files into one long table of text."""

import re
from collections.abc import Collection
from pathlib import Path

import pandas as pd

from causalcog.data.extract import SELECTED, Extraction, Part, fill_gaps
from causalcog.data.joining import join
from causalcog.data.raw import Raw
from causalcog.data.spelling import value_key
from causalcog.data.stacking import stack
from causalcog.errors import UserError
from causalcog.files import sha256
from causalcog.study.columns import LAYOUTS
from causalcog.study.schema import Study
from causalcog.tables import map_distinct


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
    _require_columns(stacked + joined, required | set(keys))
    _require_chosen_rows(raw, [source for source, _ in stacked + joined])
    unjoinable = any(set(source.file.join) - set(table) for source, table in joined)
    if unjoinable or {"participant", *keys} - everywhere:
        raw.stop_if_problems()  # with any other column absent, go on and find more

    for name in {"participant", "set", *keys}:
        _spell_alike(name, [table for _, table in stacked + joined if name in table])
    stack(raw, study, stacked)
    join(raw, joined)
    return raw


def _read(
    raw: Raw, study: Study, paths: list[Path], names: dict[str, str], joined: bool
) -> list[Part]:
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


def _require_columns(parts: list[Part], of_trials: set[str]) -> None:
    for source, table in parts:
        needed = {*(source.file.join or of_trials), *source.file.columns}
        if not table[SELECTED].any():  # the file of someone who left early may lack the rest
            needed = {"participant"}
            table[[key for key in source.file.join if key not in table]] = ""
        for name in sorted(needed - set(table)):
            purpose = f"for {name}; give its name under `columns`, or a value under `constants`"
            source.report_absent(source.names[name], purpose)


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
    table = fill_gaps(table)
    for name, labels in study.labels.items():
        if name in table:
            ours = {value_key(theirs): label for theirs, label in labels.items()}
            table[name] = map_distinct(table[name], lambda c, ours=ours: ours.get(value_key(c), c))
    return table


def _spell_alike(name: str, tables: list[pd.DataFrame]) -> None:
    """Ids that differ only in case, or as 7 does from 07 and 7.0, are spelled alike."""
    first: dict[str, str] = {}

    def spelling(cell: str) -> str:
        cell = re.sub(r"^(\d+)[.,]0$", r"\1", cell)
        key = re.sub(r"^0+(?=\d+$)", "", cell.casefold())
        if name != "participant":  # whose ids, such as 5e3, must never be read as numbers
            key = value_key(cell)
        return first.setdefault(key, cell)

    for table in tables:
        table[name] = map_distinct(table[name], spelling)
