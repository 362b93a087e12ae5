"""Checks that a study gives theories what they need, and reads predictions that it supplies."""

import numpy as np
import pandas as pd

from causalcog.causal.scenario import Incomplete, in_words, scenarios
from causalcog.data.raw import Raw
from causalcog.data.scales import flag_ambiguous_commas
from causalcog.grammar import listed
from causalcog.ratings.options import judged_causes, no_causes
from causalcog.study.columns import RATINGS
from causalcog.study.schema import RatingsData

MAX_KINDS = 5000  # of trial, that supplied predictions tell apart


def read_supplied(raw: Raw, name: str) -> pd.Series:
    """Return a column of predictions that were made elsewhere. Every trial needs one."""
    raw.require(name)
    flag_ambiguous_commas(raw, name)
    return raw.numbers(name)


def what_theories_lack(
    raw: Raw, study: RatingsData, trials: pd.DataFrame, scenario: list[str]
) -> dict[str, str]:
    """Return why `theories` or their `predictions` are left out, and note what they assume."""
    has_ratings = trials.columns.isin(RATINGS).any()
    if "structure" not in trials:
        return {"theories": "The study names no causal `structure`."}
    if not has_ratings and "choice" not in trials:
        return {"theories": "Theories predict a `judgment`, `confidence` or `choice`."}
    try:
        judged = scenarios(judged_causes(trials, scenario, study.structures), study.structures)
    except Incomplete as error:
        return {"theories": str(error)}

    for name, one in {one.name: one for one in reversed(judged) if one.assumed}.items():
        raw.notes.append(
            f"In the structure {name!r}, nothing states the actual value of {listed(one.assumed)}, "
            f"so theories take 1. One world that is judged is then {in_words(one.actual)}."
        )
    options = list(trials["choice"].cat.categories) if "choice" in trials else []
    for option in no_causes(trials, options, study.structures):
        raw.notes.append(
            f"The option {option!r} is no variable of a structure, so every theory gives it an "
            "intercept of its own. If it is a cause, recode it under `labels`."
        )
    if not has_ratings:
        return {"predictions": "Correlations are with ratings, and there are none."}
    if not all(one.chances.map(np.isreal).all(axis=None) for one in judged):
        return {"predictions": "Correlations need probabilities that are numbers."}
    return {}


def check_supplied(raw: Raw, trials: pd.DataFrame, columns: list[str]) -> None:
    """Flag supplied predictions that cannot be scored. `columns` are they and the conditions'."""
    if not trials.columns.isin(RATINGS).any():
        raw.problems.append("`predictions` are of a `judgment` or `confidence`, and there is none")
    if (count := len(trials[columns].drop_duplicates())) > MAX_KINDS:
        raw.problems.append(
            f"With the conditions, `predictions` tell {count:,} kinds of trial apart, and the "
            f"limit is {MAX_KINDS:,}. Round them"
        )
