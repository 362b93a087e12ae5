"""Theories fitted and compared."""

import numpy as np
import pandas as pd
import pytest
from helpers import REAL_PEOPLE, analysed, cleaning, simulated_ratings
from scipy import optimize, stats
from scipy.special import expit, log_softmax

from causalcog.api import UserError, compare_theories, predict
from causalcog.ratings.fitting import model as fitting
from causalcog.ratings.fitting.answers import tasks
from causalcog.ratings.fitting.comparison import ComparisonSettings, TheoryComparison, verdicts
from causalcog.ratings.simulation.recovery import recover
from causalcog.study.load import load_study
from causalcog.study.simulations import Recovery
from causalcog.tables import select

THREE = {"p_focal": [0.1, 0.5, 0.9], "p_alternate": [0.1, 0.5, 0.9], "confidence": False}
THEORIES = "ratings.analyses.theories"


def prepared(folder, data, **keys):
    found = cleaning(folder, data, **keys)
    return (
        found.tables["clean"],
        found.design,
        ComparisonSettings.of(dict(load_study(folder / "study.yaml"))),
    )


def linear_in(theory, stability, people=60, noise=0.1, seed=1):
    """Everyone rates every condition, on a line in the prediction: not the fitted likelihood."""
    rows = pd.concat(
        predict(s, [0.1, 0.5, 0.9], [0.1, 0.5, 0.9], stability=stability).assign(structure=s)
        for s in ("conjunctive", "disjunctive")
    )
    data = select(rows, model=theory).merge(
        pd.DataFrame({"participant": range(people)}), how="cross"
    )
    rng = np.random.default_rng(seed)
    y = 0.5 + 0.08 * stats.zscore(data["mean"]) + rng.normal(0, noise, people)[data["participant"]]
    return data[["participant", "structure", "p_focal", "p_alternate"]].assign(
        judgment=rng.normal(y, noise).clip(0, 1)
    )


@pytest.mark.parametrize("points", [None, 5])
def test_the_gradient_is_that_of_the_cost(tmp_path, points):
    settings = {
        "subjective_probabilities": True,
        "by_structure": True,
        "priors": {"slope_sd": 2, "intercept_sd": 1},
    }
    scales = dict.fromkeys(["judgment", "confidence"], (1, points)) if points else {}
    trials, design, rules = prepared(
        tmp_path, simulated_ratings(points=points), theory_fit=settings, scales=scales
    )
    comparison, rng = (
        TheoryComparison(
            next(tasks(trials, design, {}, rules.theory_fit)), rules, np.random.default_rng(1)
        ),
        np.random.default_rng(2),
    )
    model = list(comparison.theories(["sd"]))[-1].model
    x = model.starts(comparison.whole)[0, :1]
    x += rng.normal(0, 0.1, x.shape)
    points = np.vstack([x, x + 1e-5 * np.eye(x.size), x - 1e-5 * np.eye(x.size)])
    cost, gradient = model.cost(points, comparison.whole, np.zeros(len(points), int))
    np.testing.assert_allclose(
        gradient[0], np.subtract(*np.split(cost[1:], 2)) / 2e-5, rtol=1e-3, atol=1e-3
    )


def test_a_slider_fit_is_the_maximum_of_a_plain_likelihood():
    data = simulated_ratings(
        **THREE, participants=200, structures=["conjunctive"], theory="delta_p"
    )
    y, x = data["judgment"].to_numpy(), data["p_alternate"].to_numpy()

    def cost(p):
        f, phi = p[0] + p[1] * x, np.exp(p[2])
        zero, one = expit(p[3] - f), expit(f - p[4])
        inside = (1 - zero - one) * stats.beta.pdf(
            y.clip(1e-9, 1 - 1e-9), expit(f) * phi, expit(-f) * phi
        )
        return -np.log(np.select([y == 0, y == 1], [zero, one], inside)).sum()

    best, tables = optimize.minimize(cost, [0, 1, 1, -3, 2]), compare_theories(data, stability=0)
    assert select(tables["theories"], model="delta_p")["log_likelihood"].item() == pytest.approx(
        -best.fun, abs=0.01
    )
    assert list(select(tables["theory_parameters"], model="delta_p")["estimate"]) == pytest.approx(
        best.x[1::-1], abs=0.01
    )


def test_choices_among_causes_in_several_worlds():
    rng = np.random.default_rng(1)
    data = pd.DataFrame(
        {
            "participant": range(300),
            "p_A": rng.choice([0.2, 0.7], 300),
            "p_B": 0.4,
            "actual_B": rng.integers(2, size=300),
        }
    )
    # For A or B with A present, delta P is 1 - P(B) for A, and for B 1 - P(A) if present, and minus
    # that if absent.
    strength = np.column_stack([np.full(300, 0.6), (1 - data["p_A"]) * (2 * data["actual_B"] - 1)])
    picked = (rng.random(300) < expit(3 * (strength[:, 1] - strength[:, 0]))).astype(int)
    best = optimize.minimize_scalar(
        lambda b: -log_softmax(b * strength, axis=1)[np.arange(300), picked].sum()
    )
    keys = {
        "structures": {"either": {"equations": "E = A or B"}},
        "labels": {"choice": {0: "A", 1: "B"}},
    }
    found = compare_theories(data.assign(choice=picked), stability=0, **keys)["theories"].set_index(
        "model"
    )
    assert found.at["delta_p", "log_likelihood"] == pytest.approx(-best.fun, abs=0.01)
    assert found.at["flat", "log_likelihood"] == pytest.approx(300 * np.log(0.5))


def test_verdicts_by_hand():
    wobble = np.tile([0.1, -0.1], 50)  # a lead with this in it has a standard error of 1

    def judged(*leads, evidence=True, names="abc"):
        scores = np.array([np.full(100, lead / 100) + wobble * size for lead, size in leads])
        return list(verdicts(list(names), scores, np.full(len(leads), evidence)))

    assert judged((0, 0), (-5, 1), (-9, 1)) == ["best", "worse", "worse"]
    assert judged((0, 0), (-3, 1), (-9, 1)) == ["tied", "tied", "worse"]  # under 4
    assert judged((0, 0), (-5, 3), (-9, 1)) == [
        "tied",
        "tied",
        "worse",
    ]  # under two standard errors
    assert judged((0, 0), (-1, 1), (-9, 1), names="aac") == [
        "best",
        "tied",
        "worse",
    ]  # its own other measure
    assert judged((0, 0), (-5, 1), (-9, 1), evidence=False) == ["no_evidence"] * 3


def test_the_true_theory_and_its_stability_are_found(tmp_path):
    tables, leads, text = analysed(tmp_path, linear_in("effect_size", 0.7, people=300), THEORIES)
    assert leads[0].startswith("Effect size predicts judgment best")
    stability = select(
        tables["theory_parameters"], model="effect_size", parameter="stability"
    ).iloc[0]
    assert stability["low95"] < 0.7 < stability["high95"] < stability["low95"] + 0.3
    assert "Effect size's stability is" in text
    pd.testing.assert_frame_equal(
        tables["theories"], compare_theories(linear_in("effect_size", 0.7, people=300))["theories"]
    )


def test_a_stability_at_its_bound_is_no_estimate(tmp_path):
    assert (
        "sits at its bound, 0.99"
        in analysed(tmp_path, linear_in("effect_size", 0.9999, noise=0.001), THEORIES)[2]
    )


def test_a_stability_that_only_rescales_is_not_identified():
    found = compare_theories(linear_in("delta_p", 0).query("structure == 'conjunctive'"))[
        "theory_parameters"
    ]
    assert (
        select(found, model="delta_p", parameter="stability")["note"].item()
        == "not identified by this design"
    )


def test_where_every_theory_is_wrong_that_is_said_first(tmp_path):
    data = linear_in("delta_p", 0)
    data["judgment"] = (data["judgment"] - 0.4 * (data["p_focal"] - 0.5)).clip(0, 1)
    assert analysed(tmp_path, data, THEORIES)[1][0].startswith("No theory accounts for judgment")


def test_flat_data_from_people_with_slopes_name_no_winner():
    datasets = (
        simulated_ratings(**THREE, **REAL_PEOPLE, effect=0, ratings_each=18, seed=seed)
        for seed in range(20)
    )
    assert (
        sum(compare_theories(data)["theories"]["verdict"].eq("best").any() for data in datasets)
        <= 1
    )


def test_words_causes_and_structures_of_one_cause(tmp_path):
    rows = [
        ("both", c, a, b) for c in "AB" for a in ("rare", "usual") for b in ("rare", "usual")
    ] + [("alone", "A", "rare", "")]
    data = pd.DataFrame(rows, columns=["structure", "cause", "p_A", "p_B"]).merge(
        pd.DataFrame({"participant": range(40)}), how="cross"
    )
    own, other = (
        data["p_A"].where(data["cause"] == one, data["p_B"]).map({"rare": 0.2, "usual": 0.7, "": 1})
        for one in "AB"
    )
    data["judgment"] = (
        np.random.default_rng(1).normal(0.2 + 0.7 * (1 - own) * other, 0.08).clip(0, 1)
    )
    structures = {"both": {"equations": "E = A and B"}, "alone": {"equations": "E = A"}}
    found = compare_theories(
        data, structures=structures, probability_words=["rare", "usual"], stability=0
    )
    assert found["theories"].set_index("model").at["crediting", "verdict"] == "best"
    fitted = select(found["theory_parameters"], model="crediting", parameter="probability")
    assert list(fitted["estimate"]) == pytest.approx([0.2, 0.7], abs=0.1)
    assert len(found["theory_means"]) == 9


def test_an_undefined_or_unconverged_theory_is_reported_and_not_ranked(tmp_path, monkeypatch):
    def odds(worlds):
        return worlds.on / (worlds.chance(worlds.cause) - 0.5).round(6)

    found = compare_theories(linear_in("delta_p", 0), models=[odds], stability=0)[
        "theories"
    ].set_index("model")
    assert list(found.loc["odds", ["verdict", "note"]]) == ["", "undefined in 6 of 18 conditions"]
    minimise = fitting.minimise
    monkeypatch.setattr(fitting, "minimise", lambda *given: minimise(*given[:-1], 1))
    tables, leads, text = analysed(tmp_path, linear_in("delta_p", 0), THEORIES)
    assert set(tables["theories"]["verdict"]) == {""}
    assert leads[0] == "No theory could be fitted to judgment."
    assert "did not converge" in leads[1] and leads[1] in text


def test_without_probabilities_there_are_no_theories():
    with pytest.raises(UserError, match="theories need its probability"):
        compare_theories(linear_in("delta_p", 0).drop(columns="p_alternate"))


def test_recovery_grows_with_the_sample(tmp_path):
    trials, design, rules = prepared(tmp_path, simulated_ratings(**THREE), stability=0)
    few, many = (
        recover(trials, design, rules, Recovery(datasets=10), people, 1) for people in (10, 1500)
    )
    np.testing.assert_allclose(few.groupby("truth")["share"].sum(), 1)
    assert few.query("truth == picked")["share"].mean() < 0.2
    assert many.query("truth == picked")["share"].mean() > 0.8


def test_one_dissenter_a_condition_does_not_sink_a_true_theory():
    answers = [0] + [1] * 19 + [1] + [0] * 19
    data = pd.DataFrame({"p_focal": np.repeat([0.1, 0.9], 20), "judgment": answers}).assign(
        participant=range(40), structure="conjunctive", p_alternate=0.9
    )
    verdicts = compare_theories(data)["theories"].set_index("model")["verdict"]
    assert list(verdicts[["crediting", "delta_p"]]) == ["tied", "worse"]
