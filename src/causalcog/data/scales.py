"""Turns ratings and probabilities on a declared scale into numbers from 0 to 1."""

import numpy as np
import pandas as pd

from causalcog.data.raw import LISTED, Raw
from causalcog.data.spelling import UNREADABLE, as_number


def _percent(cell: str) -> float | None:
    return as_number(cell[:-1].strip()) if cell.endswith("%") else None


def on_unit_scale(raw: Raw, name: str, scale: tuple[float, float] | None) -> pd.Series:
    """Return a column rescaled to run from 0 to 1, with NaN where a value is missing or wrong.

    `scale` holds the column's lowest and highest values, by default 0 and 1. `80%` is 80 on a scale
    that ends at 100, .8 on one that ends at 1, and else .8 of the range.
    """
    low, high = scale or (0, 1)
    blank = raw.blank(name)
    plain = raw.convert(name, as_number).mask(blank)
    percent = raw.convert(name, _percent).mask(blank)
    of_range = (percent * high / 100 - low) / (high - low) if high in (1, 100) else percent / 100
    unit = ((plain - low) / (high - low)).fillna(of_range).round(9)

    damaged = raw.convert(name, lambda cell: cell.startswith(UNREADABLE), bool)  # flagged already
    unread, nested = (
        unit.isna() & ~blank & ~damaged,
        raw.convert(name, lambda cell: cell[:1] == "{", bool),
    )
    lists = "`missing` or `probability_words`" if name.startswith("p_") else "`missing`"
    if (words := unread & ~nested).sum() > max(LISTED, unit.count()):  # a scale of words
        seen = ", ".join(repr(one[:30]) for one in raw.text(name)[words].unique()[:11])
        raw.problems.append(
            f"{raw.point_at(name, words)[0]} is not a number, nor are most in {name}: {seen}. "
            f"Give each word its number, as in `labels: {{{name}: {{Disagree: 1, Agree: 2}}}}`"
            + ", or list them under `probability_words`"
            * name.startswith("p_")
        )
    else:
        raw.flag(name, words, f"is not a number. Correct it, or list it under {lists}")
    raw.flag(name, unread & nested, "holds JSON. Name its key after a dot, as in `response.Q0`")
    outside = (unit < 0) | (unit > 1)
    why = f"is off the scale of {name}, {low:g} to {high:g}. Check `scales` and `missing`"
    if outside.sum() > LISTED and outside.sum() > unit.count() / 4:  # the scale is what is wrong
        seen = (
            f"{outside.sum():,} cells are, and {name} runs from {plain.min():g} to {plain.max():g}"
        )
        raw.problems.append(f"{raw.point_at(name, outside)[0]} {why}: {seen}")
    else:
        raw.flag(name, outside, why)
    raw.flag_codes_within(name, low, high)
    if high >= 1000:
        flag_ambiguous_commas(raw, name)
    if not outside.any() and plain.nunique() > 1 and _scale_too_wide(plain, name, low, high):
        raw.flag(
            name,
            raw.cells.index == plain.idxmax(),
            f"is the largest {name}, yet its scale is {low:g} to {high:g}. Declare under "
            "`scales` the scale that the file uses",
        )
    return unit.mask(outside)


def _scale_too_wide(values: pd.Series, name: str, low: float, high: float) -> bool:
    """Return whether values use so little of the declared scale that it is probably wrong."""
    if not name.startswith("p_"):
        return bool(
            np.ptp([low, values.max()]) <= (high - low) / 10 or values.max() <= 1 < high / 2
        )
    # Small probabilities are a fair design, so only proportions under a wider scale are caught.
    return bool(values.max() <= 1 < high and (values.dropna() % 1 != 0).any())


def flag_ambiguous_commas(raw: Raw, name: str) -> None:
    """Flag numbers such as 1,234, unless another value in the column shows commas to be decimal."""
    distinct = pd.Series(list(raw.text(name).unique()), dtype=str)
    with_comma = distinct[distinct.str.fullmatch(r"-?\d*,\d+")]
    if with_comma.str.fullmatch(r"-?[1-9]\d{0,2},\d{3}").all():
        why = "may have a decimal comma or a thousands comma. Save the column without either"
        raw.flag(name, raw.text(name).isin(with_comma), why)
