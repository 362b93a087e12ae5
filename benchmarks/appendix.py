"""The data of the plain dense model, appendix.stan."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from causalcog.ratings.surface.grid import Grid
from causalcog.study.design import Design

SOURCE = Path(__file__).with_suffix(".stan")


def appendix_data(trials: pd.DataFrame, design: Design, fast: dict[str, Any]) -> dict[str, Any]:
    """The fast program's design and priors, with a row a rating in place of its sums."""
    grid = Grid.of(trials, design)
    y = trials[list(design.responses)].to_numpy()
    trial, response = np.nonzero(np.isfinite(y))
    structure, cell = np.divmod(grid.of_trial[trial], fast["I"] * fast["J"])
    rows = {"structure": structure + 1, "response": response + 1, "cell": cell + 1}
    return fast | rows | {"N": len(trial), "y": y[trial, response]}
