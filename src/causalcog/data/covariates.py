"""Reads the numbers, of a person or of a trial, that questions may ask about."""

import pandas as pd

from causalcog.data.raw import Raw
from causalcog.data.scales import flag_ambiguous_commas


def read_covariate(trials: Raw, people: Raw, name: str) -> pd.Series:
    """Return a number for each trial. `people` has all their rows, trials or not.

    If no one has two values it belongs to the person, and may stand on any one of their rows.
    """
    flag_ambiguous_commas(people, name)
    own = people.numbers(name).groupby(people.text("participant").astype(str))
    if own.nunique().max() > 1:
        return trials.numbers(name)
    return trials.text("participant").astype(str).map(own.first())
