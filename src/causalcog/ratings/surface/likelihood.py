"""Each response's distribution, given values of the Stan program's parameters."""

from collections.abc import Mapping

import numpy as np
from scipy import sparse

from causalcog.stats.families.ordered_beta import OrderedBeta
from causalcog.stats.families.ordinal import Ordinal
from causalcog.study.design import Design, Response

type Distribution = OrderedBeta | Ordinal


def statistics(response: Response, y: np.ndarray) -> np.ndarray:
    """Return the sufficient statistics of ratings, as (answers, statistics). A missing answer's are
    all zero."""
    if response.traits.continuous:
        return OrderedBeta.statistics(y)
    return Ordinal(np.empty(0), np.empty(response.points - 1)).statistics(y)


def sparse_sums(
    statistics: np.ndarray, owner: np.ndarray, cell: np.ndarray, shape: tuple[int, int]
) -> sparse.csr_array:
    """Sum (answers, statistics) into a sparse table of (owners, cells x statistics).

    `owner`, such as a person, and `cell` number each answer's from 0, and `shape` counts both.
    """
    answer, term = np.nonzero(statistics)
    width = statistics.shape[1]
    at = owner[answer], cell[answer] * width + term
    return sparse.csr_array((statistics[answer, term], at), (shape[0], shape[1] * width))


def cutpoints(steps: np.ndarray, anchor: int) -> np.ndarray:
    """Return cutpoints from the steps between them, with the one numbered `anchor` at zero."""
    from_first = np.cumulative_sum(steps, axis=-1, include_initial=True)
    return from_first - from_first[..., [anchor]]


def distributions(design: Design, draws: Mapping[str, np.ndarray]) -> list[Distribution]:
    """Return each response's distribution, over (draws, surfaces, cells).

    `draws` holds the Stan program's variables by name, each with the draws along its first axis.
    """
    found: list[Distribution] = []
    f = draws["f"].reshape(*draws["f"].shape[:3], -1)
    slider = step = 0  # how many sliders and ordinal steps the earlier responses had
    for number, response in enumerate(design.ratings.values()):
        if response.traits.continuous:
            phi, low, gap = (draws[name][:, slider, None, None] for name in ("phi", "low", "gap"))
            found.append(OrderedBeta(f[:, :, number], phi, low, low + gap))
            slider += 1
        else:
            steps = draws.get("steps", f[:, 0, 0, :0])[:, step : step + response.points - 2]
            found.append(Ordinal(f[:, :, number], cutpoints(steps, response.anchor)[:, None, None]))
            step += response.points - 2
    return found
