"""Decides whether answers are from a slider, an ordinal scale or a yes-or-no question."""

import numpy as np
import pandas as pd

from causalcog.errors import UserError
from causalcog.study.design import Response

MAX_POINTS = 11  # of a scale that is taken as ordinal unasked
MAX_STATED_POINTS = 21  # of a scale that the study file says is ordinal
ENOUGH_TO_SEE_STEPS = 100  # answers


def _on_points(values: np.ndarray, points: float) -> bool:
    """Return whether all the values lie on so many evenly spaced points from 0 to 1."""
    steps = values * (points - 1)
    return points == round(points) and bool((np.abs(steps - steps.round()) < 0.02).all())


def response_of(
    ratings: pd.Series, scale: tuple[float, float] | None, stated: str | None
) -> Response:
    """Return the kind and scale of `ratings`, which run from 0 to 1.

    `scale` and `stated` are the ends and the kind that the study file gives, if it does. A Likert
    scale that was saved from 0 to 1 shows by its even steps.
    """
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
