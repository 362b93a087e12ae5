"""Means and effects: what they say, and how often they are wrong."""

import numpy as np
import pandas as pd
import pytest
from helpers import REAL_PEOPLE, analysed, cleaning, simulated_learning, simulated_ratings
from scipy.special import expit

from causalcog.analyses.effects import tables as effects
from causalcog.analyses.inputs import Inputs

TWO_BY_TWO = {"factors": {"norm": ["broken", "kept"], "agent": ["a", "b"]}, "confidence": False}
FACTORS = {"factors": ["agent", "norm"]}


def test_a_difference_is_said_on_the_studys_scale(tmp_path):
    data = pd.DataFrame(
        {
            "participant": range(8),
            "p_focal": [0.1, 0.9] * 4,
            "judgment": [80, 20, 82, 22, 78, 18, 84, 24],
        }
    )
    tables, leads, _ = analysed(tmp_path, data, "analyses.effects", scales={"judgment": [0, 100]})
    # Each group's SD is 2.582, so the interval is 60 give or take 2.447 x 1.826.
    assert leads == [
        "Exploratory: Judgment is higher where P(focal) is 0.1 than where it is 0.9: 81.0 against "
        "21.0, a difference of 60.0 [55.5, 64.5] (F(1, 6) = 1,080.0, p < .001; d = 23.24)."
    ]
    assert list(tables["means"]["mean"]) == pytest.approx([0.81, 0.21])


def test_an_interaction_comes_first_with_its_simple_effects(tmp_path):
    data = simulated_ratings(
        **TWO_BY_TWO, means=[0.9, 0.5, 0.4, 0.5], participants=200, ratings_each=1
    )
    tables, leads, _ = analysed(tmp_path, data, "analyses.effects", **FACTORS)
    assert leads[0].startswith("Exploratory: Agent and norm interact")
    assert leads[0].count("where agent is") == 2
    cells = data.groupby(["agent", "norm"])["judgment"].mean()
    assert tables["effects"]["estimate"].iloc[-1] == pytest.approx(cells @ np.array([1, -1, -1, 1]))
    assert len(tables["simple_effects"]) == 4


def test_no_effect_is_no_clear_difference(tmp_path):
    data = pd.DataFrame(
        {"participant": range(8), "norm": list("xxxxyyyy"), "judgment": [0.1, 0.9, 0.4, 0.7] * 2}
    )
    (lead,) = analysed(tmp_path, data, "analyses.effects", factors=["norm"])[1]
    assert "shows no clear difference" in lead
    assert "a difference of 0.000 [" in lead


def test_an_empty_condition_leaves_out_what_needs_it(tmp_path):
    data = simulated_ratings(**TWO_BY_TWO, means=[0.5] * 4).query("norm == 'kept' or agent == 'a'")
    tables, _, text = analysed(tmp_path, data, "analyses.effects", **FACTORS)
    assert list(tables["effects"]["p"].isna()) == [False, False, True]
    assert "In the 2 of 3 conditions where the design is complete" in text
    assert tables["simple_effects"]["p"].count() == 2
    assert "a condition that it needs is empty" in text


@pytest.mark.parametrize(
    ("values", "keys", "kind"),
    [
        ([0, 1], {}, "binary"),
        ([1, 2], {"scales": {"judgment": [1, 2]}}, "binary"),
        ([1, 3, 7], {"scales": {"judgment": [1, 7]}}, "ordinal"),
        ([1, 3.5, 7], {"scales": {"judgment": [1, 7]}}, "slider"),
        ([10, 20, 90], {"scales": {"judgment": [0, 100]}}, "slider"),
        ([0, 1 / 6, 0.5, 1] * 30, {}, "ordinal"),
        (
            [1, 3, 7],
            {"scales": {"judgment": [1, 7]}, "responses": {"judgment": "slider"}},
            "slider",
        ),
    ],
)
def test_the_kind_of_answer(tmp_path, values, keys, kind):
    data = pd.DataFrame({"participant": range(len(values)), "judgment": values})
    assert cleaning(tmp_path, data, **keys).design.responses["judgment"].kind == kind


def test_vignettes_that_are_confounded_or_carry_the_effect(tmp_path):
    data = simulated_ratings(**TWO_BY_TWO, means=[0.5] * 4, participants=400, ratings_each=3, icc=0)
    leads = analysed(tmp_path, data.assign(vignette=data["norm"]), "analyses.effects", **FACTORS)[1]
    assert leads[0].startswith("Vignettes are confounded with conditions")
    data.loc[(data["vignette"] == "story1") & (data["norm"] == "broken"), "judgment"] = 1
    tables, leads, _ = analysed(tmp_path, data, "analyses.effects", **FACTORS)
    assert "clear only for the vignettes used" in leads[0]
    assert len(tables["vignette_means"]) == 12


def test_two_factors_of_a_learning_study_are_not_36_pairs(tmp_path):
    names = [f"{a} {b}" for a in "xyz" for b in "uvw"]
    data = simulated_learning(participants=27, conditions=dict.fromkeys(names, "observations"))
    data[["strength", "noise"]] = data["condition"].str.split(expand=True)
    tables, _, _ = analysed(
        tmp_path, data, "analyses.effects", kind="learning", factors=["strength", "noise"]
    )
    assert tables["effects"][["effect", "df"]][:3].to_numpy().tolist() == [
        ["strength", 2],
        ["noise", 2],
        ["strength:noise", 4],
    ]
    assert len(tables["pairs"]) == 2 * 2 * 3


@pytest.mark.parametrize("points", [None, 7, 2])
@pytest.mark.parametrize(("within", "people"), [([], 20), (["norm"], 12), (["norm", "agent"], 12)])
def test_error_rates_for_people_who_differ(tmp_path, within, people, points):
    """200 null studies. Right rates fall outside these bounds about once in a thousand."""
    settings = (
        TWO_BY_TWO
        | REAL_PEOPLE
        | {"means": [0.5] * 4, "cutpoints": (-2, 2), "within": within, "points": points}
    )
    everyone = simulated_ratings(**settings, participants=200 * people, ratings_each=1).drop(
        columns="vignette"
    )
    found = cleaning(
        tmp_path, everyone, **FACTORS, scales={"judgment": [1, points]} if points else {}
    )
    trials, truth = found.tables["clean"], found.tables["clean"]["judgment"].mean()
    first = trials.drop_duplicates("participant").set_index("participant")
    study = trials["participant"].map(first.groupby(["agent", "norm"]).cumcount() % 200)
    results = [
        effects.analyse(Inputs(found.design, {"clean": own}))
        for _, own in trials.groupby(study.to_numpy())
    ]
    means = pd.concat(one["means"] for one in results)
    assert pd.concat(one["effects"] for one in results)["p"].lt(0.05).mean() < 0.08
    assert ((means["low95"] <= truth) & (truth <= means["high95"])).mean() > 0.92


def test_equal_means_name_both_levels_and_no_interval_leaves_the_scale(tmp_path):
    data = pd.DataFrame({"participant": range(4), "norm": list("xxyy"), "judgment": [0, 1, 0, 1]})
    (lead,) = analysed(tmp_path, data, "analyses.effects", factors=["norm"])[1]
    assert (
        "50.0% for “y” and 50.0% for “x”, a difference of 0.0 points [\N{MINUS SIGN}100.0, 100.0]"
        in lead
    )


def test_the_options_of_a_choice_compete_for_the_lead_and_share_a_correction(tmp_path):
    picks = {"broken": "ABBBBBBC", "kept": "ABCCCCCC"}
    data = pd.DataFrame(
        [(norm, pick) for norm, own in picks.items() for pick in own * 4],
        columns=["norm", "choice"],
    )
    data = data.rename_axis("participant").reset_index()
    tables, leads, _ = analysed(tmp_path, data, "analyses.effects", factors=["norm"])
    assert len(leads) == 1  # that B falls as C rises is one finding
    found = tables["effects"].set_index("response")
    assert found.at["choice B", "p_holm"] == pytest.approx(3 * found.at["choice B", "p"])


def crossed(people=24, **levels):
    """Each condition has so many people, whose noise is the same in all and sums to zero."""
    cells = pd.MultiIndex.from_product(
        [*map(list, levels.values()), range(people)], names=[*levels, "n"]
    )
    data = cells.to_frame(index=False).rename_axis("participant").reset_index()
    return data.assign(judgment=0.5 + 0.2 * (data["n"] / (people - 1) - 0.5))


def first_screen(folder, data, **keys):
    factors = [name for name in ("a", "b", "c") if name in data]
    return analysed(folder, data, "analyses.effects", **{"factors": factors} | keys)[1]


def test_skipped_trials_and_uneven_vignettes_make_no_effect(tmp_path):
    skips = crossed(a="pq", trial=range(3)).assign(participant=lambda rows: rows["n"])
    skips = skips.query("n >= 12 or a == 'q' or trial == 0")
    stories = crossed(a="pq", vignette="uv", copy=range(3))
    stories = stories.query("copy == 0 or (a == 'p') == (vignette == 'u')")
    stories["judgment"] += 0.3 * (stories["vignette"] == "u")
    for data, allowed in ((skips, "who gave how many"), (stories, "vignettes")):
        (lead,) = first_screen(tmp_path, data)
        assert "shows no clear difference" in lead
        assert "a difference of 0.000 [" in lead
        assert f"This allows for {allowed}" in lead


def test_the_highest_clear_interaction_leads_and_a_weak_one_displaces_nothing(tmp_path):
    data = crossed(a="pq", b="pq", c="pq")
    sign = {name: np.where(data[name] == "p", 1, -1) for name in "abc"}
    one_cell = data.assign(judgment=data["judgment"] + 0.3 * data[[*"abc"]].eq("p").all(axis=1))
    assert first_screen(tmp_path, one_cell)[0].startswith("Exploratory: A, b and c interact")
    weak = data["judgment"] + 0.0095 * sign["a"] * sign["b"] + 0.02 * sign["c"]
    tables, leads, text = analysed(
        tmp_path, data.assign(judgment=weak), "analyses.effects", factors=[*"abc"]
    )
    assert 0.01 < tables["effects"].set_index("effect").at["a:b", "p"] < 0.05
    assert [lead.partition(" is")[0] for lead in leads] == ["Exploratory: Judgment"]
    assert "A and b show no clear interaction" in text


def test_a_numeric_factor_gets_its_trend(tmp_path):
    data = crossed(people=3, a=range(6, 26))
    data["judgment"] += 0.006 * data["a"]
    (lead,) = first_screen(tmp_path, data)
    assert "Judgment rises with a: the slope is 0.0060 [" in lead


def test_a_two_by_two_beside_a_control_group(tmp_path):
    data = pd.concat([crossed(a="pq", b="pq"), crossed(a="z", b="z")], ignore_index=True)
    data = data.assign(participant=data.index, judgment=data["judgment"] + 0.1 * (data["a"] == "p"))
    lead = first_screen(tmp_path, data)[0]
    assert "In the 4 of 5 conditions where the design is complete, judgment is higher" in lead
    assert "a difference of 0.100 [" in lead


def test_an_error_df_stays_under_the_number_of_people(tmp_path):
    data = crossed(people=2, a=[f"story {n}" for n in range(30)])
    found = analysed(tmp_path, data, "analyses.effects", factors=["a"])[0]["effects"]
    assert found["df_error"].item() == pytest.approx(60 - 30)


def test_a_structure_can_be_left_out_and_a_tied_column_is_named(tmp_path):
    data = crossed(a="pq", structure=["conjunctive", "disjunctive"])
    (lead,) = first_screen(tmp_path, data, pooled=["structure"])
    assert "structure" not in lead
    (lead,) = first_screen(tmp_path, crossed(a="pq").assign(b=lambda rows: rows["a"]))
    assert "with a (and with it b)" in lead


def test_an_interaction_that_logits_would_not_show(tmp_path):
    data = crossed(people=400, a=[0, 1], b=[0, 1])
    for chance, depends in (
        (expit(-3 + 2 * data["a"] + 2 * data["b"]), True),
        (0.3 + 0.4 * (data["a"] == data["b"]), False),
    ):
        lead = first_screen(tmp_path, data.assign(judgment=(data["n"] < 400 * chance) * 1))[0]
        assert " interact " in lead
        assert ("depends on the scale" in lead) == depends


def test_a_vignette_that_reverses_is_named(tmp_path):
    data = crossed(a="pq", vignette="stuvwxyz")
    data["judgment"] += np.where(data["vignette"] == "s", -0.1, 0.2) * (data["a"] == "p")
    assert first_screen(tmp_path, data)[0].endswith("It clearly reverses in “s”.")


@pytest.mark.parametrize(("share", "flagged"), [(0.35, True), (0.15, False)])
def test_uneven_exclusions_reach_the_first_screen(tmp_path, share, flagged):
    data = crossed(people=100, a="pq")
    data["check"] = data["n"] >= np.where(data["a"] == "p", 10, 100 * share)
    lead = first_screen(tmp_path, data, keep=[{"column": "check", "is": True}])[0]
    assert ("from 10% where a is p to 35% where a is q" in lead) == flagged
    assert lead.startswith("Exclusions differ") == flagged


def test_accuracy_at_the_end_is_tested_and_named(tmp_path):
    data = crossed(people=12, condition=["early", "late"], set=[1, 2], trial=[1, 2])
    right = ((data["condition"] == "late") == (data["trial"] == 2)) ^ (data["n"] == data["set"])
    data = data.assign(participant=data["condition"] + data["n"].astype(str), true_AB="forward")
    data["response_AB"] = np.where(right, "forward", "none")
    at_the_end, overall = first_screen(tmp_path, data, kind="learning")
    assert "Accuracy on edges at the end of a set is higher where condition is “late”" in at_the_end
    assert "Accuracy on edges over all trials shows no clear difference" in overall
