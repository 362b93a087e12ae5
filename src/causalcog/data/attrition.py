"""Who was excluded from each condition, and whether that differs by more than chance."""

import numpy as np
import pandas as pd

from causalcog.data.raw import Raw
from causalcog.data.spelling import value_key

SHUFFLES = 4000
COLUMNS = ["condition", "participants", "excluded", "share", "p"]


def exclusions_by_condition(responders: Raw, kept: Raw, between: list[str]) -> pd.DataFrame:
    """Count the excluded in each combination of the factors that vary `between` people.

    `responders` has a row for each person who gave an answer, and `kept` the trials that remain.
    A person whose condition is blank is not counted.
    """
    gone = ~responders.text("participant").isin(kept.text("participant").unique())
    names = [name for name in between if name in responders]
    if not (names and gone.any()):
        return pd.DataFrame(columns=COLUMNS)
    keys = pd.DataFrame({name: responders.words(name).astype(str) for name in names})
    known = ~np.any([responders.blank(name) for name in names], axis=0)
    for name in names:  # what only the excluded have may be a slip, or their own words
        people = kept.text("participant").groupby(kept.convert(name, value_key, object)).nunique()
        shown = people.index[(people > 1) | people.index.isin(kept.named)]
        known &= responders.convert(name, value_key, object).isin(shown)
    counts = gone[known].groupby([keys[name][known] for name in names]).agg(["size", "sum"])
    people, excluded = counts["size"].to_numpy(), counts["sum"].to_numpy()
    shuffled = np.random.default_rng(0).multivariate_hypergeometric(
        people, excluded.sum(), SHUFFLES
    )
    uneven = (np.vstack([excluded, shuffled]) ** 2 / people).sum(axis=1)
    levels = counts.index.to_frame(index=False)
    words = levels.apply(lambda row: " and ".join(f"{n} is {row[n]}" for n in names), axis=1)
    p = (uneven >= uneven[0] - 1e-9).mean()
    return pd.DataFrame(dict(zip(COLUMNS, [words, people, excluded, excluded / people, p])))
