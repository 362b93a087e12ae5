"""Whether answers are from a slider, an ordinal scale or a yes-or-no question."""

import numpy as np
import pandas as pd

from causalcog.errors import UserError
from causalcog.study.design import Response

MAX_POINTS = 11  # of a scale that is taken as ordinal unasked
MOST_POINTS = 21
ENOUGH_TO_SEE_STEPS = 100  # answers


def _on_points(values: np.ndarray, points: float) -> bool:
    steps = values * (points - 1)
    return points == round(points) and bool((np.abs(steps - steps.round()) < 0.02).all())


def response_of(
    ratings: pd.Series, scale: tuple[float, float] | None, stated: str | None
) -> Response:
    """`ratings` run from 0 to 1. A Likert scale that was saved that way shows by its even steps."""
    low, high = scale or (0, 1)
    values, declared = ratings.dropna().unique(), high - low + 1
    options = [declared] if declared <= (MOST_POINTS if stated else MAX_POINTS) else []
    options += [2]
    if stated or (scale is None and ratings.count() >= ENOUGH_TO_SEE_STEPS):
        options += range(3, (MOST_POINTS if stated else MAX_POINTS) + 1)
    if stated == "binary":
        options = [2]
    points = next((int(one) for one in options if _on_points(values, one)), 0)
    if stated == "slider" or not (points or stated):
        return Response(kind="slider", low=low, high=high)
    if not points:
        what = "the two ends" if stated == "binary" else f"up to {MOST_POINTS} even steps"
        raise UserError(
            f"{ratings.name} cannot be {stated}: its answers are not {what} of its scale."
        )
    below = [(ratings * (points - 1) < k + 0.5).sum() / ratings.count() for k in range(points - 1)]
    anchor = int(np.argmin(np.abs(np.array(below) - 0.5)))
    return Response(
        kind="binary" if points == 2 else "ordinal",
        low=low,
        high=high,
        points=points,
        anchor=anchor,
    )
