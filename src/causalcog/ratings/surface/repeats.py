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
    """Kish's design effect in each cell, and a summary."""
    person = pd.factorize(trials["participant"])[0]
    ratings = pd.DataFrame(
        {"cell": cells.of_trial, "person": person, "y": trials[response]}
    ).dropna()
    sizes = ratings.groupby(["cell", "person"]).size()
    typical = (sizes**2).groupby("cell").sum() / sizes.groupby("cell").sum()
    icc = intraclass_correlation(ratings) if sizes.max() > 1 else np.nan
    effect = (1 + (typical - 1) * icc).reindex(range(len(cells))).fillna(1).to_numpy()
    return effect, {
        "response": response,
        "ratings_per_person_and_cell": typical.mean(),
        "icc": icc,
        "design_effect": effect[typical.index].mean(),
    }


def intraclass_correlation(ratings: pd.DataFrame) -> float:
    """The analysis-of-variance estimate, for people nested in cells."""
    by_person = ratings.groupby(["cell", "person"])["y"]
    person_mean = by_person.transform("mean")
    cell_mean = ratings.groupby("cell")["y"].transform("mean")
    sizes = by_person.size()
    between_df = len(sizes) - ratings["cell"].nunique()
    if between_df == 0:
        return 1.0  # one person a cell cannot show how people differ, so assume the worst
    within = ((ratings["y"] - person_mean) ** 2).sum() / (len(ratings) - len(sizes))
    between = ((person_mean - cell_mean) ** 2).sum() / between_df
    overlap = ((sizes**2).groupby("cell").sum() / sizes.groupby("cell").sum()).sum()
    size = (len(ratings) - overlap) / between_df
    person_variance = max(between - within, 0) / size
    return float(person_variance / (person_variance + within)) if person_variance else 0.0
