"""Each response's distribution, given values of the Stan program's parameters."""

from collections.abc import Mapping

import numpy as np

from causalcog.stats.families.ordered_beta import OrderedBeta
from causalcog.stats.families.ordinal import Ordinal
from causalcog.study.design import Design, Response

type Distribution = OrderedBeta | Ordinal


def statistics(response: Response, y: np.ndarray) -> np.ndarray:
    """(answers, statistics), all zero for a missing answer."""
    if response.kind == "slider":
        return OrderedBeta.statistics(y)
    return Ordinal(np.empty(0), np.empty(response.points - 1)).statistics(y)


def cutpoints(steps: np.ndarray, anchor: int) -> np.ndarray:
    from_first = np.cumulative_sum(steps, axis=-1, include_initial=True)
    return from_first - from_first[..., [anchor]]


def distributions(design: Design, draws: Mapping[str, np.ndarray]) -> list[Distribution]:
    """For each response, by (draw, surface, cell). The first axis of `draws` is the draws."""
    found: list[Distribution] = []
    f, slider, step = draws["f"].reshape(*draws["f"].shape[:3], -1), 0, 0
    for number, response in enumerate(design.responses.values()):
        if response.kind == "slider":
            phi, low, gap = (draws[name][:, slider, None, None] for name in ("phi", "low", "gap"))
            found.append(OrderedBeta(f[:, :, number], phi, low, low + gap))
            slider += 1
        else:
            steps = draws.get("steps", f[:, 0, 0, :0])[:, step : step + response.points - 2]
            found.append(Ordinal(f[:, :, number], cutpoints(steps, response.anchor)[:, None, None]))
            step += response.points - 2
    return found
