"""Totals that describe the participants who were analysed."""

import numpy as np
import pandas as pd

from causalcog.studies.raw import Raw
from causalcog.studies.schema import Study
from causalcog.studies.spelling import as_number

COLUMNS = ["variable", "level", "n", "percent", "mean", "sd"]
MAX_CATEGORIES = 20  # more than this is free text or an id, which a report must not list


def describe(raw: Raw, study: Study) -> pd.DataFrame:
    """A column is numeric if most of its values are. Other values in it count as missing."""
    total, rows = raw.cells["participant"].nunique(), []
    for variable, name in study.describe.items():
        if name not in raw:
            continue
        answers = raw.cells[~raw.blank(name)].drop_duplicates("participant")
        people = Raw(answers, raw.missing, raw.places)
        numbers = people.convert(name, as_number)
        valid = np.isfinite(numbers)
        if valid.mean() >= 0.5:
            rows.append([variable, "known", valid.sum(), *numbers[valid].agg(["mean", "std"])])
            mistyped = people.point_at(name, ~valid, short=True)
            raw.notes += [f"{cell} is not a number, and counts as missing." for cell in mistyped]
            known = valid.sum()
        else:
            counts = people.words(name).value_counts().sort_index()
            known = counts.sum()
            if len(counts) > MAX_CATEGORIES:
                counts = pd.Series({f"{len(counts)} different answers": known})
            rows += [[variable, level, count, np.nan, np.nan] for level, count in counts.items()]
        if known < total:
            rows.append([variable, "missing", total - known, np.nan, np.nan])
    table = pd.DataFrame(rows, columns=["variable", "level", "n", "mean", "sd"])
    return table.assign(percent=100 * table["n"] / total)[COLUMNS]
