"""Reads all of a study's files into one long table of text."""

from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from causalcog.data.extract import SELECTED, Part, extract
from causalcog.data.identity import spell_alike
from causalcog.data.joining import join
from causalcog.data.raw import Raw, alias
from causalcog.data.readers.labelled import relabelled
from causalcog.data.readers.sheet import NoRows
from causalcog.data.source import Source
from causalcog.data.spelling import header_key, spelled_as, tidy, value_key
from causalcog.data.stacking import stack
from causalcog.errors import UserError
from causalcog.files import sha256
from causalcog.grammar import counted
from causalcog.study.columns import RATINGS
from causalcog.study.schema import RatingsData
from causalcog.study.sources import Sources
from causalcog.tables import map_distinct


def assemble(study: Sources, paths: list[Path]) -> Raw:
    """Read a study's files, stack those of trials, and join the others to them.

    `paths` says where each of `study.files` is.
    """
    stated = {name: set(map(tidy, labels.values())) for name, labels in study.labels.items()}
    named = set(map(value_key, _words_in(study.model_dump())))
    raw = Raw(missing=study.missing, stated=stated, named=named)
    for number, (file, path) in enumerate(zip(study.files, paths), 1):
        if file.pattern:
            raw.public_names.setdefault(path, f"{file.pattern} (file {number})")
    layout = study.layout
    requested = [name for name in study.responses if name in layout.on_request]
    needed = [*study.factors, *study.screened, *requested]
    # A file's column that the study maps to one name is not also taken under its own.
    taken = {header_key(name) for mapping in study.mappings for name in mapping.values()}
    optional = [name for name in layout.optional if header_key(name) not in taken]
    names = {name: name for name in (*layout.required, *optional, *needed)}
    names |= {name: name for name in study.unclaimed_braces} | study.columns
    required = {*layout.required, *needed, *study.columns}

    stacked = _read(raw, study, paths, names, joined=False)
    in_use = [set(table) for _, table in stacked if table[SELECTED].any()]
    everywhere = set.intersection(*in_use) if in_use else set()
    unfound = {ours: theirs for ours, theirs in names.items() if ours not in everywhere}
    keys = {key: names.get(key, key) for file in study.files for key in file.join}
    joined = _read(raw, study, paths, unfound | keys, joined=True)

    _share_labels([table for _, table in stacked + joined], study)
    for _, table in stacked + joined:
        raw.part(_recode(table, study)).flag_unreadable(table[SELECTED])

    required -= {name for _, table in joined for name in table if name not in keys}
    _require_columns(stacked + joined, required | set(keys))
    _require_chosen_rows(raw, [source for source, _ in stacked + joined])
    unjoinable = any(set(source.file.join) - set(table) for source, table in joined)
    if unjoinable or {"participant", *keys} - everywhere:
        raw.stop_if_problems()  # with any other column absent, go on and find more

    for name in dict.fromkeys(["participant", "set", *keys]):
        spell_alike(raw, name, [table for _, table in stacked + joined if name in table], study)
    stack(raw, study, stacked)
    join(raw, joined)
    if isinstance(study, RatingsData):
        _drop_namesakes(raw, study)
    return raw


def _words_in(keys: object) -> Iterator[str]:
    """Yield every piece of text in a study's keys."""
    if isinstance(keys, str):
        yield keys
    elif isinstance(keys, dict | list | tuple):
        for one in keys.items() if isinstance(keys, dict) else keys:
            yield from _words_in(one)


def _read(
    raw: Raw, study: Sources, paths: list[Path], names: dict[str, str], joined: bool
) -> list[Part]:
    """Read either the files that are joined or those that are stacked.

    An empty file among those that a pattern matched is passed over, unless all are empty.
    """
    parts, unreadable, empty = [], list[str](), list[str]()
    for file, path in zip(study.files, paths):
        if bool(file.join) != joined:
            continue
        try:
            if file.sha256 and path.is_file() and sha256(path) != file.sha256.lower():
                raise UserError(
                    f"{path}: its SHA-256 checksum is not the study file's `sha256`"
                    + ". Move it away, and it will be downloaded again" * bool(file.url)
                )
            constants = {name: name for name in file.constants}
            source = Source(raw, file, path, names | constants | file.columns, study)
            parts.append((source, extract(source, study)))
        except UserError as error:
            aborted = isinstance(error, NoRows) and file.pattern
            (empty if aborted else unreadable).append(str(error))
    if unreadable or (empty and not parts):
        raw.problems += unreadable or empty
        raw.stop_if_problems()
    if empty and not joined:
        raw.notes.append(f"{counted(len(empty), 'file')} had no rows, and went unread.")
    return parts


def _drop_namesakes(raw: Raw, study: RatingsData) -> None:
    """Ignore a column called `cause` or `choice` that the file uses for something else.

    Unless the study asks for such a column, it counts only if it names variables or, for a choice,
    if there is no other answer.
    """
    variables = set(map(value_key, study.variables))
    for name in (one for one in ("cause", "choice") if one in raw and not study.names(one)):
        only_answer = name == "choice" and not any(
            rating in raw for rating in (*RATINGS, *study.responses)
        )
        if not only_answer and not variables & set(map(value_key, raw.text(name).unique())):
            raw.ignored.add(name)
            if name not in study.screened:
                raw.notes.append(
                    f"The column {name!r} names no variable of a structure, and is not used."
                )


def _require_columns(parts: list[Part], of_trials: set[str]) -> None:
    for source, table in parts:
        needed = {*(source.file.join or of_trials), *source.file.columns}
        if not table[SELECTED].any():  # the file of someone who left early may lack the rest
            needed = {"participant"}
            table[[key for key in source.file.join if key not in table]] = ""
        for name in sorted(needed - set(table)):
            purpose = f"for {name}; give its name under `columns`, or a value under `constants`"
            source.report_absent(source.names.get(name, name), purpose)


def _require_chosen_rows(raw: Raw, sources: list[Source]) -> None:
    """Flag each value that `rows` asks for and no file has."""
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


def _share_labels(tables: list[pd.DataFrame], study: Sources) -> None:
    """Where one file labels a column's codes, give those labels to the bare codes of the others."""
    for name in {name for table in tables for name in table if alias(name) in table}:
        pairs = pd.concat(
            t[[alias(name), name]].drop_duplicates() for t in tables if alias(name) in t
        )
        labels = dict(pairs.to_numpy().tolist())
        labels = {code: label for code, label in labels.items() if code not in labels.values()}
        for table in (one for one in tables if name in one and alias(name) not in one):
            if not study.reads_numbers(name):
                codes = spelled_as(table[name].unique(), labels)
                table[alias(name)] = table[name]
                table[name] = relabelled(table[name], {cell: labels[codes[cell]] for cell in codes})


def _recode(table: pd.DataFrame, study: Sources) -> pd.DataFrame:
    """Replace a file's values with what the study's `labels` say that they stand for."""
    for name, labels in study.labels.items():
        if name not in table:
            continue
        recoded = pd.Series(None, table.index, object)
        for cells in (table[side] for side in (name, alias(name)) if side in table):
            ours = {cell: labels[one] for cell, one in spelled_as(cells.unique(), labels).items()}
            recoded = recoded.where(recoded.notna(), map_distinct(cells, ours.get))
        table[name] = recoded.where(recoded.notna(), table[name].astype(object)).astype("category")
        if alias(name) in table:  # a recoded cell no longer stands for its old code
            table[alias(name)] = (
                table[alias(name)].astype(object).mask(recoded.notna(), "").astype("category")
            )
    return table
