"""Real answers to give placebo labels to. They are downloaded, or taken from the mirror."""

from functools import cache

import numpy as np
import pandas as pd

from causalcog.cleaning import clean_study
from causalcog.study.load import load_study


@cache
def trials_of(study: str) -> pd.DataFrame:
    """Return the cleaned trials of a bundled study, with each person's together."""
    trials = clean_study(load_study(study)).tables["clean"]
    return trials.astype({"participant": str}).sort_values("participant", kind="stable")


@cache
def _oneill() -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    trials = trials_of("oneill2021").dropna(subset=["judgment", "confidence"])
    trials = trials[trials.groupby("participant")["judgment"].transform("size") == 6]
    judgment, confidence, story = (
        trials[name].to_numpy().reshape(-1, 6) for name in ("judgment", "confidence", "vignette")
    )
    return judgment, confidence, story


def raters(rng: np.random.Generator, people: int, each: int = 6) -> pd.DataFrame:
    """Draw some of O'Neill et al.'s people, and up to six of their trials in a random order.

    `person` and `trial` count from 0, and `low` marks those who judge below the median.
    """
    judgment, confidence, story = _oneill()
    who = rng.choice(len(judgment), people, replace=False)[:, None]
    order = rng.permuted(np.tile(np.arange(6), (people, 1)), axis=1)[:, :each]
    person = np.repeat(np.arange(people), each)
    level = judgment[who[:, 0]].mean(axis=1)
    return pd.DataFrame(
        {
            "participant": person.astype(str),
            "person": person,
            "trial": np.tile(np.arange(each), people),
            "judgment": judgment[who, order].ravel(),
            "confidence": confidence[who, order].ravel(),
            "story": story[who, order].ravel(),
            "low": (level < np.median(level))[person],
        }
    )
