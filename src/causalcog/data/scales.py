"""Turning ratings and probabilities on a declared scale into numbers from 0 to 1."""

import numpy as np
import pandas as pd

from causalcog.data.raw import Raw
from causalcog.data.spelling import as_number
from causalcog.study.columns import RESPONSES


def _percent(cell: str) -> float | None:
    return as_number(cell[:-1].strip()) if cell.endswith("%") else None


def on_unit_scale(raw: Raw, name: str, scale: tuple[float, float] | None) -> pd.Series:
    """NaN where a value is missing or wrong. `80%` is 0.8 on any scale."""
    low, high = scale or (0, 1)
    blank = raw.blank(name)
    plain = raw.convert(name, as_number).mask(blank)
    percent = raw.convert(name, _percent).mask(blank)
    unit = ((plain - low) / (high - low)).fillna(percent / 100).round(9)

    raw.flag(name, unit.isna() & ~blank, "is not a number. Correct it, or list it under `missing`")
    outside = (unit < 0) | (unit > 1)
    raw.flag(
        name,
        outside,
        f"is off the scale of {name}, {low:g} to {high:g}. Check `scales` and `missing`",
    )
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
    if name in RESPONSES:
        return bool(
            np.ptp([low, values.max()]) <= (high - low) / 10 or values.max() <= 1 < high / 2
        )
    # Small probabilities are a fair design, so only proportions under a wider scale are caught.
    return bool(values.max() <= 1 < high and (values.dropna() % 1 != 0).any())


def flag_ambiguous_commas(raw: Raw, name: str) -> None:
    """1,234 is a decimal only if another value in the column shows that commas are decimal."""
    distinct = pd.Series(raw.text(name).unique(), dtype=str)
    with_comma = distinct[distinct.str.fullmatch(r"-?\d*,\d+")]
    if with_comma.str.fullmatch(r"-?[1-9]\d{0,2},\d{3}").all():
        why = "may have a decimal comma or a thousands comma. Save the column without either"
        raw.flag(name, raw.text(name).isin(with_comma), why)
