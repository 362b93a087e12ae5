"""Totals that describe the participants who were analysed."""

import numpy as np
import pandas as pd

from causalcog.data.raw import Raw
from causalcog.data.spelling import as_number
from causalcog.study.schema import Study

STATISTICS = {"mean": "mean", "sd": "std", "min": "min", "max": "max"}
MAX_CATEGORIES = 20


def describe(raw: Raw, study: Study) -> pd.DataFrame:
    """A column is numeric if most of its values are. Other values in it count as missing."""
    total, rows = raw.cells["participant"].nunique(), []
    for variable, name in study.describe.items():
        if name in raw:
            people = raw.part(raw.cells[~raw.blank(name)].drop_duplicates("participant"))
            levels = _levels(people, name)
            if missing := total - sum(level["n"] for level in levels):
                levels.append({"level": "missing", "n": missing})
            rows += [{"variable": variable, **level} for level in levels]
    table = pd.DataFrame(rows, columns=["variable", "level", "n", "percent", *STATISTICS])
    return table.assign(percent=100 * table["n"] / total)


def _levels(people: Raw, name: str) -> list[dict]:
    numbers = people.convert(name, as_number)
    valid = np.isfinite(numbers)
    if valid.mean() >= 0.5:
        mistyped = people.point_at(name, ~valid, short=True)
        people.notes.extend(f"{cell} is not a number, and counts as missing." for cell in mistyped)
        summary = {ours: numbers[valid].agg(theirs) for ours, theirs in STATISTICS.items()}
        return [{"level": "known", "n": valid.sum(), **summary}]
    counts = people.words(name).value_counts().sort_index()
    # Many answers, or ones that few people share, are free text or ids. A report lists neither.
    if len(counts) > MAX_CATEGORIES or counts.eq(1).sum() > max(2, counts.sum() / 2):
        return [{"level": f"{len(counts)} different answers", "n": counts.sum()}]
    return [{"level": level, "n": count} for level, count in counts.items()]
