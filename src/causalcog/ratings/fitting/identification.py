"""Finds the parameters of a theory that a design cannot identify."""

import numpy as np
import pandas as pd
from scipy.linalg import block_diag

from causalcog.ratings.fitting.answers import Task
from causalcog.ratings.fitting.links import Choice

NEGLIGIBLE = 1e-4  # of a slope; finite differences leave less


def is_absorbed(task: Task, values: np.ndarray, slopes: np.ndarray, number: int = 0) -> bool:
    """Say whether the links and the other parameters could undo all that one parameter does.

    The predictions `values` are (responses, rows). `slopes` has a further axis for the parameters,
    and `number` picks the one in question.
    """
    if not (np.isfinite(values).all() and np.isfinite(slopes).all()):
        return False
    lines, moves = [], []
    for answers, predicted, own in zip(task.answers.values(), values, slopes):
        terms, alike = pd.DataFrame(np.column_stack([own, predicted])), np.zeros(len(own))
        if isinstance(link := answers.link, Choice):  # it ignores a shift of a condition's options
            terms, alike = pd.DataFrame(np.hstack([terms, link.no_cause])), link.condition
        centred = (terms - terms.groupby(alike).transform("mean")).to_numpy()
        moves.append(centred[:, : own.shape[1]])
        lines.append(centred[:, own.shape[1] :])
    moved = np.vstack(moves)
    others = np.hstack([block_diag(*lines), np.delete(moved, number, axis=1)])
    undone = others @ np.linalg.lstsq(others, moved[:, number], rcond=1e-5)[0]
    return bool(np.abs(moved[:, number] - undone).max() < NEGLIGIBLE)
