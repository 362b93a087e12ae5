import numpy as np
import pandas as pd
import pytest
from helpers import FIVE, analysed, simulated_ratings
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from causalcog.ratings.analyses.correlations.correlating import (
    Correlating,
    compare,
    noise_ceilings,
    resampled_means,
)
from causalcog.stats.conditions import Conditions
from causalcog.stats.correlation import pearson
from causalcog.study.simulations import TENTHS

CELLS = ["structure", "p_focal", "p_alternate"]
ONE = {"structures": ["conjunctive"], "confidence": False}


@given(st.integers(0, 10**6))
def test_pearson_skips_empty_cells(seed):
    rng = np.random.default_rng(seed)
    values, prediction = rng.random((2, 9))
    values[rng.integers(9, size=3)] = np.nan
    kept = np.isfinite(values)
    assert pearson(values[None], prediction)[0] == pytest.approx(
        stats.pearsonr(values[kept], prediction[kept])[0]
    )


def test_p_best_and_p_better_by_hand():
    """Three draws rise and one falls. Two theories rise alike, and one falls."""
    rising = np.array([0.1, 0.2, 0.4])
    predicted = {("up", "mean"): rising, ("same", "mean"): 2 * rising, ("down", "mean"): -rising}
    correlating, draws = (
        Correlating(np.array(["s"] * 3), predicted),
        {"judgment": np.array([rising] * 3 + [1 - rising])},
    )
    assert list(correlating.rank(draws, "posterior")["p_best"]) == [0.375, 0.375, 0.25]
    pairs = compare(*correlating.correlate(draws, "posterior"))
    assert pairs[["model", "other", "p_better"]].to_numpy().tolist() == [
        ["up", "same", 0.5],
        ["up", "down", 0.75],
        ["same", "down", 0.75],
    ]


def test_raw_correlations_have_the_spread_of_repeated_studies():
    found = []
    for seed in range(60):
        trials = simulated_ratings(
            **ONE, p_focal=TENTHS, p_alternate=TENTHS, participants=150, seed=seed
        )
        cells = Conditions.of(trials, CELLS)
        prediction = cells.table.eval("1 - p_focal + p_focal * p_alternate").to_numpy()
        means = resampled_means(trials, ["judgment"], cells, 200, np.random.default_rng(1))
        found.append(
            Correlating(cells.table["structure"].to_numpy(), {("m", "mean"): prediction}).correlate(
                means, "cell_means"
            )[0]
        )
    found = pd.concat(found)
    # The SD of 60 values has a standard error of 9%.
    assert (found["high95"] - found["low95"]).mean() == pytest.approx(
        3.92 * found["r"].std(), rel=0.27
    )
    assert (found["high66"] + found["low66"]).mean() / 2 == pytest.approx(
        found["r"].mean(), abs=0.02
    )


@pytest.mark.parametrize(
    "design", [{"participants": 150}, {"participants": 20, "ratings_each": 50, "icc": 0.5}]
)
def test_the_noise_ceiling_is_a_perfect_theorys_r(design):
    studies = [
        simulated_ratings(**ONE, p_focal=FIVE, p_alternate=FIVE, **design, seed=seed)
        for seed in range(50)
    ]
    means = np.array([one.groupby(CELLS)["judgment"].mean() for one in studies])
    ceilings = [
        noise_ceilings(one, ["judgment"], Conditions.of(one, CELLS))["ceiling"] for one in studies
    ]
    assert np.mean(ceilings) == pytest.approx(pearson(means, means.mean(axis=0)).mean(), abs=0.04)


def test_a_correlation_is_a_finding_only_over_enough_conditions_and_a_leader_only_if_clear(
    tmp_path,
):
    def text(**design):
        data = simulated_ratings(**ONE, **design)
        return analysed(
            tmp_path, data, "ratings.analyses.predictions", "ratings.analyses.correlations"
        )[2]

    assert "none is a finding" in text(p_focal=[0.1, 0.9])
    assert "over 9 conditions, with no clear lead" in text(participants=40, effect=0.15)
    clear = text(participants=3000, effect=0.5)
    assert "most closely with Necessity-sufficiency" in clear
    assert "That is with the observed means, where noise allows about" in clear
