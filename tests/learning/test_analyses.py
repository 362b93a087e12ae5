"""The analyses of a learning study, on responses worked by hand and on null data."""

import numpy as np
import pandas as pd
import pytest
from helpers import analysed, simulated_learning
from scipy import optimize

from causalcog.analyses.inputs import Inputs
from causalcog.audit.contrasts import mixed_logit_contrasts
from causalcog.audit.nam2023 import RowBootstrap, one_trial_behind
from causalcog.learning.analyses.learners import words as learners
from causalcog.learning.analyses.switches import words as switch_words
from causalcog.learning.analyses.switches.tables import switch_tables
from causalcog.learning.learners.ideal import replay
from causalcog.learning.measures.persistence import Responders
from causalcog.learning.measures.responses import edge_responses
from causalcog.learning.measures.shares import Bootstrap
from causalcog.tables import select
from validation.reading import asserts, first_screen

# The device is A>B alone. On trials 2 and 3 people hear that A did not cause C, with both active
# and then with neither.
BY_HAND = """participant,set,trial,true_AB,true_AC,true_BC,explanation_x,explanation_y,explanation_active,explanation_positive,response_AB,response_AC,response_BC,p_root,p_nonroot,p_edge
p,1,1,forward,none,none,A,B,1,1,forward,none,none,.5,.1,.9
p,1,2,forward,none,none,A,C,1,0,forward,backward,forward,.5,.1,.9
p,1,3,forward,none,none,A,C,0,0,none,none,forward,.5,.1,.9
q,1,1,forward,none,none,A,B,1,1,backward,none,none,.5,.1,.9
q,1,2,forward,none,none,A,C,1,0,forward,none,backward,.5,.1,.9
q,1,3,forward,none,none,A,C,0,0,forward,none,forward,.5,.1,.9
"""  # noqa: E501


def learning(folder, data, *names, **keys):
    return analysed(
        folder,
        data,
        *(f"learning.analyses.{name}" for name in ("replay", *names)),
        kind="learning",
        **keys,
    )


def test_switches_and_denials_by_hand(tmp_path):
    tables = learning(tmp_path, BY_HAND, "switches", "named_edge", "third_node")[0]
    # With the empty display, p has 2, 3 and 1 edges right before each trial, and q has 2, 2 and 2.
    # Of those 12, p leaves 3 and q 1. Of the other 6, p puts 2 right and q 1.
    assert list(tables["switches"]["share"]) == pytest.approx([4 / 18, 4 / 12, 3 / 18, 3 / 6])
    named = select(tables["named_edge"], source="people").set_index(["answer", "template"])["share"]
    assert named["reverse"].to_dict() == {"counterfactual": 0, "factual": 0.5}
    assert named["none"].to_dict() == {"counterfactual": 1, "factual": 0.5}
    third = select(tables["third_node"], source="people").set_index("answer")["share"]
    assert third[["z_to_y", "y_to_z", "x_to_z", "x_z_none"]].tolist() == [0.75, 0.25, 0.75, 0.25]


def test_responders_who_differ_only_in_accuracy_are_on_the_baseline():
    rng, parts = np.random.default_rng(1), []
    for condition, accuracy in (("low", 0.42), ("high", 0.6)):
        was, fresh = rng.random((2, 60_000)) < accuracy
        right = np.where(rng.random(60_000) < 0.35, fresh, was)
        rows = {
            "participant": np.arange(60_000) % 50 + 50 * len(parts),
            "previous": 1 - was,
            "people": right * 1.0,
        }
        parts.append(pd.DataFrame(rows | {"condition": condition, "truth": 0}))
    found = switch_tables(pd.concat(parts), Bootstrap(500, rng), ["low", "high"])[
        "switch_differences"
    ]
    could = select(found, among="could_switch")
    assert list(could["baseline"]) == pytest.approx([0.063, -0.063], abs=0.003)
    assert (could["beyond_difference"].abs() < 0.01).all()


def test_the_best_guess_beats_sampling_and_leaving_one_out_moves_no_other(tmp_path):
    data = simulated_learning(participants=30)
    alone, together = (
        learning(tmp_path, data, *names)[0] for names in (["accuracy"], ["switches", "accuracy"])
    )
    pd.testing.assert_frame_equal(alone["accuracy"], together["accuracy"])
    overall = select(alone["accuracy"], device="all").groupby("source")["share"].mean()
    assert overall["chance"] == pytest.approx(1 / 3)
    assert overall["best_guess"] > overall["model"] > overall["people"]


def test_lapse_and_persistence_are_the_maximum_likelihood():
    trials = simulated_learning(
        participants=1, trials=10, persistence=0.6, conditions={"a": "both"}
    )
    edges = edge_responses(trials, replay(trials))
    beliefs, response = (
        edges.filter(regex="^p_(forward|backward|none)").to_numpy(),
        edges["response"].to_numpy(),
    )
    chance, kept = (
        beliefs[np.arange(len(edges)), response],
        (edges["response"] == edges["previous"]).to_numpy(),
    )
    best = optimize.minimize(
        lambda p: -np.log(p[1] * kept + (1 - p[1]) * ((1 - p[0]) * chance + p[0] / 3)).sum(),
        [0.5, 0.5],
        bounds=[(0.001, 0.999)] * 2,
    )
    fit = Responders.of(edges).fit(beliefs, response[None])
    assert [fit["lapse"].item(), fit["persistence"].item()] == pytest.approx(best.x, abs=2e-3)


@pytest.mark.parametrize("uses", ["explanations", "both"])
def test_the_evidence_that_persistent_people_use_is_found(tmp_path, uses):
    data = simulated_learning(
        participants=40, trials=10, persistence=0.6, conditions={"saw both": uses}
    )
    tables, leads, _ = learning(tmp_path, data, "evidence")
    assert leads[0].startswith(
        f"A learner who uses {'the explanations alone' if uses == 'explanations' else 'both'}"
    )
    assert tables["evidence"]["persistence_both"][0] == pytest.approx(0.6, abs=0.1)


def test_placebo_contrasts_within_people_who_repeat_their_answers():
    settings = {
        "conditions": {"a": "both", "b": "both"},
        "within": True,
        "persistence": 0.75,
        "trials": 10,
    }
    trials = simulated_learning(**settings, participants=2400)
    trials = trials.rename(columns={"condition": "a"})
    studies = [own for _, own in trials.groupby(pd.factorize(trials["participant"])[0] // 12)]
    rate = np.mean([asserts(first_screen(own, "accuracy", "final_accuracy")) for own in studies])
    assert rate < 0.1  # of 200, so a true 5% passes 999 times in 1,000


def test_a_condition_that_is_always_right_has_no_contrast():
    edges = pd.DataFrame(
        {"participant": np.arange(60) // 10, "condition": np.repeat(list("abc"), 20)}
    )
    correct = np.r_[np.ones(20), np.arange(20) % 2, np.arange(20) % 5 > 0]
    found = mixed_logit_contrasts(edges, correct, list("abc"))["estimate"]
    assert list(found) == pytest.approx([np.nan, np.nan, -np.log(4)], nan_ok=True, abs=1e-4)


def test_resampling_people_sees_that_they_differ():
    people = np.repeat(np.arange(100), 50)
    rows = pd.DataFrame({"participant": people, "condition": "a", "hit": people % 2.0})
    for kind, count in ((Bootstrap, 100), (RowBootstrap, 5000)):
        draws = kind(4000, np.random.default_rng(1)).shares(rows, ["condition"]).draws
        assert draws.std() == pytest.approx(0.5 / count**0.5, rel=0.05)


def test_people_who_each_met_other_conditions_are_still_resampled():
    rng = np.random.default_rng(1)
    met = [(person, condition) for person in range(200) for condition in rng.permutation(12)[:6]]
    rows = pd.DataFrame(met, columns=["participant", "condition"]).eval("hit = participant % 2")
    rows.loc[len(rows)] = 0, 12, 1
    shares = Bootstrap(2000, rng).shares(rows, ["condition"])
    assert shares.draws[:, :12].std(axis=0) == pytest.approx(
        0.5 / shares.groups["n"][:12] ** 0.5, rel=0.1
    )
    assert np.isnan(shares.table()["low95"][12])


def test_the_papers_model_holds_the_previous_trials_belief():
    trials = simulated_learning()
    now, lagging = (
        edge_responses(trials, one) for one in (replay(trials), one_trial_behind(replay(trials)))
    )
    earlier = now.groupby(["participant", "set", "pair"])["p_none"].shift().fillna(0.36)
    np.testing.assert_allclose(lagging["p_none"], earlier)


def test_shares_of_six_people_are_covered_at_their_rate():
    """Each of 1,000 groups has its own six people. Plain percentiles would cover about 86%."""
    rng = np.random.default_rng(1)
    rows = pd.DataFrame({"participant": np.arange(6000), "hit": rng.beta(8, 8, 6000)})
    rows["condition"] = rows["participant"] // 6
    found = Bootstrap(1000, rng).shares(rows, ["condition"]).table()
    assert 0.92 < found.eval("low95 <= 0.5 <= high95").mean() < 0.98


@pytest.mark.parametrize(
    ("scored", "best", "words"),
    [
        (7, [12, 1, 1], "too few to tell learners apart"),
        (8, [12, 1, 1], "of 12 of 14 participants, clearly more than the 1 for each of 2 others."),
        (8, [8, 5, 1], "which is not clearly more than the 5 for Baseline."),
    ],
)
def test_a_learner_is_named_only_from_enough_responses(scored, best, words):
    totals = {"task": "judgment", "model": ["stay", "baseline", "rational"], "participants": 14}
    tables = {
        "learners": pd.DataFrame(totals | {"best_for": best, "bic": [900, 2000, 850]}),
        "learners_by_participant": pd.DataFrame({"task": ["judgment"], "trials": scored}),
    }
    finding = next(learners.findings(Inputs(None, tables)))
    assert words in getattr(finding, "text", finding)
    assert scored < 8 or finding.text.endswith("BIC is least for Rational, by 50.")
    alone = tables | {"learners": tables["learners"][:1]}
    assert "none is named" in next(learners.findings(Inputs(None, alone)))


@pytest.mark.parametrize(
    "beyond, verdict", [(0.82, "goes beyond"), (-0.3, "falls short of"), (0.05, "is not clearly")]
)
def test_a_difference_in_switching_is_set_against_what_accuracy_gives(beyond, verdict):
    row = {
        "switch": "correct_to_incorrect",
        "among": "could_switch",
        "condition": "a",
        "other": "b",
    }
    row |= {
        "difference": 0.8,
        "low95": 0.7,
        "high95": 0.9,
        "p_holm": 0.001,
        "baseline": 0.8 - beyond,
    }
    row |= {
        "beyond_difference": beyond,
        "beyond_low95": beyond - 0.1,
        "beyond_high95": beyond + 0.1,
    }
    table = pd.DataFrame([row])
    (sentence,) = switch_words.findings({"switches": table[:0], "switch_differences": table})
    assert f"which {verdict}" in sentence
