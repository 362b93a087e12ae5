"""Finds ids that are spelled in several ways, and rows that are copies of others."""

import re

import numpy as np
import pandas as pd

from causalcog.data.describe import AGE, OLDEST
from causalcog.data.extract import DIGEST, ROW, SELECTED
from causalcog.data.levels import check_spellings
from causalcog.data.raw import Raw
from causalcog.data.spelling import as_number, id_key, value_key
from causalcog.grammar import counted
from causalcog.study.sources import Sources
from causalcog.tables import map_distinct


def spell_alike(raw: Raw, name: str, tables: list[pd.DataFrame], study: Sources) -> None:
    """Give ids one spelling if they differ only in case, or as 7 does from 07 and 7.0.

    The column `name` of each table is changed in place. It holds the ids of people or of sets, or
    what files are joined by.
    """
    first: dict[str, str] = {}
    spellings: dict[str, set[str]] = {}

    def spelling(cell: str) -> str:
        whole = re.sub(r"^(\d+)[.,]0$", r"\1", cell)
        key = id_key(whole) if name == "participant" else raw.level_key(name, whole)
        spellings.setdefault(first.setdefault(key, whole), set()).add(whole)
        return first[key]

    for table in tables:
        alike = map_distinct(table[name], spelling, "category")
        if name == "participant":
            merged = alike.isin([one for one, own in spellings.items() if len(own) > 1])
            _require_agreement(raw.part(table[merged]), alike[merged], study)
        elif alike.nunique() < table[name].nunique():
            check_spellings(raw.part(table[table[SELECTED]]), name)
        table[name] = alike
    if name == "participant" and (merges := sum(len(own) > 1 for own in spellings.values())):
        raw.notes.append(
            f"{counted(merges, 'participant')} had an id spelled in several ways, which differ "
            "in letter case or leading zeros. Each counts as one person."
        )


def _require_agreement(rows: Raw, person: pd.Series, study: Sources) -> None:
    """Flag spellings of one id that differ in what is said of the person, and so are two people."""
    for name in filter(rows.__contains__, dict.fromkeys(study.screened)):
        given = ~rows.blank(name)
        said = rows.convert(name, value_key, object)[given]
        by_spelling = said.groupby([person[given], rows.text("participant")[given]]).agg(frozenset)
        differs = by_spelling.groupby(level=0).nunique() > 1
        rows.flag(
            "participant",
            person.isin(differs.index[differs]) & ~rows.text("participant").duplicated(),
            f"is spelled almost like another id, but their {name} differs. Give two people "
            "distinct ids, and one person one",
        )


def refuse_two_ages(people: Raw, study: Sources) -> None:
    """Flag an id whose ages are more than a year apart, which is probably two people."""
    columns = study.describe | {name: name for name in study.covariates}
    for variable, name in columns.items():
        if not AGE.search(variable) or re.search("(?i)month|week|day", variable + name):
            continue
        ages = people.convert(name, as_number).mask(people.blank(name))
        by_person = ages.where(ages.between(0, OLDEST)).groupby(people.text("participant"))
        apart = by_person.transform("max") - by_person.transform("min") > 1
        people.flag(
            "participant",
            apart & ~people.text("participant").duplicated() & (apart.cumsum() <= 1),
            "has ages more than a year apart, and is probably two people. Give each an id of their "
            "own, such as by adding their group to it in `prepare`. If it is one person, keep one "
            "age, or call it something else in the study file",
        )


def refuse_pasted_rows(raw: Raw) -> None:
    """Flag participants whose rows were pasted into a file again.

    A person may well repeat an answer. So this flags only someone who has every row, in all the
    file's columns, two or more times over, and so has more rows than anyone else.
    """
    rows = raw.cells.loc[raw.cells[SELECTED], ["participant", ROW, DIGEST]]
    rows = rows[rows[ROW].diff() != 0]  # a wide file's row holds many trials
    times = rows.groupby(["participant", DIGEST]).size()
    if times.max() == 1:
        return
    people = times.groupby(level=0).agg(copies=np.gcd.reduce, rows="sum")
    usual = people.loc[people["copies"] == 1, "rows"].to_numpy().max(initial=0)
    pasted = people.index[(people["copies"] > 1) & (people["rows"] > usual)]
    again = rows.index[rows["participant"].isin(pasted) & rows.duplicated(["participant", DIGEST])]
    raw.flag(
        "participant",
        raw.cells.index.isin(again[:1]),
        f"starts a copy of earlier rows: {counted(len(pasted), 'participant')} had every row "
        "twice. Delete the copy. If they did answer twice, add a column that numbers their trials",
    )
