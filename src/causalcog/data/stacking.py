"""Puts the files of trials one under another."""

from pathlib import Path

import pandas as pd

from causalcog.data.braces import SUMMARIES
from causalcog.data.extract import SELECTED, Part, fill_gaps
from causalcog.data.raw import Raw
from causalcog.data.spelling import value_key
from causalcog.study.sources import Sources


def stack(raw: Raw, study: Sources, parts: list[Part]) -> None:
    """Set `raw.cells` to all the files' trials, and flag copies, clashing ids and summary rows."""
    _refuse_copies(raw, (*study.layout.names, *study.factors), parts)
    _separate_ids(raw, study, parts)
    raw.cells = fill_gaps(pd.concat([table for _, table in parts], ignore_index=True))
    summary = raw.convert("participant", lambda cell: value_key(cell) in SUMMARIES, bool)
    raw.flag("participant", summary & raw.cells[SELECTED], "marks a summary row. Delete the row")


def _refuse_copies(raw: Raw, names: tuple[str, ...], stacked: list[Part]) -> None:
    """Flag a file that repeats a participant's rows from an earlier one.

    A second download, or an early export beside the full one, would count people twice.
    """
    if len(stacked) < 2:
        return
    chosen = [
        table.loc[table[SELECTED]].filter(dict.fromkeys(names)).astype(object)
        for _, table in stacked
    ]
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


def _separate_ids(raw: Raw, study: Sources, stacked: list[Part]) -> None:
    """Keep files' ids apart if `shared_ids` is false, and flag shared numbers if it is unset.

    Two files that both number their people from 1 may or may not mean the same people.
    """
    first_seen: dict[str, Path] = {}
    for number, (source, table) in enumerate(stacked, 1):
        ids = table["participant"]
        if study.shared_ids is False:
            table["participant"] = ids.cat.rename_categories(
                lambda one, n=number: one and f"{n}:{one}"
            )
        elif study.shared_ids is None:
            for one in filter(str.isdecimal, ids.unique()):
                if first_seen.setdefault(one, source.path) != source.path:
                    raw.problems.append(
                        f"{first_seen[one]} and {source.path} both have a participant {one!r}. "
                        "Add `shared_ids: true` if that is one person, or `shared_ids: false`"
                    )
                    return
