"""A working allowance for people who give several ratings in one cell.

They say less than as many independent ones, and would pass for bumps in the surface. So each cell's
likelihood is raised to the power 1 / design effect, which only scales its sufficient statistics.
"""

import numpy as np
import pandas as pd

from causalcog.stats.conditions import Conditions


def design_effects(
    trials: pd.DataFrame, response: str, cells: Conditions
) -> tuple[np.ndarray, dict]:
    """Return Kish's design effect in each cell, and a summary that is a row of the table
    `repeats`."""
    person = pd.factorize(trials["participant"])[0]
    ratings = pd.DataFrame({"cell": cells.of_trial, "person": person, "y": trials[response]})
    ratings = ratings.dropna()
    sizes = ratings.groupby(["cell", "person"]).size()
    typical = (sizes**2).groupby("cell").sum() / sizes.groupby("cell").sum()
    icc = intraclass_correlation(ratings, typical) if sizes.max() > 1 else np.nan
    effect = (1 + (typical - 1) * icc).reindex(range(len(cells))).fillna(1).to_numpy()
    return effect, {
        "response": response,
        "ratings_per_person_and_cell": typical.mean(),
        "icc": icc,
        "design_effect": effect[typical.index].mean(),
    }


def intraclass_correlation(ratings: pd.DataFrame, typical: pd.Series) -> float:
    """Return the analysis-of-variance estimate of the correlation, for people nested in cells.

    `typical` is each cell's number of ratings a person, averaged over its ratings.
    """
    by_person = ratings.groupby(["cell", "person"])["y"]
    person_mean = by_person.transform("mean")
    cell_mean = ratings.groupby("cell")["y"].transform("mean")
    between_df = by_person.ngroups - ratings["cell"].nunique()
    if between_df == 0:
        return 1.0  # one person a cell cannot show how people differ, so assume the worst
    within = ((ratings["y"] - person_mean) ** 2).sum() / (len(ratings) - by_person.ngroups)
    between = ((person_mean - cell_mean) ** 2).sum() / between_df
    size = (len(ratings) - typical.sum()) / between_df
    person_variance = max(between - within, 0) / size
    return float(person_variance / (person_variance + within)) if person_variance else 0.0
