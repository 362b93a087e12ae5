"""Gives the theories' predictions for a grid of probabilities."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from causalcog.causal.predict import prediction_table
from causalcog.causal.scenario import scenarios
from causalcog.causal.theories import MODELS, Theory
from causalcog.errors import UserError, suggestion
from causalcog.study.columns import AXES, REFERENCES
from causalcog.study.structures import BUILT_IN, StructureKeys
from causalcog.validation import validate

MAX_CELLS = 250_000


def predict(
    structure: str | Mapping[str, Any],
    p_focal: float | Sequence[float],
    p_alternate: float | Sequence[float],
    *,
    stability: float | None = None,
    models: Iterable[Theory] = (),
) -> pd.DataFrame:
    """Return each theory's mean and four measures of uncertainty, at every pair of probabilities.

    `structure` is "conjunctive", "disjunctive", or the keys of a structure in a study file.
    `p_focal` is the probability of the cause that is judged, or a list of them.
    `p_alternate` is the same for the other cause.
    `stability` is the chance that a variable keeps its actual value when a world is imagined. It
        overrides the structure's own, and is 0 if neither is given.
    `models` are your own theories, as functions, to add to the five.

    >>> predict("conjunctive", 0.1, 0.9)["mean"].round(2).tolist()
    [0.9, 0.9, 0.81, 0.99, 0.94]
    """
    if isinstance(structure, str):
        if structure not in BUILT_IN:
            raise UserError(
                f"No structure is named {structure!r}.{suggestion(structure, BUILT_IN)}"
            )
        structure = BUILT_IN[structure].model_dump()
    given = {**structure, **({} if stability is None else {"stability": stability})}
    keys = {"given": validate(StructureKeys, given, "The structure")}
    axes = [np.unique(np.asarray(levels, dtype=float)) for levels in (p_focal, p_alternate)]
    if not all(len(axis) and ((axis >= 0) & (axis <= 1)).all() for axis in axes):
        raise UserError("p_focal and p_alternate must be probabilities, from 0 to 1.")
    if len(axes[0]) * len(axes[1]) > MAX_CELLS:
        raise UserError(f"A grid may have at most {MAX_CELLS:,} cells.")

    grid = pd.MultiIndex.from_product([["given"], *axes], names=["structure", *AXES])
    conditions = grid.to_frame(index=False)
    long = prediction_table(conditions, scenarios(conditions, keys), with_functions(models), 0)
    wide = long.loc[long["measure"] == "mean", ["p_focal", "p_alternate", "model"]]
    values = long["value"].to_numpy().reshape(len(wide), -1)
    return wide.assign(**dict(zip(long["measure"].unique(), values.T))).reset_index(drop=True)


def with_functions(models: Iterable[Theory]) -> dict[str, Theory]:
    """Return the built-in theories and the user's own functions, by name."""
    every = dict(MODELS)
    for model in models if isinstance(models, Iterable) else [models]:
        if not callable(model) or model.__name__ in (*every, *REFERENCES):
            raise UserError(
                f"Each of `models` must be a function with a name of its own: {model!r}"
            )
        every[model.__name__] = model
    return every
