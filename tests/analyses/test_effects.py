"""Means and effects: what they say, and how often they are wrong."""

import numpy as np
import pandas as pd
import pytest
from helpers import REAL_PEOPLE, analysed, cleaning, simulated_learning, simulated_ratings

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
        "Judgment is higher where P(focal) is 0.1 than where it is 0.9: 81.0 against 21.0, a "
        "difference of 60.0 [55.5, 64.5] (F(1, 6) = 1,080.0, p < .001)."
    ]
    assert list(tables["means"]["mean"]) == pytest.approx([0.81, 0.21])


def test_an_interaction_comes_first_with_its_simple_effects(tmp_path):
    data = simulated_ratings(
        **TWO_BY_TWO, means=[0.9, 0.5, 0.4, 0.5], participants=200, ratings_each=1
    )
    tables, leads, _ = analysed(tmp_path, data, "analyses.effects", **FACTORS)
    assert leads[0].startswith("Agent and norm interact")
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
    assert tables["effects"]["p"].isna().all()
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
    tables, leads, _ = analysed(
        tmp_path, data, "analyses.effects", kind="learning", factors=["strength", "noise"]
    )
    assert tables["effects"][["effect", "df"]].to_numpy().tolist() == [
        ["strength", 2],
        ["noise", 2],
        ["strength:noise", 4],
    ]
    assert len(leads) == 3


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
    assert {lead.split()[5] for lead in leads[:2]} == {"“B”", "“C”"}
    found = tables["effects"].set_index("response")
    assert found.at["choice B", "p_holm"] == pytest.approx(3 * found.at["choice B", "p"])
