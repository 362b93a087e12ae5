"""Correlates each theory's predictions with the raw mean ratings, and with any fitted ones."""

import numpy as np
import pandas as pd

from causalcog.analyses.inputs import Inputs, Results
from causalcog.ratings.analyses.correlations.correlating import (
    Correlating,
    Draws,
    compare,
    consistency,
    noise_ceilings,
    resampled_means,
)
from causalcog.stats.conditions import Conditions
from causalcog.stats.correlation import MIN_CONDITIONS

REQUIRES = ("theories", "predictions")


def why_not(inputs: Inputs) -> str | None:
    """Return why the study allows no correlation, or None if it allows some."""
    if inputs["design"]["cells"].max() < MIN_CONDITIONS:
        return f"A correlation needs at least {MIN_CONDITIONS} conditions in a structure."
    return None


def analyse(inputs: Inputs) -> Results:
    """Return the tables `correlations` and `noise_ceiling` and, if any r is defined, `comparisons`,
    `consistency` and `ranking`. Those three use the fitted means where there are any."""
    trials = inputs["clean"]
    responses = list(inputs.design.ratings)
    conditions = Conditions.of(trials, inputs.design.conditions)
    correlating = Correlating.of(conditions.table, inputs["predictions"])
    raw = resampled_means(trials, responses, conditions, inputs.settings["resamples"], inputs.rng())
    bases = {"posterior": _fitted_means(inputs, conditions, raw)} if inputs.posterior else {}
    bases["cell_means"] = raw
    found = {basis: correlating.correlate(means, basis) for basis, means in bases.items()}
    tables = {
        "correlations": pd.concat([rows for rows, _ in found.values()]),
        "noise_ceiling": noise_ceilings(trials, responses, conditions),
    }
    basis, (rows, r) = next(iter(found.items()))
    if rows["r"].notna().any():
        tables |= {
            "comparisons": compare(rows, r),
            "consistency": consistency(rows),
            "ranking": correlating.rank(bases[basis], basis),
        }
    return tables


def _fitted_means(inputs: Inputs, conditions: Conditions, raw: Draws) -> Draws:
    """Return the Gaussian process's draws of each condition's mean, with NaN where it has no
    data."""
    # Imported here: most studies have no surface, and xarray is slow to load.
    from causalcog.ratings.surface.posterior import Surfaces
    from causalcog.stats.stan.draws import load_posterior

    repeats = inputs.settings["repeated_measures"]
    fitted = Surfaces(
        load_posterior(inputs.posterior), inputs["clean"], inputs.design, repeats, inputs.rng()
    )
    cell = np.empty(len(conditions), dtype=int)
    cell[conditions.of_trial] = fitted.grid.of_trial
    return {name: fitted.means[:, r, cell] + 0 * raw[name][0] for r, name in enumerate(raw)}
