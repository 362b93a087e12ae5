"""Adds other files' columns to the trials."""

from itertools import groupby

import pandas as pd

from causalcog.data.extract import BOOKKEEPING, DIGEST, PREVIEW, SELECTED, Part, fill_gaps
from causalcog.data.raw import Raw, origin
from causalcog.data.source import Source
from causalcog.study.sources import DataFile


def join(raw: Raw, parts: list[Part]) -> None:
    """Add the columns of each joined file to the matching trials in `raw`."""
    # Files that one pattern matched are one table.
    for _, same in groupby(parts, lambda part: _entry(part[0].file)):
        sources, tables = zip(*same)
        _join(raw, sources[0], fill_gaps(pd.concat(tables, ignore_index=True)))


def _entry(file: DataFile) -> dict:
    """Return the entry of the study file that a data file came from."""
    return file.model_dump(exclude={"path"} if file.pattern else None)


def _join(raw: Raw, source: Source, table: pd.DataFrame) -> None:
    """Add a table's columns to the trials. Its rows that match none stay, to be counted."""
    keys = source.file.join
    table = table[table[SELECTED] & ~table[PREVIEW]].drop(columns=BOOKKEEPING)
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
        own.note(
            keys[keys[0] == "participant"], ~matched, "is in a joined row that matches no trial"
        )
    trials = trials.astype({DIGEST: "Int64"})  # a merge would round it
    merged = trials.reset_index().merge(
        table.drop_duplicates(keys), how="outer", on=keys, suffixes=("", "\0joined")
    )
    merged = merged.sort_values("index", kind="stable").drop(columns="index")
    for name in [name for name in table if f"{name}\0joined" in merged]:
        absent = merged[name].isna() | merged[name].isin(["", -1])
        other = merged.pop(f"{name}\0joined").astype(object)
        merged[name] = merged[name].astype(object).mask(absent, other)
    raw.cells = fill_gaps(merged.reset_index(drop=True))
