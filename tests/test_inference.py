"""Calibration, coverage and theory recovery. Only their machinery is in the default tests."""

import numpy as np
import pandas as pd
import pytest
from helpers import run_workflow, simulated_ratings, write_study
from scipy.stats import norm

from causalcog.calibration.ranks import rank_truths, summarise_ranks
from causalcog.causal.structure import BUILT_IN
from causalcog.causal.theories import MODELS
from causalcog.files import ROOT
from causalcog.ratings.simulate import true_ratings
from causalcog.ratings.surface.fit import fit_ratings
from causalcog.ratings.surface.grid import Grid
from causalcog.ratings.surface.posterior import surface_table
from causalcog.ratings.surface.repeats import design_effects
from causalcog.stats.stan.compile import compile_program, program_text
from causalcog.stats.stan.runner import Runner
from causalcog.study.priors import RatingsPriors
from causalcog.study.simulations import Raters
from causalcog.tables import read_table


@pytest.mark.parametrize(
    ("shift", "spread", "unconverged", "passed"),
    [(0, 1, 2, True), (0.5, 1, 0, False), (0, 1.5, 0, False), (0, 1, 30, False)],
)
def test_the_verdict_on_known_ranks(shift, spread, unconverged, passed):
    error = shift + spread * norm.ppf((np.arange(200) + 0.5) / 200)
    covered = {f"in{p}": np.abs(error) < norm.ppf(0.5 + p / 200) for p in (66, 95)}
    ranks = {"program": "p", "quantity": "q", "rank": norm.cdf(error), **covered}
    (row,) = summarise_ranks(
        pd.DataFrame(ranks | {"converged": np.arange(200) >= unconverged})
    ).itertuples()
    assert (row.passed, row.unconverged) == (passed, unconverged)


@pytest.mark.heavy
def test_a_dataset_does_not_depend_on_its_batch(ratings_runner, learning_runner):
    for program, runner in (("ratings", ratings_runner), ("learning", learning_runner)):
        both, second = (rank_truths(runner, program, batch) for batch in ([0, 1], [1]))
        assert list(both.query("dataset == 1")["rank"]) == list(second["rank"])


def recovered(folder, **settings):
    study = write_study(folder, simulated_ratings(), recovery=settings)
    run_workflow(folder, study, options=["--", "recovery"], cores=2)
    picks = read_table(folder / "results/study/recovery/recovery.csv")
    np.testing.assert_allclose(picks.groupby(["participants", "truth"])["share"].sum(), 1)
    return picks.query("truth == picked").groupby("participants")["share"].mean()


@pytest.mark.heavy
def test_recovery_grows_with_the_sample(tmp_path):
    right = recovered(tmp_path, participants=[5, 1000], datasets=10, basis="cell_means")
    assert right[5] < 0.7
    assert right[1000] > 0.9


@pytest.mark.slow
def test_recovery_through_the_gaussian_process(tmp_path):
    assert recovered(tmp_path, participants=[1000], datasets=4)[1000] > 0.9


@pytest.mark.slow
def test_both_programs_are_calibrated(tmp_path):
    run_workflow(tmp_path, options=["calibration"], cores=2)
    summary = read_table(tmp_path / "results/_calibration/calibration.csv")
    assert set(summary["datasets"]) == {200}
    assert summary["passed"].all()


@pytest.mark.slow
def test_a_wrong_jacobian_fails_calibration(ratings_runner, tmp_path):
    right = program_text(ROOT / "stan" / "ratings.stan")
    wrong = right.replace(
        "log_jacobian = sum(log(shrink))", "log_jacobian = 0.5 * sum(log(shrink))"
    )
    assert wrong != right
    (tmp_path / "wrong.stan").write_text(wrong)
    runner = Runner(compile_program(tmp_path / "wrong.stan"), ratings_runner.sampler, seed=1)
    summary = summarise_ranks(rank_truths(runner, "ratings", range(100)))
    print(summary.to_string())
    assert (summary["distance"] > summary["band"]).any()


LEVELS = [0.1, 0.3, 0.5, 0.7, 0.9]
DESIGNS = {
    "six ratings in one cell": {"participants": 400, "between_subjects": True},
    "fifty ratings across cells": {"participants": 30, "ratings_each": 50},
}


@pytest.mark.slow
@pytest.mark.parametrize("design", DESIGNS)
def test_intervals_cover_the_true_cell_means(ratings_runner, design):
    covered = {"weight": [], "ignore": []}
    for seed in range(30):
        # A latent correlation of .54 gives the ratings themselves one of .5.
        trials = simulated_ratings(
            **DESIGNS[design], p_focal=LEVELS, p_alternate=LEVELS, icc=0.54, seed=seed
        )
        truth = true_ratings(Grid.of(trials), BUILT_IN, MODELS["necessity_sufficiency"], Raters())
        truth = truth.mean.reshape(2, 2, -1).swapaxes(0, 1).ravel()
        if "between_subjects" in DESIGNS[design]:
            icc = design_effects(trials, Grid.of(trials))[1]["icc"]
            assert icc.mean() == pytest.approx(0.5, abs=0.06)
        # The wrong model is only a contrast. It reads people as bumps, and may well not converge.
        for repeats in ["weight", *["ignore"] * (seed < 5)]:
            fit = fit_ratings(ratings_runner, trials, RatingsPriors(), repeats)
            assert fit.diagnostics.converged or repeats == "ignore"
            cells = surface_table(fit.draws["posterior"].to_dataset(), trials, repeats, seed)
            covered[repeats].append(
                np.mean((cells["mean_low95"] <= truth) & (truth <= cells["mean_high95"]))
            )
    print(design, {repeats: np.mean(results) for repeats, results in covered.items()})
    assert 0.90 <= np.mean(covered["weight"]) <= 0.98
    assert np.mean(covered["ignore"]) < 0.85
