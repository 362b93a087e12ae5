import numpy as np
import pandas as pd
import pytest
from helpers import cleaned, refusal, simulated_learning, simulated_ratings

from causalcog.commands.check import clean_study
from causalcog.errors import UserError
from causalcog.learning.learners.ideal import replay
from causalcog.learning.responses import edge_responses
from causalcog.ratings.simulate import as_qualtrics_export
from causalcog.study.load import load_study, parse_study

ATTENTIVE = {"column": "attention", "is": "yes"}
COLUMNS = [
    "participant",
    "vignette",
    "structure",
    "p_focal",
    "p_alternate",
    "judgment",
    "confidence",
]


@pytest.fixture
def ratings():
    return simulated_ratings(participants=8)


def changed(table, row, **cells):
    table = table.astype(object)
    for column, value in cells.items():
        table.loc[row, column] = value
    return table


def same(found, wanted):
    pd.testing.assert_frame_equal(found, wanted.reset_index(drop=True), check_dtype=False)


def test_a_wide_export_gives_the_long_files_trials(tmp_path):
    trials = simulated_ratings(inattentive=0.2)
    export = as_qualtrics_export(trials)
    export.loc[2, "Status"] = "Survey Preview"
    export.to_csv(tmp_path / "export.csv", index=False)
    study = load_study("qualtrics_example").model_dump()
    found = clean_study(parse_study(study | {"files": [str(tmp_path / "export.csv")]}))
    same(found["clean"], trials.query("attention == 'Yes.' and participant != 'sim1'")[COLUMNS])
    assert found["exclusions"].iloc[0].tolist() == ["Qualtrics preview or test", 1, 1]


def test_rules_apply_in_order_and_account_for_every_row(tmp_path, ratings):
    data = (
        ratings.assign(recruit=ratings["participant"], done=1)
        .astype(object)
        .set_index("participant")
    )
    data.loc["sim1", ["attention", "seconds"]] = "No", 5
    data.loc["sim2", "attention"] = ""
    data.loc["sim3", "done"] = 0
    data.loc["sim4", "seconds"] = 5
    data.loc["sim6", "recruit"] = "sim5"
    data.loc["sim7", ["judgment", "confidence"]] = -99
    data.iloc[-1, data.columns.get_indexer(["judgment", "confidence"])] = "NA"
    rules = [{"column": "done", "is": True}, {"column": "seconds", "at_least": 60}]
    rules = [ATTENTIVE, *rules, {"column": "recruit", "unique": True}]
    found = cleaned(tmp_path, data.reset_index(), keep=rules, missing=[-99])
    assert found["exclusions"].to_numpy().tolist() == [
        ["gave no response", 1, 6],
        ["attention is not yes", 1, 6],
        ["attention is not yes (no answer)", 1, 6],
        ["done is not true", 1, 6],
        ["seconds is under 60", 1, 6],
        ["repeated recruit", 1, 6],
        ["trial without a rating", 0, 1],
    ]
    assert found["clean"]["participant"].value_counts().to_dict() == {"sim5": 6, "sim8": 5}
    assert list(found["clean"]) == COLUMNS


def test_stacked_and_joined_files(tmp_path, ratings):
    for name, rows in ratings.groupby("structure"):
        rows[COLUMNS].drop(columns="structure").to_csv(tmp_path / f"{name}.csv", index=False)
    people = ratings.drop_duplicates("participant")[["participant", "age", "attention"]]
    people = changed(changed(people, 0, attention="no"), 99, participant="absent", attention="yes")
    people.rename(columns={"participant": "who"}).to_csv(tmp_path / "people.tsv", sep="\t")
    files = [
        {"path": f"{s}.csv", "constants": {"structure": s}} for s in ("conjunctive", "disjunctive")
    ]
    files.append({"path": "people.tsv", "join": "participant", "columns": {"participant": "who"}})
    found = cleaned(tmp_path, files=files, keep=[ATTENTIVE], describe={"age": "age"})
    same(found["clean"], ratings[6:].sort_values("structure", kind="stable")[COLUMNS])
    assert found["exclusions"].iloc[-1].tolist() == ["in a joined file only", 1, 0]
    assert found["demographics"]["mean"][0] == pytest.approx(ratings["age"][6:].mean())


def test_numbered_people_in_two_files_are_ambiguous(tmp_path, ratings):
    for name in "ab":
        ratings.assign(participant=ratings.index // 6, vignette=name).to_csv(
            tmp_path / f"{name}.csv"
        )
    assert "shared_ids" in refusal(tmp_path, files=["*.csv"])
    for shared, people in ((True, 8), (False, 16)):
        assert (
            cleaned(tmp_path, files=["*.csv"], shared_ids=shared)["clean"]["participant"].nunique()
            == people
        )


def test_scales_labels_and_bins(tmp_path):
    rows = {"participant": list("abcd"), "structure": "AND", "p_alternate": 50}
    data = pd.DataFrame(rows | {"p_focal": [0, 0.25, 0.26, 1], "judgment": ["Agree", 1, 4, 7]})
    keys = {
        "labels": {"structure": {"and": "conjunctive"}, "judgment": {"agree": 5.5}},
        "bins": {"p_focal": 4},
    }
    found = cleaned(tmp_path, data, scales={"judgment": [1, 7], "p_alternate": [0, 100]}, **keys)
    assert list(found["clean"]["judgment"]) == [0.75, 0, 0.5, 1]
    assert list(found["clean"]["p_focal"]) == [0.125, 0.125, 0.375, 0.875]
    assert list(found["left_out"]["analysis"]) == ["confidence", "slopes along p_alternate"]


def test_all_problems_are_listed_at_once(tmp_path, ratings):
    data = changed(changed(ratings, 0, judgment=1.5, structure="conjunctiv"), 3, p_focal="high")
    message = refusal(
        tmp_path, changed(data, 4, p_alternate=""), columns={"confidence": "confidenc"}
    )
    for problem in (
        "study.csv: there is no column 'confidenc'",
        "study.csv, row 2, column 'judgment': '1.5' is off the scale",
        "study.csv, row 2, column 'structure': 'conjunctiv' is not one of",
        "study.csv, row 5, column 'p_focal': 'high' is not a number",
        "study.csv, row 6, column 'p_alternate': an empty cell gives no value",
    ):
        assert problem in message


@pytest.mark.parametrize(
    ("edit", "keys", "message"),
    [
        ({}, {"scales": {"judgment": [0, 100]}}, "yet its scale is 0 to 100"),
        ({}, {"scales": {"judgment": [0, 7]}}, "yet its scale is 0 to 7"),
        ({}, {"scales": {"p_focal": [0, 10]}}, "yet its scale is 0 to 10"),
        ({}, {"keep": [{"column": "attention", "is": "sure"}]}, "everyone is excluded"),
        ({"p_focal": np.linspace(0, 1, 48)}, {}, "bins: {p_focal: 10}"),
        ({"seconds": "1,234"}, {"keep": [{"column": "seconds", "at_least": 1}]}, "thousands comma"),
        ({"judgment": 0.5}, {}, "the only judgment"),
        ({"participant": ""}, {}, "column 'participant': an empty cell"),
        ({"participant": ["a"] * 47 + [""]}, {"keep": [ATTENTIVE]}, "row 49, column 'participant'"),
        (
            {"seconds": 999},
            {"missing": 999, "keep": [{"column": "seconds", "at_least": 1}]},
            "also a possible value",
        ),
        ({}, {"missing": [1]}, "also a possible value"),
        (
            {},
            {"columns": {"p_focal": "p_focal", "p_alternate": "p_focal"}},
            "names 'p_focal' twice",
        ),
        (
            {},
            {"files": [{"path": "study.csv", "rows": {"structure": ["conjunctive", "or"]}}]},
            "'or' in the column",
        ),
        ({}, {"files": ["study.csv", "study.csv"]}, "repeats the rows of participant"),
        (
            {},
            {
                "files": ["study.csv", {"path": "study.csv", "join": "participant"}],
                "shared_ids": False,
            },
            "nothing can `join`",
        ),
        ({}, {"colums": {}}, "unknown key 'colums'. Did you mean 'columns'?"),
        ({}, {"columns": {"judgement": "x"}}, "Did you mean 'judgment'?"),
        ({}, {"scales": {"judgment": [7, 1]}}, "lowest to highest"),
        ({}, {"files": [{"url": "https://example.org/a.csv"}]}, "needs its `sha256`"),
        ({}, {"files": [{"path": "study.csv", "sha256": "0" * 64}]}, "checksum"),
    ],
)
def test_slips(tmp_path, ratings, edit, keys, message):
    assert message in refusal(tmp_path, ratings.assign(**edit), **keys)


@pytest.mark.parametrize("name", ["../out", "a/b", ".", "a b", "_all", "$(x)"])
def test_a_name_cannot_leave_results(name):
    with pytest.raises(UserError, match="letters, digits"):
        parse_study({"name": name, "kind": "ratings", "files": ["x.csv"]})


def test_a_mistyped_age_is_listed_and_counted_as_missing(tmp_path, ratings):
    found = cleaned(tmp_path, changed(ratings, slice(0, 5), age="72`"), describe={"age": "age"})
    assert found["demographics"][["level", "n"]].to_numpy().tolist() == [
        ["known", 7],
        ["missing", 1],
    ]
    assert "row 2, column 'age': '72`'" in found["notes"]["note"][0]


def test_a_wide_column_with_another_slider_number_is_not_overlooked(tmp_path):
    data = "participant,a_cause_1,b_cause_4,a_cause_2,a_p,b_p\np1,0.2,0.9,0,0.5,0.7\n"
    file = {"path": "study.csv", "constants": {"structure": "conjunctive", "p_alternate": 1}}
    columns = {"judgment": "{vignette}_cause_1", "p_focal": "{vignette}_p"}
    message = refusal(tmp_path, data, files=[file], columns=columns)
    assert "'b_cause_4' is nearly" in message
    assert "a_cause_2" not in message


def test_a_loop_number_decides_both_probabilities(tmp_path):
    file = {"path": "study.csv", "constants": {"structure": "conjunctive"}}
    columns = {"judgment": "{loop}_Q", "p_focal": "{loop}", "p_alternate": "{loop}"}
    labels = {"p_focal": {1: 0.1, 2: 0.9}, "p_alternate": {1: 0.5, 2: 0.3}}
    found = cleaned(
        tmp_path, "participant,1_Q,2_Q\na,1,0.4\n", files=[file], columns=columns, labels=labels
    )
    assert found["clean"].iloc[:, 2:].to_numpy().tolist() == [[0.1, 0.5, 1], [0.9, 0.3, 0.4]]


def test_a_file_for_each_person_with_a_row_a_screen(tmp_path):
    header = "participant,task,p_focal,response,age\n"
    screens = {
        "zq1": header + "zq1,cause,0.1,0.8,\nZQ1,sure,0.10,0.6,\nzq1,survey,,,30\n",
        "zq2": header + "zq2,cause,0.9,0.2,\nzq2,sure,0.9,1,\nzq2,sure,0.5,1,\nzq2,survey,,,3O\n",
        "zq3": "participant,task\nzq3,instructions\n",
    }
    for name, text in screens.items():
        (tmp_path / f"{name}.csv").write_text(text)
    constants = {"structure": "conjunctive", "p_alternate": 1}
    files = [
        {"rows": {"task": "cause"}, "columns": {"judgment": "response"}, "constants": constants},
        {
            "rows": {"task": "sure"},
            "columns": {"confidence": "response"},
            "join": ["participant", "p_focal"],
        },
    ]
    found = cleaned(
        tmp_path, files=[{"path": "z*.csv", **file} for file in files], describe={"age": "age"}
    )
    assert found["clean"][["judgment", "confidence"]].to_numpy().tolist() == [[0.8, 0.6], [0.2, 1]]
    assert found["demographics"]["mean"][0] == 30
    assert "1 joined rows match no trial" in found["notes"]["note"][0]
    assert not [name for name in found if name != "clean" and "zq" in found[name].to_csv()]


def test_ids_match_whatever_their_case_or_leading_zeros(tmp_path, ratings):
    (tmp_path / "people.csv").write_text(
        "participant,recruit,attention\n01,AB,no\n2.0,ab,yes\n003,c,yes\n"
    )
    trials = ratings[COLUMNS].head(18).assign(participant=np.repeat([1, 2, 3], 6))
    files = ["study.csv", {"path": "people.csv", "join": "participant"}]
    found = cleaned(
        tmp_path, trials, files=files, keep=[ATTENTIVE, {"column": "recruit", "unique": True}]
    )
    assert set(found["clean"]["participant"]) == {"3"}
    assert list(found["exclusions"]["participants"]) == [1, 1]


def test_codes_for_one_column_and_free_text(tmp_path, ratings):
    data = changed(ratings, slice(0, 5), age=1).assign(comment="by " + ratings["participant"])
    found = cleaned(
        tmp_path, data, missing={"age": [1]}, describe={"age": "age", "said": "comment"}
    )
    assert list(found["demographics"]["level"]) == ["known", "missing", "8 different answers"]
    assert found["clean"]["judgment"].notna().all()


def test_what_a_condition_saw_by_default(tmp_path):
    data = simulated_learning().replace({"explanations": "told"})
    design = cleaned(tmp_path, data, kind="learning")["design"].set_index("condition")
    assert design["evidence"].to_dict() == {
        "observations": "observations",
        "both": "both",
        "told": "both",
    }


@pytest.mark.parametrize("evidence", ["explanations", "both"])
def test_two_nodes_alike_need_an_explanation(tmp_path, evidence):
    trials = simulated_learning(nodes=2, conditions={"a": evidence})
    trials.loc[trials["trial"] > 1, trials.filter(like="explanation_").columns] = None
    assert "states differed" in refusal(
        tmp_path, trials, kind="learning", conditions={"a": evidence}
    )


def test_learning_rows_in_any_order_with_masking(tmp_path):
    trials = simulated_learning()
    conditions = {name: name for name in ("observations", "explanations", "both")}
    shuffled = trials.assign(trial=trials["trial"] - 1).sample(frac=1, random_state=1)
    found = cleaned(tmp_path, shuffled, kind="learning", conditions=conditions)["clean"]
    assert list(found["trial"]) == list(trials["trial"])
    assert (found["active_A"].isna() == (found["condition"] == "explanations")).all()
    assert (found["explanation_x"].eq("") == (found["condition"] == "observations")).all()


CYCLE = {"AB": "forward", "BC": "forward", "AC": "backward"}
ALL_ON = {"active_A": 1, "active_B": 1, "active_C": 1, "explanation_x": "A", "explanation_y": "B"}


@pytest.mark.parametrize(
    ("rows", "cells", "message"),
    [
        (2, {"trial": 2}, "row 4, column 'trial': '2' is repeated"),
        (3, {"trial": 6}, "row 5, column 'trial': '6' follows a gap"),
        (1, {"explanation_x": "Q"}, "row 3, column 'explanation_x': 'Q' is not one of"),
        (1, {"explanation_x": "D"}, "row 3, column 'explanation_x': 'D' is not a node"),
        (1, {"response_AB": "left"}, "row 3, column 'response_AB': 'left' is not one of"),
        (1, {"active_C": ""}, "row 3, column 'active_C': an empty cell gives no value"),
        (1, {"force_C": "on"}, "'force_C' is nearly 'forced_C'"),
        (1, {"active_F": 1}, "sixth node"),
        (1, {"condition": "both"}, "row 3, column 'condition': 'both' differs from the first"),
        (
            slice(0, 3),
            {f"true_{k}": v for k, v in CYCLE.items()},
            "row 2, column 'true_AB': 'forward' is in a true graph that has a cycle",
        ),
        (
            1,
            ALL_ON | {"explanation_active": 0},
            "row 3, column 'explanation_x': 'A' is part of an impossible trial: no device can",
        ),
        (
            1,
            {"forced_A": "off", "active_A": 1},
            "impossible trial: no device can produce A forced off",
        ),
    ],
)
def test_bad_learning_trials(tmp_path, rows, cells, message):
    assert message in refusal(
        tmp_path,
        changed(simulated_learning(conditions={"a": "both"}), rows, **cells),
        kind="learning",
    )


def test_swapped_explanation_columns_are_caught(tmp_path):
    swapped = {"explanation_x": "explanation_y", "explanation_y": "explanation_x"}
    assert "the true device cannot" in refusal(
        tmp_path, simulated_learning(), kind="learning", columns=swapped
    )


def test_a_cyclic_response_is_scored_edge_by_edge(tmp_path):
    data = simulated_learning(participants=1, sets=1, conditions={"a": "both"}).assign(
        **{f"response_{k}": v for k, v in CYCLE.items()}
    )
    trials = cleaned(tmp_path, data, kind="learning")["clean"]
    edges = edge_responses(trials, replay(trials)).head(3)
    assert list(edges["people"]) == [
        data.loc[0, f"true_{pair}"] == CYCLE[pair] for pair in edges["pair"]
    ]


def test_parameters_by_condition(tmp_path):
    data = simulated_learning(conditions={"weak": "observations", "strong": "observations"}).drop(
        columns="p_edge"
    )
    assert "no column 'p_edge'" in refusal(tmp_path, data, kind="learning")
    conditions = {"weak": {"p_edge": 0.6}, "strong": {"p_edge": 0.95}}
    found = cleaned(tmp_path, data, kind="learning", conditions=conditions)["clean"]
    assert found.groupby("condition")["p_edge"].first().to_dict() == {"weak": 0.6, "strong": 0.95}
