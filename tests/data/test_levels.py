"""Which spellings are one level or one person, and whose own words are never shown."""

import pandas as pd
import pytest
from helpers import cleaned, cleaning, refusal

KEYS = {"factors": ["world"], "scales": {"judgment": [0, 100]}}
ADDRESS = "write to kim@example.org"


def within(*levels, people=6):
    rows = [(f"p{n}", one, 20 + 9 * at + n) for n in range(people) for at, one in enumerate(levels)]
    return pd.DataFrame(rows, columns=["participant", "world", "judgment"])


def between(*levels):
    return within(*levels).assign(participant=lambda table: table.index)


@pytest.mark.parametrize("design", [within, between])
@pytest.mark.parametrize("a, b", [("Ab", "aB"), ("1.1", "1.10"), ("A", "a")])
def test_spellings_that_may_be_two_levels_stop_and_labels_settle_them(tmp_path, design, a, b):
    table = design(a, b, "other")
    assert "or another level" in refusal(tmp_path, table, **KEYS)
    for labels, levels in (
        ({a: a, b: b}, [a, b]),
        ({a: "x", b: "y"}, "xy"),
        ({a: "x", b: "x"}, "x"),
    ):
        found = cleaning(tmp_path, table, **KEYS, labels={"world": labels}).design.factors["world"]
        assert sorted(found) == sorted([*levels, "other"])


def test_a_label_or_a_row_for_one_spelling_leaves_its_rival(tmp_path):
    table = within("Ab", "aB", "other")
    design = cleaning(tmp_path, table, **KEYS, labels={"world": {"Ab": "x"}}).design
    assert design.factors["world"] == ["x", "aB", "other"]
    files = [{"path": "study.csv", "rows": {"world": ["Ab", "other"]}}]
    assert len(cleaned(tmp_path, table, **KEYS, files=files)["clean"]) == 12


def test_a_typists_spellings_are_one_level_and_a_note_says_so(tmp_path):
    table = within("kept", "broken")
    table.loc[[0, 2], "world"] = ["Kept", "KEPT."]
    result = cleaning(tmp_path, table, **KEYS)
    assert result.design.factors["world"] == ["broken", "kept"]
    assert list(result.tables["notes"]["note"]) == [
        "In world, 'kept', 'KEPT.' and 'Kept' count as one level."
    ]


def test_spellings_that_everyone_has_both_of_may_be_two_levels(tmp_path):
    assert "or another level" in refusal(tmp_path, within("stop", "STOP"), **KEYS)


def test_numbers_are_in_order_of_size(tmp_path):
    design = cleaning(tmp_path, within("0", "10", "-1", "0.5", "-10", "none"), **KEYS).design
    assert design.factors["world"] == ["-10", "-1", "0", "0.5", "10", "none"]


@pytest.mark.parametrize("key", [{"describe": {"age": "age"}}, {"covariates": ["age"]}])
def test_an_id_with_two_ages_is_two_people(tmp_path, key):
    table = within("a", "b")
    assert len(cleaned(tmp_path, table.assign(age=[30, 31] * 6), **KEYS, **key)["clean"]) == 12
    message = refusal(tmp_path, table.assign(age=[30, 32] * 6), **KEYS, **key)
    assert "probably two people" in message and "`prepare`" in message


@pytest.mark.parametrize("column", ["world", "vignette", "choice", "pick"])
def test_what_one_person_alone_wrote_is_counted_and_not_shown(tmp_path, column):
    table = within("first", "second").assign(**{column: ["first", "second"] * 6}, ok="yes")
    table.loc[3, column], table.loc[10:, "ok"] = ADDRESS, "no"
    keys = KEYS | {
        "keep": [{"column": "ok", "is": "yes"}],
        "responses": [column] * (column in ("pick", "choice")),
    }
    result = cleaning(tmp_path, table, **keys)
    assert "example.org" not in f"{result.design}{[one.to_csv() for one in result.tables.values()]}"
    assert result.tables["clean"][column].value_counts().tolist() == [5, 4, 1]
    named = cleaned(tmp_path, table, **keys, labels={column: {ADDRESS: ADDRESS}})
    assert ADDRESS in set(named["clean"][column])


@pytest.mark.parametrize("word", ["null", "N/A"])
def test_an_option_that_may_be_no_answer_needs_a_word_from_the_study(tmp_path, word):
    table = pd.DataFrame({"participant": range(6), "choice": ["A", "B", word] * 2})
    assert "may be an option" in refusal(tmp_path, table)
    assert len(cleaned(tmp_path, table, labels={"choice": {word: "neither"}})["clean"]) == 6
    assert len(cleaned(tmp_path, table, missing=[word])["clean"]) == 4
    assert "another name under `labels`" in refusal(tmp_path, within(word, "other"), **KEYS)


def test_a_rule_can_ask_for_an_empty_cell(tmp_path):
    table = within("a", "b").assign(decoy=[1, 1] + [None] * 10)
    tables = cleaned(tmp_path, table, **KEYS, keep=[{"column": "decoy", "is": ""}])
    assert tables["exclusions"].to_numpy().tolist() == [["decoy is not empty", 1, 2]]


def test_imported_spam_is_no_response(tmp_path):
    table = between("a", "b").assign(
        StartDate="2024-05-02", ResponseId="R_1", Status=[12] + [0] * 11
    )
    assert len(cleaned(tmp_path, table, **KEYS)["clean"]) == 11


def learning(**columns):
    table = pd.DataFrame({"participant": range(8), "set": 1, "trial": 1, "t": "A>B", "r": "A>B"})
    keys = {"kind": "learning", "columns": {"true": "t", "response": "r"}}
    return {"data": table.assign(**columns), **keys}


@pytest.mark.parametrize(
    "name, levels", [("nodes", [2, 3]), ("p_edge", [0.6, 0.9]), ("noise", "hl")]
)
def test_listed_factors_make_the_conditions_of_a_learning_study(tmp_path, name, levels):
    study = learning(**{name: list(levels) * 4}, condition=[1, 2, 3, 4] * 2)
    study["columns"] |= {name: name}
    design = cleaning(tmp_path, **study, factors=[name]).design
    assert list(design.factors) == [name]
    assert design.conditions_in_order == [f"{name} {one}" for one in levels]


def test_a_condition_that_crosses_the_factors_stays_and_hides_own_words(tmp_path):
    study = learning(noise=list("hl") * 4, condition=[*"xxxxyyy", ADDRESS])
    design = cleaning(tmp_path, **study, factors=["noise"]).design
    assert design.factors["condition"] == ["unnamed 1", "x", "y"]


def test_an_edge_both_ways_is_the_only_error(tmp_path):
    study = learning(t=["A>B, B>A"] + ["A>B"] * 7)
    assert refusal(tmp_path, **study).count("\n") == 1
    assert "one each way" in refusal(tmp_path, **study)


@pytest.mark.parametrize("a, b", [("Ab", "aB"), ("1.1", "1.10")])
def test_what_files_are_joined_by_is_spelled_by_the_rule_for_levels(tmp_path, a, b):
    table = within(a, b)
    table.drop(columns="judgment").assign(noted="x").to_csv(tmp_path / "more.csv", index=False)
    files = ["study.csv", {"path": "more.csv", "join": ["participant", "world"]}]
    assert "or another level" in refusal(tmp_path, table, **KEYS, files=files)
    found = cleaning(tmp_path, table, **KEYS, files=files, labels={"world": {a: a, b: b}})
    assert sorted(found.design.factors["world"]) == sorted([a, b])
    assert len(found.tables["clean"]) == len(table)


def test_a_joined_file_may_spell_its_keys_otherwise(tmp_path):
    table = within("0.50", "0.90")
    resaved = table.assign(world=table["world"].astype(float))
    resaved.to_csv(tmp_path / "more.csv", index=False)
    files = ["study.csv", {"path": "more.csv", "join": ["participant", "world"]}]
    found = cleaned(tmp_path, table.drop(columns="judgment"), **KEYS, files=files)["clean"]
    assert list(found["judgment"] * 100) == pytest.approx(list(table["judgment"]))
