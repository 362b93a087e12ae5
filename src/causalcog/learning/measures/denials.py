"""Picks out the responses that follow a negative explanation: "Y, but not because of X"."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from causalcog.learning.learners.ideal import BELIEFS
from causalcog.learning.measures.responses import belief_in
from causalcog.learning.measures.shares import by_source

TEMPLATES = ["factual", "counterfactual"]


def after_denials(edges: pd.DataFrame) -> pd.DataFrame:
    """Return the edge responses that follow a negative explanation, with its `template`.

    Further columns say whether X and Y are each in the pair, and whether each is first in it.
    """
    rows = edges[edges["explanation_positive"] == 0]
    first, second = rows["pair"].str[0], rows["pair"].str[1]
    x, y = rows["explanation_x"], rows["explanation_y"]
    return rows.assign(
        template=np.where(rows["explanation_active"] == 1, *TEMPLATES),
        has_x=(first == x) | (second == x),
        has_y=(first == y) | (second == y),
        x_first=first == x,
        y_first=first == y,
    )


def answers(rows: pd.DataFrame, states: Mapping[str, Any]) -> pd.DataFrame:
    """Return, for each named answer, whether the person gave it and how likely the model was to.

    `states` maps each name to its position in STATES: one for all rows, or one for each. The result
    is stacked as `by_source` stacks it.
    """
    parts = (
        rows.assign(
            answer=answer,
            people=(rows["response"] == state).astype(float),
            model=belief_in(rows[BELIEFS].to_numpy(), state),
        )
        for answer, state in states.items()
    )
    return by_source(pd.concat(parts, ignore_index=True), ["answer", "template", "previous"])


def leaving(is_first: pd.Series) -> np.ndarray:
    """Return the state of an edge that leaves a node: forward if the node is first in its pair."""
    return np.where(is_first, 0, 1)
