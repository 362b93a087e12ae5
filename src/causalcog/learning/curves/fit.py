"""Learning curves in Stan: correct ~ condition:trial + (1 | participant)."""

import numpy as np

from causalcog.learning.curves.scores import Scores
from causalcog.stats.stan.pilot import run_pilot
from causalcog.stats.stan.runner import Fit, Runner, Setup
from causalcog.study.priors import LearningPriors

DIMS = {"intercept": [], "slope": ["condition"], "participant_sd": [], "effect": ["person"]}


def set_up(runner: Runner, scores: Scores, priors: LearningPriors) -> Setup:
    rows, count = scores.rows, len(scores.conditions)
    person, total = rows["person"].to_numpy(), rows["total"].to_numpy()
    trial, asked = scores.trial_by_condition, np.bincount(person, total)
    correct = np.bincount(person, rows["correct"])
    cells, cell = np.unique(trial, axis=0, return_inverse=True)
    accuracy = (correct + 0.5) / (asked + 1)
    data = {
        "N": len(rows),
        "P": len(asked),
        "C": count,
        "K": len(cells),
        "participant": person + 1,
        "cell": cell + 1,
        "trial": cells,
        "total": total,
        "correct_by_participant": correct,
        "correct_by_cell": np.bincount(cell, rows["correct"]),
        "precision": asked * accuracy * (1 - accuracy),
        "overall_logit": np.log(accuracy / (1 - accuracy)),
        "mean_trial": np.stack(
            [np.bincount(person, total * one) / asked for one in trial.T], axis=1
        ),
        **priors.stan_data(),
    }
    return run_pilot(runner.model, data, np.zeros(count + 2), len(asked))


def fit_curves(runner: Runner, scores: Scores, priors: LearningPriors) -> Fit:
    setup = set_up(runner, scores, priors)
    coords: dict[str, list] = {
        "condition": scores.conditions,
        "person": list(range(setup.data["P"])),
    }
    return runner.sample("learning_curves", setup, DIMS, coords)
