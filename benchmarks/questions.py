"""A mixed design in three vignettes, and five questions of different kinds to ask of it."""

import pandas as pd

from causalcog.ratings.simulation.simulate import simulate
from causalcog.study.simulations import RatingsSimulation

ASKED_KEYS: dict = {
    "factors": ["norm", "hint"],
    "covariates": ["age"],
    "questions": [
        {"effect": "norm"},
        {"effect": "hint", "weights": {"none": -1, "weak": 0, "strong": 1}},
        {"effect": "norm:hint"},
        {"effect": "norm:age"},
        {"effect": "judgment", "response": "confidence"},
    ],
}


def trials_to_ask(people: int, seed: int = 77) -> pd.DataFrame:
    """Return six trials for each person."""
    design = {
        "factors": {"norm": ["broken", "kept"], "hint": ["none", "weak", "strong"]},
        "means": [0.6, 0.7, 0.8, 0.4, 0.45, 0.5],
        "within": ["norm"],
        "ratings_each": 3,
    }
    settings = RatingsSimulation.model_validate(design | {"participants": people, "seed": seed})
    return simulate(settings, {}, {}, 0)
