"""Simulated people, who differ in level, in their own effects, and in how they use the scale."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy.special import ndtr

from causalcog.causal.predict import MEASURES, NEGLIGIBLE, predict
from causalcog.causal.scenario import Scenario
from causalcog.causal.theories import Theory
from causalcog.stats.families.ordered_beta import OrderedBeta
from causalcog.study.columns import MAIN_MEASURE, RATINGS, SIGN
from causalcog.study.simulations import Raters


def theory_latents(
    judged: Sequence[Scenario], theory: Theory, stability: float, raters: Raters
) -> np.ndarray:
    """Return the latent values that a theory implies, as (responses, conditions).

    Judgment follows kappa's mean, and confidence falls with its SD. Predictions are standardised,
    so that every theory has an equally strong effect.
    """
    predicted = dict(zip(MEASURES, predict(judged, theory, stability)))
    latents = []
    for response in RATINGS:
        values = pd.Series(SIGN[response] * predicted[MAIN_MEASURE[response]])
        varies = values.std(ddof=0) > NEGLIGIBLE
        scores = (values - values.mean()) / values.std(ddof=0) if varies else values * 0
        latents.append(raters.level + raters.effect * scores.fillna(0).to_numpy())
    return np.stack(latents)


def rate(
    conditions: pd.DataFrame,
    latents: np.ndarray,
    shown: np.ndarray,
    person: np.ndarray,
    raters: Raters,
    rng: np.random.Generator,
) -> np.ndarray:
    """Return simulated ratings from 0 to 1, as (responses, trials).

    `latents` is (responses, conditions), and `shown` and `person` number each trial's condition and
    participant. People's levels differ by a normal copula, so that no mean moves.
    """
    shape = len(latents), person.max() + 1
    leaning = rng.standard_normal(shape)[:, person]
    noise = rng.standard_normal(leaning.shape)
    u = ndtr(np.sqrt(raters.icc) * leaning + np.sqrt(1 - raters.icc) * noise)
    f = latents[:, shown]
    for _, column in conditions.items() if raters.slopes else ():
        position = pd.factorize(column, sort=True)[0]
        centred = position / max(position.max(), 1) - 0.5
        f = f + rng.normal(0, raters.slopes, shape)[:, person] * centred[shown]
    ratings = OrderedBeta(f, raters.phi, *raters.cutpoints).quantile(u)
    if raters.scale_use:
        stretch = rng.lognormal(0, raters.scale_use, shape[1])[person]
        ratings = (0.5 + stretch * (ratings - 0.5)).clip(0, 1)
    if raters.midpoint:
        ratings[rng.random(f.shape) < rng.beta(1, 1 / raters.midpoint - 1, shape[1])[person]] = 0.5
    return ratings
