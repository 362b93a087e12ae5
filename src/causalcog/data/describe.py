"""Describes the participants who were analysed, in totals and never in their words."""

import re

import numpy as np
import pandas as pd

from causalcog.data.levels import OTHER
from causalcog.data.raw import Raw, alias
from causalcog.data.spelling import as_number
from causalcog.study.sources import Sources

STATISTICS = {"mean": "mean", "sd": "std", "min": "min", "max": "max"}
AS_GIVEN = {"mean_as_given": "mean", "sd_as_given": "std"}  # impossible ages and all, for audits
MAX_CATEGORIES = 20
CODES = range(10)  # whole numbers all within these are codes, with at most one for "no answer"
WILD = 20  # times the median
ADULT, OLDEST = 18, 120
AGE = re.compile(r"(?<![a-z])age(?![a-z])", re.IGNORECASE)


def describe(raw: Raw, study: Sources) -> pd.DataFrame:
    """Return a table of totals for the columns under the study's `describe`.

    A column is numeric if most of its values are. Other values in it count as missing.
    """
    total, rows = raw.cells["participant"].nunique(), []
    for variable, name in study.describe.items():
        if name in raw:
            people = raw.part(raw.cells[~raw.blank(name)].drop_duplicates("participant"))
            levels = _levels(people, name, variable)
            if missing := total - sum(level["n"] for level in levels):
                levels.append({"level": "missing", "n": missing})
            rows += [{"variable": variable, **level} for level in levels]
    numbers = [*STATISTICS, *AS_GIVEN]
    table = pd.DataFrame(rows, columns=["variable", "level", "n", "percent", *numbers])
    return table.assign(percent=100 * table["n"] / total).astype(dict.fromkeys(numbers, float))


def _levels(people: Raw, name: str, variable: str) -> list[dict]:
    """Return the table's rows for one column, given one row of cells for each person."""
    numbers = people.convert(name, as_number)
    valid = np.isfinite(numbers)
    is_coded = alias(name) in people and people.convert(alias(name), as_number).isin(CODES).all()
    if is_coded or not valid.mean() >= 0.5:
        return _counts(people.words(name))
    people.note(name, ~valid, "is not a number, and counts as missing")
    known, is_age = numbers[valid], AGE.search(variable)
    if not is_age and known.isin([*CODES, 99, -99]).all():
        counts = known.astype(int).value_counts().sort_index()
        return [{"level": f"code {code}", "n": count} for code, count in counts.items()]

    typical = known.median()
    wild = (numbers > WILD * abs(typical)) & (typical != 0)
    if is_age and typical < OLDEST:  # in years, then, and a wild one is a year of birth or a slip
        youngest = 1 if typical >= ADULT else 0
        impossible = valid & ~numbers.between(youngest, max(OLDEST, 5 * typical))
        people.note(name, impossible, "cannot be an age, and counts as missing")
        known = known[~impossible[valid]]
    else:
        people.note(name, wild, f"is over {WILD} times the median, and is in the mean")
    summary = {ours: known.agg(theirs) for ours, theirs in STATISTICS.items()}
    summary |= {ours: numbers[valid].agg(theirs) for ours, theirs in AS_GIVEN.items()}
    return [{"level": "known", "n": len(known), **summary}]


def _counts(words: pd.Series) -> list[dict]:
    """Return a row with the count of each answer.

    What one person alone wrote may be free text or an id, so it is counted and not shown.
    """
    counts = words.astype(str).value_counts().sort_index()
    shared = counts[counts > 1]
    if len(shared) > MAX_CATEGORIES or shared.sum() <= counts.sum() / 2:
        return [{"level": f"{len(counts)} different answers", "n": counts.sum()}]
    levels = [{"level": level, "n": count} for level, count in shared.items()]
    alone = len(counts) - len(shared)
    return levels + [{"level": OTHER, "n": alone}] * bool(alone)
