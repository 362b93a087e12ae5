"""Theory recovery: how often the pipeline picks the model that generated the data."""

import zlib

import numpy as np
import pandas as pd
from scipy.special import betaincinv

from causalcog.causal.predict import NEGLIGIBLE, predict_grid
from causalcog.causal.theories import with_own_models
from causalcog.ratings.comparison import rank_models
from causalcog.ratings.simulate import rate, true_ratings
from causalcog.ratings.surface.fit import fit_ratings
from causalcog.ratings.surface.grid import Grid
from causalcog.ratings.surface.posterior import rating_distribution
from causalcog.stats.stan.runner import Runner
from causalcog.study.columns import AXES
from causalcog.study.schema import RatingsStudy

UNCONVERGED = "unconverged"


def redraw_design(
    trials: pd.DataFrame, participants: int, rng: np.random.Generator
) -> pd.DataFrame:
    """New participants, each shown what a randomly chosen one of the study's was."""
    lists = list(trials.groupby("participant", sort=False).indices.values())
    chosen = [lists[number] for number in rng.integers(len(lists), size=participants)]
    shown = trials[["structure", *AXES]].iloc[np.concatenate(chosen)].reset_index(drop=True)
    return shown.assign(participant=np.repeat(np.arange(participants), list(map(len, chosen))))


def recover(
    runner: Runner,
    study: RatingsStudy,
    trials: pd.DataFrame,
    truth: str,
    participants: int,
) -> pd.DataFrame:
    """The share of simulated studies in which each model ranks first. Ties share the win."""
    settings, models, grid = study.recovery, with_own_models(study.models), Grid.of(trials)
    ratings = true_ratings(grid, study.all_structures, models[truth], settings)
    rng = np.random.default_rng([runner.seed, zlib.crc32(truth.encode()), participants])
    wins = pd.Series(0.0, [*models, UNCONVERGED])
    for _ in range(settings.datasets):
        data = rate(redraw_design(trials, participants, rng), grid, ratings, settings.icc, rng)
        seen = Grid.of(data)
        means = seen.means(data)[None]
        if settings.basis == "posterior":
            fit = fit_ratings(runner, data, study.priors, study.repeated_measures)
            if not fit.diagnostics.converged:
                wins[UNCONVERGED] += 1
                continue
            means = rating_distribution(fit.draws["posterior"].to_dataset()).mean
        structures = study.structures_named(seen.structures)
        predictions = predict_grid(structures, seen.p_focal, seen.p_alternate, models)
        ranking = rank_models(means, seen.counts(data) > 0, seen, predictions)
        overall = ranking.tail(len(models))
        first = overall.loc[overall["r"] >= overall["r"].max() - NEGLIGIBLE, "model"]
        wins[first] += 1 / len(first)

    # Jeffreys' interval, for the error that comes from simulating only so many studies.
    shapes = wins + 0.5, settings.datasets - wins + 0.5
    return pd.DataFrame(
        {
            "participants": participants,
            "truth": truth,
            "picked": wins.index,
            "share": wins / settings.datasets,
            "low95": np.minimum(betaincinv(*shapes, 0.025), wins / settings.datasets),
            "high95": np.maximum(betaincinv(*shapes, 0.975), wins / settings.datasets),
            "datasets": settings.datasets,
        }
    )
