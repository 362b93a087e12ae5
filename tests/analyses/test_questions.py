"""A study's own questions: their answers, their sentences, and what is refused."""

import numpy as np
import pandas as pd
import pytest
from helpers import (
    analysed,
    causalcog,
    edit,
    planned_rules,
    simulated_learning,
    table,
    write_study,
)

from causalcog.api import UserError, ask
from causalcog.commands.check import check

ANALYSES = ("analyses.questions", "analyses.effects")
KEYS = {
    "factors": ["norm", "hint"],
    "covariates": ["age", "rt"],
    "responses": ["blame", "verdict"],
    "scales": {"judgment": [0, 100], "blame": [0, 100]},
}


@pytest.fixture(scope="module")
def data():
    """Breaking a norm adds 20, a hint adds 0, 5 or 10, and a year adds half a point of blame."""
    rng, person = np.random.default_rng(1), np.repeat(np.arange(120), 4)
    broken, age = np.arange(480) % 2, 20 + person % 40
    judgment = 30 + 20 * broken + 5 * (person % 3) + rng.normal(0, 4, 480)
    return pd.DataFrame(
        {
            "participant": person,
            "norm": np.where(broken, "broken", "kept"),
            "hint": np.array(["none", "weak", "strong"])[person % 3],
            "age": age,
            "rt": rng.random(480).round(3),
            "judgment": judgment.round(1),
            "blame": (30 + 0.5 * age * broken + rng.normal(0, 2 + 4 * broken)).round(1),
            "verdict": np.where(
                rng.random(480) < 0.2 + 0.6 * broken, "guilty", rng.choice(["free", "unsure"], 480)
            ),
        }
    )


@pytest.mark.parametrize(
    ("question", "truth", "words"),
    [
        ({"effect": "norm"}, 0.2, "Judgment is higher where norm is “broken” than"),
        (
            {"effect": "norm", "where": {"norm": ["kept", "Broken"], "hint": "weak"}},
            -0.2,
            "Where hint is “weak”, judgment is higher where norm is “broken”",
        ),
        (
            {"effect": "hint", "weights": {"none": -1, "weak": 0, "strong": 1}},
            0.1,
            "for “weak”, +1 for “strong”) is above zero",
        ),
        ({"effect": "hint"}, np.nan, "3 of 3 pairs clearly differ"),
        ({"effect": "norm:age", "response": "blame"}, 0.005, "the slope for each unit of age is"),
        (
            {"effect": "age", "response": "blame", "where": {"norm": "broken"}},
            0.005,
            "blame rises with age",
        ),
        ({"effect": "age^2", "response": "blame"}, 0, "shows no clear curve with age"),
        ({"effect": "rt"}, 0, "Within people, judgment shows no clear trend with rt"),
        ({"effect": "blame"}, 0, "over the whole scale of blame"),
        ({"effect": "norm", "adjust_for": "rt"}, 0.2, "With rt held constant"),
        ({"effect": "norm", "response": "verdict"}, np.nan, "The verdict differs with norm"),
        ({"effect": "norm", "response": "guilty"}, 0.6, "choices of “guilty” is higher"),
        ({"effect": "norm", "response": "blame", "of": "spread"}, 0.05, "p is approximate"),
    ],
)
def test_each_kind_of_question(data, question, truth, words):
    tables = ask(data, [question], **KEYS)
    row = tables["questions"].iloc[0]
    assert row["estimate"] == pytest.approx(truth, abs=np.nan_to_num(3 * row["se"]), nan_ok=True)
    assert words in tables["sentences"]["answer"].iloc[0]
    assert len(tables["question_means"].query("source == 'model'")) >= 2


@pytest.mark.parametrize(
    ("question", "message"),
    [
        ({"effect": "nrom"}, "Did you mean 'norm'"),
        ({"effect": "norm", "response": "blam"}, "no response 'blam'. Did you mean 'blame'"),
        ({"effect": "norm", "where": {"hint": "loud"}}, "no level of hint called 'loud'"),
        ({"effect": "norm", "where": {"age": 20}}, "no factor that varies called 'age'"),
        ({"effect": "norm", "where": {"norm": "kept"}}, "`where` fixes norm"),
        ({"effect": "hint^2"}, "hint is a factor"),
        ({"effect": "judgment"}, "cannot explain itself"),
        ({"effect": "verdict"}, "no factor, covariate or rating 'verdict'"),
        ({"effect": "norm*hint"}, "with a colon, as 'norm:hint'"),
        ({"effect": "norm:norm"}, "name one thing twice"),
        ({"effect": "hint", "weights": {"none": 1, "weak": 1}}, "must sum to zero"),
        ({"effect": "norm:hint", "weights": {"none": 1, "weak": -1}}, "effect of one factor"),
        ({"effect": "norm", "response": "guilty", "of": "spread"}, "needs a rating"),
        ({"effect": "hint", "adjust_for": "dose"}, "the design cannot answer it"),
    ],
)
def test_what_cannot_be_answered_is_refused(data, question, message):
    with_dose = data.assign(dose=data["participant"] % 3)  # which only restates the hint
    with pytest.raises(UserError, match=message):
        ask(with_dose, [question], **KEYS | {"covariates": ["age", "dose"]})


def test_a_question_on_a_factor_that_restates_another_names_that_one(data):
    keys = KEYS | {"factors": ["norm", "hint", "rule"]}
    with pytest.raises(UserError, match="rule changes exactly as norm does"):
        ask(data.assign(rule=data["norm"] + " rule"), [{"effect": "rule"}], **keys)


def test_questions_lead_in_their_order_at_their_own_p_and_are_not_said_twice(tmp_path, data):
    questions = [{"effect": "rt"}, {"effect": "norm"}]
    tables, leads, _ = analysed(tmp_path, data, *ANALYSES, questions=questions, **KEYS)
    assert [lead.split()[0] for lead in leads] == ["Within", "Judgment", *["Exploratory:"] * 3]
    assert sum("udgment is higher where norm" in lead for lead in leads) == 1
    found = tables["questions"]
    assert list(found["p_holm"]) == pytest.approx([found["p"][0], 2 * found["p"][1]], abs=0)


def test_check_restates_a_question_without_its_answer(tmp_path, data):
    question = {"ask": "Do norms matter?", "effect": "norm", "where": {"hint": "weak"}}
    text = check(str(write_study(tmp_path, data, questions=[question], **KEYS)))
    assert (
        "1. Do norms matter?\n   This tests the effect of norm on judgment, as “broken” minus "
        "“kept”, where hint is “weak”, from 160 answers of 40 participants."
    ) in text
    assert "We took norm as within people, and hint as between people." in text
    assert "p <" not in text


def test_a_covariate_may_stand_on_one_row_of_a_person(data):
    asked = [{"effect": "age", "response": "blame"}]
    survey = data.drop_duplicates("participant")[["participant", "age"]]
    apart = pd.concat([data.drop(columns="age"), survey])
    pd.testing.assert_frame_equal(*(ask(one, asked, **KEYS)["questions"] for one in (data, apart)))


def test_the_responses_of_a_learning_study():
    trials = simulated_learning(participants=12)
    trials["sure"] = np.where(trials["condition"] == "both", 80, 40) + trials["trial"]
    names = ["accuracy", "final_accuracy", "graph_accuracy", "confidence", "rational.lapse"]
    keys = {"columns": {"confidence": "sure"}, "scales": {"confidence": [0, 100]}}
    where = {"condition": ["both", "observations"]}
    asked = [{"effect": "condition", "where": where, "response": name} for name in names]
    found = ask(trials, asked, kind="learning", **keys)["questions"].set_index("response")
    right = pd.concat(
        [trials[f"true_{p}"] == trials[f"response_{p}"] for p in ("AB", "AC", "BC")], axis=1
    )
    last = trials["trial"] == 4
    for name, values in zip(
        names, [right.mean(axis=1), right[last].mean(axis=1), right[last].all(axis=1)]
    ):
        means = values.groupby(trials["condition"]).mean()
        assert found.at[name, "estimate"] == pytest.approx(means["both"] - means["observations"])
    assert found.at["confidence", "estimate"] == pytest.approx(0.4)
    assert found.at["rational.lapse", "participants"] == 8


@pytest.mark.heavy
def test_a_run_gives_what_python_gives_and_rewording_reruns_no_cleaning(tmp_path, data):
    questions = [
        {"ask": "<Old> words", "effect": "norm:hint"},
        {"effect": "norm:age", "response": "blame"},
    ]
    questions += [{"effect": "norm", "response": "verdict"}]
    study = write_study(tmp_path, data, questions=questions, **KEYS)
    assert "study\n- <Old> words Norm and hint" in causalcog(tmp_path, "run", study)
    pd.testing.assert_frame_equal(
        table(tmp_path, "study", "questions"), ask(data, questions, **KEYS)["questions"]
    )
    assert "<b>&lt;Old&gt; words</b>" in (tmp_path / "results/study/report.html").read_text()
    assert len(list(tmp_path.glob("results/study/figures/question_*.pdf"))) == 3
    edit(study, "Old", "New")
    assert planned_rules(causalcog(tmp_path, "run", study, "-n")) == {
        "questions",
        "figures",
        "report",
        "index",
    }


def assert_near(rows, *wanted):
    for (_, row), (estimate, se) in zip(rows.iterrows(), wanted, strict=True):
        assert row["estimate"] == pytest.approx(estimate, abs=se / 4)
        assert row["se"] == pytest.approx(se, rel=0.1)


def by_structure(effect, levels, structures, **where):
    return [
        {"effect": effect, "where": {effect: levels, "structure": one, **where}}
        for one in structures
    ]


def test_partial_causations_values(mirror):
    tables = ask(
        pd.read_csv(mirror / "partial_causation/processed_data.csv"),
        by_structure("normality", ["A", "N"], ["conjunctive", "disjunctive"], causes=[2, 3, 4]),
        columns={"participant": "id", "judgment": "rating", "causes": "n"},
        factors=["structure", "normality", "causes"],
        labels={"structure": {"C": "conjunctive", "D": "disjunctive"}},
        scales={"judgment": [0, 100], "confidence": [0, 100]},
    )
    assert_near(tables["questions"], (0.1803, 0.0208), (-0.0569, 0.0231))


def test_graded_causations_values(mirror):
    verdicts = ["did not cause", "totally caused"]
    asked = [{"effect": "confidence", "where": {"verdict": one}} for one in verdicts]
    tables = ask(
        pd.read_csv(mirror / "graded_causation/processed_data.csv").drop(columns="structure"),
        [*asked, {"effect": "verdict:confidence", "where": {"verdict": verdicts}}],
        columns={
            "participant": "id",
            "judgment": "VAS_resp",
            "confidence": "MC_conf",
            "verdict": "MC_resp",
        },
        factors="verdict",
        scales={"judgment": [0, 100], "confidence": [0, 100]},
    )
    did_not, totally, difference = tables["questions"]["estimate"]
    assert did_not < 0 < totally
    assert difference == pytest.approx(-0.26 - 0.31, abs=tables["questions"]["se"][2] / 4)


def test_nussenbaums_values(mirror):
    tables = ask(
        pd.read_csv(mirror / "nussenbaum2020/trials.csv"),
        [
            {"effect": "age"},
            {"effect": "age^2"},
            {"effect": "age", "response": "gain_and_positive_testing.w"},
        ],
        kind="learning",
        constants={"trial": 1, "p_root": 0, "p_nonroot": 0, "p_edge": 0.8, "tests": "one on"},
        columns={
            "participant": "person",
            "set": "puzzle",
            "true": "true_graph",
            "response": "chosen_graph",
            "forced_on": "clicked",
        }
        | {f"active_{node}": f"node{n}" for n, node in enumerate("ABCD", 1)},
        candidates="other_graph",
        covariates="age",
    )
    assert_near(tables["questions"], (0.00658, 0.00217), (-0.00104, 0.00044), (0.0259, 0.0054))
    assert tables["sentences"]["answer"][0].startswith("The share of right choices rises with age")
