"""Simulation-based calibration. Only its machinery is in the default tests."""

import numpy as np
import pandas as pd
import pytest
from helpers import run_workflow
from scipy.stats import norm

from causalcog.calibration.ranks import rank_truths, summarise_ranks
from causalcog.files import ROOT
from causalcog.stats.stan.compile import compile_program, program_text
from causalcog.stats.stan.runner import Runner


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
    for program, runner in (
        ("ratings", ratings_runner),
        ("ordinal", ratings_runner),
        ("learning", learning_runner),
    ):
        both, second = (rank_truths(runner, program, batch) for batch in ([0, 1], [1]))
        assert list(both.query("dataset == 1")["rank"]) == list(second["rank"])


@pytest.mark.slow
def test_both_programs_are_calibrated(tmp_path):
    run_workflow(tmp_path, options=["calibration"], cores=2)
    summary = pd.read_csv(tmp_path / "results/_calibration/calibration.csv")
    assert set(summary["datasets"]) == {200}
    print(summary.groupby("program").agg(["min", "max"]).T.to_string())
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
