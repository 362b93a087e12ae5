"""Finds the parameters of a theory that a design cannot identify, or that no fit can follow."""

import numpy as np
import pandas as pd
from scipy.linalg import block_diag

from causalcog.errors import UserError
from causalcog.ratings.fitting.answers import Task
from causalcog.ratings.fitting.links import Choice
from causalcog.ratings.fitting.predictor import Predictor
from causalcog.stats.optimise import unfolded

NEGLIGIBLE = 1e-4  # of a slope; finite differences leave less
SWEEP = 50  # values across a parameter's range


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


def refuse_steps(predictor: Predictor, name: str) -> None:
    """Stop if predictions only jump as a theory's parameter changes, since fits follow slopes."""
    for number, parameter in list(enumerate(predictor.bounds))[predictor.fits_stability :]:
        x = predictor.starts()[[0] * SWEEP]
        x[:, number] = unfolded((np.arange(SWEEP) + 0.382) / SWEEP)  # clear of round numbers
        values, slopes = predictor(x)
        if np.ptp(values, axis=0).max() > NEGLIGIBLE and not slopes[..., number].any():
            raise UserError(
                f"The predictions of {name!r} change only in steps with {parameter}, so it cannot "
                "be fitted. Put a smooth curve, such as a logistic one, in place of a threshold."
            )
