"""How often the Gaussian process's intervals cover, and its arrows and trends mislead."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import pandas as pd

from causalcog.ratings.analyses.correlations import tables as correlations
from causalcog.ratings.analyses.predictions import tables as predictions
from causalcog.ratings.analyses.surfaces import tables as surfaces
from causalcog.ratings.surface.fit import fit_ratings
from validation.fitted import analysed, runner
from validation.grids import ONE_STRUCTURE, Raters
from validation.work import Row, Table, averaged

SLOPED = Raters(
    40, structures=ONE_STRUCTURE, within=True, person_sd=0.1, slope_sds=(0.3, 0.3), noise_sd=0.12
)
LARGE = Raters(900, structures=ONE_STRUCTURE, truth="effect size", level=0.7, effect=0.12)
DESIGNS = {
    "Flat: 500 people, one rating each": Raters(500, structures=ONE_STRUCTURE),
    "Flat: 40 people with their own slopes, who rate every cell": SLOPED,
    "The same, on 7 points": replace(SLOPED, points=7),
    "The same, on a slider as noisy as O'Neill et al.'s": replace(
        SLOPED, person_sd=0.17, slope_sds=(0.27, 0.08), noise_sd=0.2
    ),
    "Effect size: 500 people, one rating each": replace(LARGE, people=500, level=0.62, effect=0.08),
    "Effect size: 900 people, on 7 points": replace(LARGE, points=7),
    "Effect size: 900 people, binary": replace(LARGE, points=2),
    "Effect size: 40 people with their own slopes": replace(SLOPED, truth="effect size"),
}


def outcome(raters: Raters, truth: pd.DataFrame, seed: int) -> Row:
    """Fit one simulated study, and say what its report would get right and wrong."""
    tables = analysed(
        raters.trials(seed),
        "ratings",
        lambda study, trials, design: fit_ratings(
            runner("ratings", seed), trials, design, study.priors, study.repeated_measures
        ),
        [predictions, surfaces, correlations],
    )
    if not tables:
        return {"converged": False}
    cells = tables["surfaces"].merge(truth)
    r = tables["correlations"].query("basis == 'posterior' and model == 'effect_size'")
    return {
        "converged": True,
        "means covered": cells.eval("mean_low95 <= truth <= mean_high95").mean(),
        "any arrow": cells.filter(like="_sign").any(axis=None),
        "any clear trend": tables["trends"]["clear"].any(),
        "effect size's r excludes 0": r.eval("low95 > 0 or high95 < 0").mean(),
    }


def rates(name: str, runs: int) -> Row:
    """Return one design's row of the table."""
    raters = DESIGNS[name]
    return {"design": name, **averaged(partial(outcome, raters, raters.true_means()), runs)}


def tables(runs: int) -> Iterator[Table]:
    """Yield the table's title, and the work behind each of its rows."""
    yield "Surfaces", [partial(rates, name, runs // 5) for name in DESIGNS]
