"""Theories with parameters, supplied predictions, options that are no cause, and large worlds."""

import numpy as np
import pandas as pd
import pytest
from helpers import analysed, cleaned, refusal
from hypothesis import given
from hypothesis import strategies as st
from scipy import optimize
from scipy.special import log_softmax

from causalcog.api import UserError, compare_theories, predict, theory
from causalcog.causal.theories import MODELS
from causalcog.tables import select
from validation.grids import BLEND, THREE, Raters
from validation.theories import blend

THEORIES = "ratings.analyses.theories"
SWITCHES = {
    name: {"equations": f"E = X {word} Y", "probabilities": {"X": 0.2, "Y": 0.8}}
    for name, word in (("both", "and"), ("either", "or"))
}


def scores(tables):
    return tables["theories"].set_index("model")


@pytest.fixture(scope="module")
def blended():
    return Raters(80, THREE, within=True, truth="blend", noise_sd=0.08).trials(1)


def test_a_parameter_is_recovered(blended):
    tables = compare_theories(blended, models=[blend], stability=0)
    weight = select(tables["theory_parameters"], parameter="weight").iloc[0]
    assert weight["estimate"] == pytest.approx(BLEND, abs=0.1)
    assert weight["low95"] < weight["estimate"] < weight["high95"] < weight["low95"] + 0.3
    assert scores(tables)["elpd"].drop("free").idxmax() == "blend"


def test_a_parameter_that_only_rescales_is_not_estimated(blended):
    @theory(gain=(1, 3))
    def scaled(worlds, gain):
        return gain * (worlds.on - worlds.off)

    tables = compare_theories(blended, models=[scaled], stability=0)
    gain = select(tables["theory_parameters"], parameter="gain").iloc[0]
    assert np.isnan(gain["estimate"])
    assert gain["note"] == "not identified by this design"


def test_unfitted_parameters_are_at_the_middle_of_their_bounds():
    found = predict("conjunctive", 0.2, 0.7, models=[blend]).set_index("model")["mean"]
    assert found["blend"] == pytest.approx(0.7 * (1 - 0.5 * 0.2))


@pytest.mark.parametrize("bounds", [{"w": (1, 0)}, {"w": 1}, {"w": (0, np.inf)}, {"slope": (0, 1)}])
def test_bad_declarations_are_refused(bounds):
    with pytest.raises(ValueError, match=next(iter(bounds))):
        theory(**bounds)


def test_a_declaration_with_no_brackets_says_so():
    with pytest.raises(ValueError, match="brackets"):
        theory(lambda worlds: worlds.on)


@pytest.mark.parametrize("has_structure", [True, False])
def test_a_supplied_column_gets_the_score_of_the_theory_that_it_equals(blended, has_structure):
    built_in = scores(compare_theories(blended, stability=0)).loc["crediting"]
    other = blended["p_alternate"].where(
        blended["structure"] == "conjunctive", 1 - blended["p_alternate"]
    )
    data = blended.assign(engine=1e-7 * other * (1 - blended["p_focal"]))
    keys = {"stability": 0} if has_structure else {"factors": ["setup"]}
    data = data if has_structure else data.rename(columns={"structure": "setup"})
    found = scores(compare_theories(data, predictions=["engine"], **keys))
    assert ("crediting" in found.index) == has_structure
    assert found.at["engine", "log_likelihood"] == pytest.approx(
        built_in["log_likelihood"], abs=0.01
    )
    assert found.at["engine", "elpd"] == pytest.approx(
        built_in["elpd"], abs=0.02 if has_structure else 2
    )


def test_predictions_may_differ_on_every_trial(tmp_path):
    rng = np.random.default_rng(1)
    data = pd.DataFrame({"participant": np.arange(300) // 3, "good": rng.random(300)})
    data = data.assign(bad=rng.random(300), judgment=(data["good"] + rng.random(300)) / 2)
    leads = analysed(tmp_path, data, THEORIES, predictions=["bad", "good"])[1]
    assert leads[0].startswith("Good predicts judgment best, ahead of Bad")


@pytest.mark.parametrize(
    ("name", "value", "words"),
    [
        ("engine", "", "gives no value"),
        ("engine", "high", "not a number"),
        ("flat", 1, "another use"),
    ],
)
def test_bad_predictions_are_refused(tmp_path, name, value, words):
    data = pd.DataFrame({"participant": [1, 2], "judgment": [0.2, 0.4], name: [0.5, value]})
    assert words in refusal(tmp_path, data, predictions=[name])


def choices(counts):
    """`counts` has how many chose X, Y and neither, in each structure."""
    rows = [
        (structure, option)
        for structure, own in zip(SWITCHES, counts)
        for option, count in zip(["X", "Y", "neither"], own)
        for _ in range(count)
    ]
    return pd.DataFrame(rows, columns=["structure", "choice"]).reset_index(names="participant")


def test_an_option_that_is_no_cause_has_an_intercept_in_every_fit(tmp_path):
    counts = np.array([[150, 40, 110], [50, 130, 120]])
    keys = {"structures": SWITCHES, "stability": 0}
    found = scores(compare_theories(choices(counts), **keys))

    def best(strengths):
        def cost(x):
            return -(counts * log_softmax(np.c_[x[0] * strengths, [x[1], x[1]]], axis=1)).sum()

        return -optimize.minimize(cost, [0, 0]).fun

    delta_p = np.array([[0.8, 0.2], [0.2, 0.8]])
    assert found.at["delta_p", "log_likelihood"] == pytest.approx(best(delta_p), abs=0.02)
    assert found.at["flat", "log_likelihood"] == pytest.approx(best(0 * delta_p), abs=0.02)
    notes = cleaned(tmp_path, choices(counts), **keys)["notes"]["note"]
    assert notes.str.contains("'neither' is no variable").any()


def test_a_rare_option_that_is_no_cause_gives_no_evidence():
    found = scores(compare_theories(choices([[95, 95, 10]] * 2), structures=SWITCHES))
    assert set(found["verdict"]) == {"no_evidence", ""}
    assert found.at["flat", "p_misfit"] > 0.5


def test_effects_are_compared_for_choices(tmp_path):
    analyses = THEORIES, "analyses.effects", "ratings.analyses.theory_effects"
    data = choices([[150, 40, 110], [50, 130, 120]])
    rows = analysed(tmp_path, data, *analyses, structures=SWITCHES, stability=0)[0][
        "theory_effects"
    ]
    row = select(rows, model="delta_p", response="choice X").iloc[0]
    assert row["estimate"] == pytest.approx(1 / 3)
    assert row["predicted"] == pytest.approx(0.317, abs=0.01)  # X and Y trade places


def test_a_comparison_that_was_asked_for_and_cannot_run_leads_the_report(tmp_path):
    data = choices([[5, 5, 0]] * 2).replace({"X": "left", "Y": "right"})
    leads = analysed(tmp_path, data, THEORIES, "analyses.effects", structures=SWITCHES)[1]
    assert leads[0].startswith("The theories were not compared. The choices are not the variables")


def test_the_world_that_is_assumed_is_shown(tmp_path):
    data = choices([[5, 5, 0]] * 2).assign(actual_X=1)
    notes = " ".join(cleaned(tmp_path, data, structures=SWITCHES)["notes"]["note"])
    assert "nothing states the actual value of Y" in notes
    assert "X = 1, Y = 1 and E = 1" in notes
    message = refusal(tmp_path, data.assign(actual_E=0), structures=SWITCHES)
    assert "from X = 1 and Y = 1. Nothing states Y, so 1 was assumed" in message


def test_theories_are_compared_where_the_implied_factors_are_too_many(tmp_path):
    rng, voters = np.random.default_rng(1), list("JKLMN")
    data = pd.DataFrame({f"p_{one}": rng.choice([0.3, 0.7], 120) for one in voters})
    data = data.assign(**{f"actual_{one}": rng.integers(2, size=120) for one in voters[1:]})
    data = data.assign(participant=data.index // 4, judgment=rng.random(120))
    vote = {"vote": {"equations": f"E = {' + '.join(voters)} >= 1", "cause": "J"}}
    tables = analysed(tmp_path, data, THEORIES, structures=vote, stability=0, factors=["p_J"])[0]
    assert tables["theories"]["elpd"].notna().sum() >= 6


@given(st.lists(st.sampled_from([0, 0.1, 0.45, 1]), min_size=6, max_size=6), st.integers(1, 8))
def test_merging_worlds_changes_no_prediction(chances, threshold):
    """A user's copy of a theory sees every world."""
    structure = {
        "equations": ["M = A or not B", f"E = 2 * C + M + 3 * D + F + G >= {threshold}"],
        "cause": "C",
        "p_alternate": "A",
        "probabilities": dict(zip("BDFG", chances[2:])),
    }
    copies = [lambda worlds, one=one: one(worlds) for one in MODELS.values()]
    for name, copy in zip(MODELS, copies):
        copy.__name__ = f"copy of {name}"
    found = predict(structure, *chances[:2], stability=0.2, models=copies).loc[:, "mean":]
    np.testing.assert_allclose(found[:5], found[5:], atol=1e-7)


def test_a_theory_cannot_take_a_references_name(blended):
    def flat(worlds):
        return worlds.on

    with pytest.raises(UserError, match="a name of its own"):
        compare_theories(blended, models=[flat])


def test_one_cause_against_anything_else_gives_evidence():
    found = scores(compare_theories(choices([[150, 0, 50], [60, 0, 140]]), structures=SWITCHES))
    assert found.at["delta_p", "verdict"] in ("best", "tied")


def test_a_parameter_that_acts_in_steps_is_refused(blended):
    @theory(cut=(0, 1))
    def threshold(worlds, cut):
        return worlds.on * (worlds.chance(worlds.cause) < cut)

    with pytest.raises(UserError, match="only in steps with cut"):
        compare_theories(blended, models=[threshold])
