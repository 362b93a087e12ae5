"""Fits learning curves in Stan, as `correct ~ condition:trial + (1 | participant)`."""

import numpy as np

from causalcog.learning.curves.scores import Scores
from causalcog.stats.stan.pilot import run_pilot
from causalcog.stats.stan.runner import Fit, Runner, Setup
from causalcog.study.priors import LearningPriors

DIMS = {"intercept": [], "slope": ["condition"], "participant_sd": [], "effect": ["person"]}


def set_up(runner: Runner, scores: Scores, priors: LearningPriors) -> Setup:
    """Return Stan's data, with the starting point for sampling that a pilot fit finds."""
    rows, trial = scores.rows, scores.trial_by_condition
    person, total = rows["person"].to_numpy(), rows["total"].to_numpy()
    asked, correct = np.bincount(person, total), np.bincount(person, rows["correct"])
    cells, cell = np.unique(trial, axis=0, return_inverse=True)
    accuracy = (correct + 0.5) / (asked + 1)
    data = {
        "N": len(rows),
        "P": len(asked),
        "C": len(scores.conditions),
        "K": len(cells),
        "participant": person + 1,
        "cell": cell + 1,
        "trial": cells,
        "total": total,
        "correct_by_participant": correct,
        "correct_by_cell": np.bincount(cell, rows["correct"]),
        "precision": asked * accuracy * (1 - accuracy),
        "overall_logit": np.log(accuracy / (1 - accuracy)),
        "mean_trial": np.column_stack([np.bincount(person, total * t) / asked for t in trial.T]),
        **priors.stan_data(),
    }
    return run_pilot(runner.model, data, np.zeros(len(scores.conditions) + 2), len(asked))


def fit_curves(runner: Runner, scores: Scores, priors: LearningPriors) -> Fit:
    """Sample the posterior of the learning curves, and return the fit."""
    setup = set_up(runner, scores, priors)
    coords: dict = {"condition": scores.conditions, "person": list(range(setup.data["P"]))}
    return runner.sample("learning_curves", setup, DIMS, coords)
