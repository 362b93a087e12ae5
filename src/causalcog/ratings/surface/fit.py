"""Fitting the Gaussian process: sufficient statistics, a pilot, then Stan."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import logit

from causalcog.ratings.surface.grid import Grid
from causalcog.ratings.surface.kernel import jitter
from causalcog.ratings.surface.knots import are_enough, at_knots, coarse_to_fine
from causalcog.ratings.surface.likelihood import Distribution, distributions, statistics
from causalcog.ratings.surface.normal_approximation import (
    joint_components,
    joint_first,
    working_values,
)
from causalcog.ratings.surface.repeats import design_effects
from causalcog.ratings.surface.unseen import MIN_CELLS, restore_unseen, without_unseen
from causalcog.stats.families.ordered_beta import STATISTICS
from causalcog.stats.stan.draws import pooled
from causalcog.stats.stan.pilot import run_pilot
from causalcog.stats.stan.runner import Dims, Fit, Runner, Setup, StanData
from causalcog.study.columns import AXES
from causalcog.study.design import Design, Response
from causalcog.study.priors import RatingsPriors


def cell_sums(trials: pd.DataFrame, design: Design, grid: Grid, weighted: bool) -> list[np.ndarray]:
    """Return each response's sufficient statistics, as (surfaces, cells, statistics).

    If `weighted`, each cell's are divided by its design effect.
    """
    sums = []
    for name, response in design.ratings.items():
        total = grid.totals(statistics(response, trials[name].to_numpy()))
        if weighted:
            effects = design_effects(trials, name, grid.cells)[0]
            total = total / effects.reshape(*total.shape[:2], 1)
        sums.append(total)
    return sums


def _answer_data(responses: list[Response], sums: list[np.ndarray]) -> StanData:
    """Return the part of Stan's data that holds the answers, with sliders and ordinal scales
    apart."""
    sliders = [n for n, one in enumerate(responses) if one.traits.continuous]
    ordinals = [n for n, one in enumerate(responses) if not one.traits.continuous]
    surfaces, cells, _ = sums[0].shape
    on_sliders = np.array([sums[n] for n in sliders]).reshape(-1, surfaces, cells, len(STATISTICS))
    return {
        "B": len(sliders),
        "slider": np.array(sliders, int) + 1,
        **dict(zip(STATISTICS, on_sliders.transpose(3, 1, 0, 2))),
        "ordinal": np.array(ordinals, int) + 1,
        "points": np.array([responses[n].points for n in ordinals], int),
        "anchor": np.array([responses[n].anchor for n in ordinals], int) + 1,
        "counts": np.dstack([np.empty((surfaces, cells, 0)), *(sums[n] for n in ordinals)]).mT,
    }


def set_up(
    runner: Runner,
    sums: list[np.ndarray],
    knots: Sequence[np.ndarray],
    design: Design,
    priors: RatingsPriors,
) -> Setup:
    """Build Stan's data, and run the pilot on them.

    `sums` are each response's statistics at the knots, which for a small grid are its levels.
    """
    answers = _answer_data(list(design.ratings.values()), sums)
    surfaces, count = len(sums[0]), len(design.ratings)

    def at(mode: Mapping[str, Any]) -> list[Distribution]:
        return distributions(design, {name: np.asarray(one)[None] for name, one in mode.items()})

    def refresh(mode: dict[str, Any]) -> StanData:
        working = working_values(sums, at(mode))
        variance = (mode["alpha"] ** 2 * working["precision"]).max(axis=1)
        return working | joint_components(knots, mode["rho"], variance, working["weight"])

    # Any ordinary point will do to start from. In order: log phi, low and gap for each slider; each
    # ordinal scale's log steps; then log rho, log alpha and omega for each surface, where
    # omega = 0 could tie eigenvalues.
    shares = (np.cumsum(sums[n - 1].sum(axis=(0, 1)) + 0.5) for n in answers["ordinal"])
    steps = np.concatenate([[], *(np.diff(logit(own[:-1] / own[-1])) for own in shares)])
    start = np.concatenate(
        [
            np.repeat([1.0, -2.0, 4.0], answers["B"]),
            np.log(steps),
            np.repeat([-1.0] * 2 + [0.0] * count + [0.1] * (count - 1), surfaces),
        ]
    )
    flat = np.zeros((surfaces, count, sums[0].shape[1]))
    guess = dict(zip(("phi", "low", "gap"), np.outer([np.e, -2, 4], np.ones(answers["B"]))))
    data = {
        "S": surfaces,
        "R": count,
        "I": len(knots[0]),
        "J": len(knots[1]),
        **dict(zip(AXES, knots)),
        "jitter_focal": jitter(knots[0]),
        "jitter_alternate": jitter(knots[1]),
        **answers,
        **priors.stan_data(),
        **working_values(sums, at(guess | {"f": flat, "steps": steps})),
        **joint_first(sums[0].shape[1], np.array([], dtype=int)),
    }
    return run_pilot(runner.model, data, start, flat.size, refresh)


def _sample(
    runner: Runner, setup: Setup, glimpsed: Mapping, dims: Dims, coords: Mapping[str, list]
) -> Fit:
    """Sample only the components that the data can see, or all if the draws show that they must."""
    rng = np.random.default_rng(runner.seed)
    if glimpsed and (smaller := without_unseen(setup, glimpsed, rng)) is not setup:
        fit = runner.sample("gaussian_process", smaller, dims, coords)
        if fit.diagnostics.converged and restore_unseen(fit.draws["posterior"], smaller.data, rng):
            return fit
    return runner.sample("gaussian_process", setup, dims, coords)


def fit_ratings(
    runner: Runner, trials: pd.DataFrame, design: Design, priors: RatingsPriors, repeats: str
) -> Fit:
    """Fit the Gaussian process, on more knots each time that its surfaces prove too rough.

    `repeats` is "weight" to allow for a person's several ratings in one cell, or "ignore".
    """
    grid, responses = Grid.of(trials, design), design.ratings
    sliders = [name for name, one in responses.items() if one.traits.continuous]
    coords: dict[str, list] = {
        "structure": grid.names(),
        "response": list(responses),
        "slider": sliders,
        "step": [f"{name} {k}" for name, one in responses.items() for k in range(2, one.points)],
        "axis": list(AXES),
    }
    dims = {"rho": ["structure", "axis"], "alpha": ["structure", "response"]}
    if len(responses) > 1:
        dims["omega"] = ["structure"]
    if sliders:
        along = "response" if len(sliders) == len(responses) else "slider"
        dims |= {name: [along] for name in ("phi", "low", "gap")}
    if coords["step"]:
        dims["steps"] = ["step"]
    dims["f"] = ["structure", "response", *AXES]
    sums = cell_sums(trials, design, grid, repeats == "weight")
    choices = [list(coarse_to_fine(levels)) for levels in grid.levels]

    def refined(rho: np.ndarray) -> bool:
        """Move on to more knots along each axis that has too few, and return whether any did.

        `rho` holds the length-scales, as (draws, surfaces, axes).
        """
        too_few = [
            options
            for options, scales in zip(choices, np.moveaxis(rho, -1, 0))
            if options[1:] and not all(are_enough(options[0], one) for one in scales.T)
        ]
        for options in too_few:
            options.pop(0)
        return bool(too_few)

    shapes = {name: [len(coords[axis]) for axis in dims[name]] for name in ("rho", "alpha")}
    while True:
        knots = [options[0] for options in choices]
        on_knots = [at_knots(one, grid.levels, knots) for one in sums]
        setup = set_up(runner, on_knots, knots, design, priors)
        is_large = setup.data["M"] >= MIN_CELLS or any(options[1:] for options in choices)
        glimpsed = runner.glimpse(setup, shapes) if is_large else {}
        if glimpsed and refined(glimpsed["rho"]):
            continue
        coords |= zip(AXES, map(list, knots))
        fit = _sample(runner, setup, glimpsed, dims, coords)
        if not refined(pooled(fit.draws["posterior"].dataset["rho"])):
            return fit
