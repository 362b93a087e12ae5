"""Allowing for people who give several ratings.

Ratings in one cell say less than as many independent ones. Each cell's likelihood is raised to the
power 1 / design effect, which only scales its sufficient statistics.
"""

import numpy as np
import pandas as pd

from causalcog.ratings.surface.grid import Grid


def design_effects(trials: pd.DataFrame, grid: Grid) -> tuple[np.ndarray, pd.DataFrame]:
    """Kish's design effect by (structure, response, cell), and a summary of each response."""
    cell = grid.cell_of(trials)
    person = pd.factorize(trials["participant"])[0]
    effects, summary = [], []
    for response in grid.responses:
        ratings = pd.DataFrame({"cell": cell, "person": person, "y": trials[response]}).dropna()
        sizes = ratings.groupby(["cell", "person"]).size()
        typical = (sizes**2).groupby("cell").sum() / sizes.groupby("cell").sum()
        icc = intraclass_correlation(ratings) if sizes.max() > 1 else np.nan
        effect = (1 + (typical - 1) * icc).reindex(range(grid.size)).fillna(1).to_numpy()
        effects.append(effect.reshape(len(grid.structures), -1))
        summary.append((response, typical.mean(), icc, effect[typical.index].mean()))
    columns = ["response", "ratings_per_person_and_cell", "icc", "design_effect"]
    return np.stack(effects, axis=1), pd.DataFrame(summary, columns=columns)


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


def shared_level_sd(trials: pd.DataFrame, grid: Grid, fitted: np.ndarray) -> np.ndarray:
    """By (structure, response): the doubt in a surface's height that weights do not allow for.

    Someone who rates high lifts every cell that they rate. This is the part of the mean's
    cluster-robust variance that comes from pairs of one person's ratings in different cells.
    """
    structure, cell = np.divmod(grid.cell_of(trials), fitted.shape[2])
    residuals = trials[grid.responses] - fitted[structure, :, cell]
    by_cell = residuals.groupby([structure, trials["participant"], cell]).sum()
    by_person = by_cell.groupby(level=[0, 1]).sum()
    people = by_person.groupby(level=0).size()
    whole = (by_person**2).groupby(level=0).sum().mul(people / (people - 1).clip(1), axis=0)
    across_cells = (whole - (by_cell**2).groupby(level=0).sum()).clip(0)
    return (np.sqrt(across_cells) / residuals.groupby(structure).count().clip(1)).to_numpy()
