"""Reads a study's responses, and decides which kind each one is."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from causalcog.data.extract import PREVIEW, SELECTED
from causalcog.data.factors import levels_in_order, sorted_levels
from causalcog.data.levels import read_levels
from causalcog.data.raw import Raw
from causalcog.data.scales import on_unit_scale
from causalcog.data.spelling import as_number, value_key
from causalcog.errors import UserError
from causalcog.study.columns import RATINGS
from causalcog.study.design import Response
from causalcog.study.sources import Sources

MAX_POINTS = 11  # of a scale that is taken as ordinal unasked
MAX_STATED_POINTS = 21  # of a scale that the study file says is ordinal
ENOUGH_TO_SEE_STEPS = 100  # answers


def _on_points(values: np.ndarray, points: float) -> bool:
    """Return whether all the values lie on so many evenly spaced points from 0 to 1."""
    steps = values * (points - 1)
    return points == round(points) and bool((np.abs(steps - steps.round()) < 0.02).all())


def _is_choice(raw: Raw, study: Sources, name: str) -> bool:
    """Say whether a response is said to be a choice, or else is mostly words."""
    if name in (*RATINGS, *study.scales, "choice") or study.responses.get(name):
        return not study.reads_numbers(name) and name not in RATINGS
    numbers = raw.convert(name, lambda cell: as_number(cell.removesuffix("%")))[~raw.blank(name)]
    return bool(numbers.isna().mean() > 0.5)


def flag_null_options(raw: Raw, study: Sources) -> None:
    """Flag a choice of null or N/A, which may be an option or may be no answer."""
    for name in {"choice", *study.responses} & set(raw.cells) - raw.ignored:
        if _is_choice(raw, study, name):
            doubtful = raw.matches(name, ["null", "N/A"]) & ~raw.matches(
                name, raw.missing_codes(name)
            )
            why = (
                "may be an option. If so, rename it under `labels`; if not, list it under `missing`"
            )
            raw.flag(name, doubtful & raw.cells[SELECTED] & ~raw.cells[PREVIEW], why)


def read_response(raw: Raw, study: Sources, name: str, variables: Iterable[str] = ()) -> pd.Series:
    """Return a rating from 0 to 1 or, if it is said to be a choice or is mostly words, its options.

    An option that names one of the `variables` of a structure takes that spelling.
    """
    if _is_choice(raw, study, name):
        options = sorted_levels(
            respelled(read_levels(raw, name, is_answer=True), variables)
        ).rename(name)
        answers = options.cat.reorder_categories(levels_in_order(options.dropna(), study))
    else:
        answers = on_unit_scale(raw, name, study.scales.get(name)).rename(name)
    if not raw.problems and answers.nunique() == 1:
        raw.flag(
            name,
            raw.cells.index == answers.first_valid_index(),
            f"is the only {name} that anyone gave",
        )
    return answers


def respelled(words: pd.Series, variables: Iterable[str]) -> pd.Series:
    """Return a column's words, with any of the `variables` spelled as the equations spell it."""
    spelled = {value_key(one): one for one in variables} | {one: one for one in variables}
    words = words.astype(object)
    return words.map(
        {
            one: spelled.get(one) or spelled.get(value_key(one), one)
            for one in words.dropna().unique()
        }
    )


def response_of(ratings: pd.Series, study: Sources) -> Response:
    """Return the kind and scale of a column that `read_response` gave, unless the study says.

    A Likert scale that was saved from 0 to 1 shows by its even steps.
    """
    if ratings.dtype == "category":
        return Response(kind="choice", options=list(ratings.cat.categories))
    scale, stated = study.scales.get(str(ratings.name)), study.responses.get(str(ratings.name))
    low, high = scale or (0, 1)
    most = MAX_STATED_POINTS if stated else MAX_POINTS
    declared = high - low + 1
    options: list[float] = [declared, 2] if declared <= most else [2]
    if stated == "binary":
        options = [2]
    elif stated or (scale is None and ratings.count() >= ENOUGH_TO_SEE_STEPS):
        options += range(3, most + 1)
    values = ratings.dropna().unique()
    points = next((int(one) for one in options if _on_points(values, one)), 0)
    if stated == "slider" or not (points or stated):
        return Response(kind="slider", low=low, high=high)
    if not points:
        what = "the two ends" if stated == "binary" else f"up to {MAX_STATED_POINTS} even steps"
        raise UserError(
            f"{ratings.name} cannot be {stated}: its answers are not {what} of its scale."
        )
    below = [(ratings * (points - 1) < k + 0.5).sum() / ratings.count() for k in range(points - 1)]
    return Response(
        kind="binary" if points == 2 else "ordinal",
        low=low,
        high=high,
        points=points,
        anchor=int(np.argmin(np.abs(np.array(below) - 0.5))),
    )
