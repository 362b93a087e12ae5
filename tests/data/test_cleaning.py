import numpy as np
import pandas as pd
import pytest
from helpers import (
    changed,
    cleaned,
    plain,
    refusal,
    simulated_ratings,
)

from causalcog.cleaning import clean_study
from causalcog.errors import UserError
from causalcog.ratings.simulation.simulate import as_qualtrics_export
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


def same(found, wanted):
    pd.testing.assert_frame_equal(plain(found), wanted.reset_index(drop=True), check_dtype=False)


def test_a_wide_export_gives_the_long_files_trials(tmp_path):
    trials = simulated_ratings(inattentive=0.2)
    export = as_qualtrics_export(trials)
    export.loc[2, "Status"] = "Survey Preview"
    export.to_csv(tmp_path / "export.csv", index=False)
    study = load_study("qualtrics_example").model_dump()
    found = clean_study(parse_study(study | {"files": [str(tmp_path / "export.csv")]})).tables
    same(found["clean"], trials.query("attention == 'Yes.' and participant != 'sim1'")[COLUMNS])
    assert found["exclusions"].iloc[0].tolist() == ["Qualtrics preview, test or spam", 1, 1]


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
            {"columns": {"judgment": "judgment", "confidence": "judgment"}},
            "names 'judgment' twice",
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
    assert "row 2, column 'age': the cell is not a number" in " ".join(found["notes"]["note"])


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
    assert "a joined row that matches no trial" in " ".join(found["notes"]["note"])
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


def test_a_scale_of_words_gets_one_message_that_names_labels(tmp_path):
    data = pd.DataFrame({"participant": range(40), "judgment": ["Agree", "Disagree"] * 20})
    message = refusal(tmp_path, data, scales={"judgment": [1, 2]})
    assert len(message.splitlines()) == 2
    assert "'Agree', 'Disagree'" in message
    labels = {"judgment": {"Disagree": 1, "Agree": 2}}
    found = cleaned(tmp_path, data, scales={"judgment": [1, 2]}, labels=labels)
    assert found["clean"]["judgment"].tolist() == [1, 0] * 20
