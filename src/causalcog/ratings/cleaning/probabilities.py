"""Reading a column of probabilities as the levels of a design."""

from itertools import combinations

import numpy as np
import pandas as pd

from causalcog.data.raw import Raw
from causalcog.data.scales import on_unit_scale
from causalcog.data.spelling import value_key
from causalcog.study.schema import RatingsData

MAX_LEVELS = 50
SINGLE_PRECISION = 1e-6


def read_probabilities(raw: Raw, study: RatingsData, name: str) -> pd.Series:
    """Return each trial's level in the column `name`: a number from 0 to 1, a word, or the midpoint
    of one of the study's bins. Faults are flagged on `raw`."""
    words = {value_key(word): word for word in study.probability_words}
    if (worded := raw.convert(name, lambda cell: words.get(value_key(cell)), object)).notna().any():
        why = "is not one of the `probability_words`, as others in its column are"
        raw.flag(name, worded.isna() & ~raw.blank(name), why)
        in_order = pd.CategoricalDtype(study.probability_words)
        return worded.astype(in_order).cat.remove_unused_categories()
    values = on_unit_scale(raw, name, study.scales.get(name))
    levels = np.unique(values.dropna())
    if bins := study.bins.get(name):
        edges = np.linspace(0, 1, bins + 1).round(9) if isinstance(bins, int) else np.array(bins)
        index = pd.cut(values, edges, labels=False, include_lowest=True)
        raw.flag(name, index.isna() & values.notna(), "is outside the `bins`")
        values = index.map(dict(enumerate((edges[:-1] + edges[1:]) / 2))).round(9)
    elif len(levels):
        # One level, saved once as 0.3 and once as 0.30000001192, takes its shortest spelling.
        alike = pd.Series(levels).groupby(np.cumsum(np.diff(levels, prepend=0) > SINGLE_PRECISION))
        shortest = alike.transform(lambda own: min(own, key=lambda level: len(str(level))))
        values = values.map(dict(zip(levels, shortest)))

    counts = values.value_counts()
    # A level that is seen only once or twice is a measurement, not a level of a design.
    if len(counts) > MAX_LEVELS or (not bins and len(counts) > 12 and counts.median() <= 2):
        raw.flag(
            name,
            raw.cells.index == values.first_valid_index(),
            f"is one of {len(counts):,} different values, too many for the levels of a design "
            f"(the limit is {MAX_LEVELS}, each seen several times). Group continuous "
            f"probabilities with, say, `bins: {{{name}: 10}}`",
        )
    elif not bins:
        for pair in combinations(counts.index, 2):
            short, long = sorted(pair, key=lambda level: len(str(level)))
            if _rounds_to(long, short):
                raw.flag(
                    name,
                    raw.cells.index == values.eq(long).idxmax(),
                    f"is all but {short:g}, another level. If they are one, merge them under "
                    "`labels`. If they are two, part them with `bins`",
                )
    return values


def _rounds_to(long: float, short: float) -> bool:
    """Return whether `short` looks like `long`, rounded or cut to fewer decimals.

    >>> _rounds_to(0.333, 0.33), _rounds_to(0.667, 0.66), _rounds_to(0.999, 0.99)
    (True, True, False)
    """
    unit = 10.0 ** -max(2, len(f"{short:.9f}".rstrip("0")) - 2)
    is_spelling = -unit / 2 - 1e-9 <= long - short < unit - 1e-9
    return is_spelling and abs(long - short) < 0.05 * min(short, 1 - short)
