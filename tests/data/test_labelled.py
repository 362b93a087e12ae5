"""Codes with labels, from SPSS and from R, are one thing to every key and to `prepare`."""

from pathlib import Path

import pandas as pd
import pyreadstat
import pytest
from helpers import cleaned, cleaning, refusal

from causalcog.analyses.model.queries import resolve
from causalcog.study.questions import Question

R_FILES = Path(__file__).parent / "r"
ENDS = {1: "not at all", 7: "fully"}
LABELS = {"judgment": ENDS, "norm": {1: "kept", 2: "broken"}, "effort": {1: "none", 5: "a lot"}}
KEYS = {"factors": ["norm"], "scales": {"judgment": [1, 7]}}
TABLE = pd.DataFrame(
    {
        "participant": list("aabbccdd"),
        "norm": [1.0, 2.0] * 4,
        "judgment": [2.0, 7, 1, 6, 3, 5, 2, 6],
        "effort": [1.0, 1, 3, 3, 5, 5, 5, 5],
    }
)
MEANS = {"kept": 2, "broken": 6}


def sav(folder, table=TABLE, labels=LABELS, prepare=None, **file):
    pyreadstat.write_sav(table, folder / "d.sav", variable_value_labels=labels)
    if prepare:
        (folder / "tidy.py").write_text(f"def prepare(t):\n    return {prepare}")
    return {"files": [{"path": "d.sav", **file} | ({"prepare": "tidy.py"} if prepare else {})]}


def means(tables, low=1, high=7):
    clean = tables["clean"]
    return (clean.groupby("norm")["judgment"].mean() * (high - low) + low).round(6).to_dict()


@pytest.mark.parametrize(
    "prepare, expected",
    [
        ("t", MEANS),
        ("t.assign(judgment=8 - t['judgment.code'])", {"kept": 6, "broken": 2}),
        ("t.assign(**{'judgment.code': 8 - t['judgment.code']})", {"kept": 6, "broken": 2}),
        (
            "t.assign(judgment=t['judgment'].mask(t['participant'] == 'b'))",
            {"kept": 7 / 3, "broken": 6},
        ),
        ("t[['participant', 'norm', 'judgment']].reset_index(drop=True)", MEANS),
        ("t.drop(columns='judgment')", MEANS),
        ("t.assign(norm=(t['norm'] == 'broken') * 1)", {"0": 2, "1": 6}),
    ],
)
def test_what_prepare_changes_is_what_is_read(tmp_path, prepare, expected):
    found = means(cleaned(tmp_path, **sav(tmp_path, prepare=prepare), **KEYS))
    assert found == pytest.approx(expected, abs=1e-5)


def test_a_prepare_that_changes_both_sides_differently_is_refused(tmp_path):
    files = sav(tmp_path, prepare="t.assign(**{'judgment': 4, 'judgment.code': 5})")
    assert "no longer agree" in refusal(tmp_path, **files, **KEYS)


@pytest.mark.parametrize("five, two", [(5, 2), ("a lot", "broken")])
def test_a_code_and_its_label_match_the_same_cells(tmp_path, five, two):
    def people(**keys):
        return "".join(
            cleaned(tmp_path, **sav(tmp_path) | KEYS | keys)["clean"]["participant"].unique()
        )

    assert people(keep=[{"column": "effort", "is": [3, five]}]) == "bcd"
    assert people(keep=[{"column": "effort", "at_least": 3}], missing={"effort": [five]}) == "b"
    assert people(**sav(tmp_path, rows={"effort": five})) == "cd"
    renamed = cleaned(tmp_path, **sav(tmp_path), **KEYS, labels={"norm": {two: "odd"}})
    assert means(renamed) == {"kept": 2, "odd": 6}
    design = cleaning(tmp_path, **sav(tmp_path), **KEYS).design
    query = resolve(Question(effect="norm", where={"norm": [two, 1]}), design)
    assert query.levels == {"norm": ["broken", "kept"]}


def test_labels_that_are_other_numbers_than_their_codes_stop_the_run(tmp_path):
    files = sav(tmp_path, labels=LABELS | {"judgment": {n: str(n - 1) for n in range(1, 12)}})
    keys = files | KEYS | {"scales": {"judgment": [0, 10]}}
    assert "labels and codes of 'judgment' disagree" in refusal(tmp_path, **keys)
    assert "disagree" in refusal(tmp_path, **keys, labels={"judgment": {"unsure": ""}})
    for side, expected in (("code", MEANS), ("label", {"kept": 1, "broken": 5})):
        tables = cleaned(tmp_path, **keys, columns={"judgment": f"judgment.{side}"})
        assert means(tables, 0, 10) == expected


def test_a_factor_may_have_numbers_as_labels_until_a_key_names_one_that_is_both(tmp_path):
    keys = sav(tmp_path, labels={"norm": {1: "2", 2: "4"}}) | KEYS
    assert means(cleaned(tmp_path, **keys)) == {"2": 2, "4": 6}
    assert "disagree" in refusal(tmp_path, **keys, labels={"norm": {2: "low"}})


@pytest.mark.parametrize("pattern", ["Q_{norm}", "Q_{norm}.code"])
def test_braces_match_each_labelled_column_once(tmp_path, pattern):
    wide = pd.DataFrame({"participant": ["a", "b"], "Q_kept": [1.0, 3], "Q_broken": [7.0, 5]})
    files = sav(tmp_path, wide, {"Q_kept": ENDS, "Q_broken": ENDS})
    tables = cleaned(tmp_path, **files, **KEYS, columns={"judgment": pattern})
    assert (len(tables["clean"]), means(tables)) == (4, MEANS)


def test_codes_with_one_label_stay_apart(tmp_path):
    files = sav(tmp_path, labels={"norm": {1: ".", 2: "."}})
    assert means(cleaned(tmp_path, **files, **KEYS)) == {". (1)": 2, ". (2)": 6}


def test_a_partly_labelled_scale_is_described_by_all_its_answers(tmp_path):
    files = sav(tmp_path, TABLE.assign(effort=[3.0] * 4 + [5.0] * 4))
    described = cleaned(tmp_path, **files, **KEYS, describe={"effort": "effort"})["demographics"]
    assert dict(zip(described["level"], described["n"])) == {"3": 2, "a lot": 2}


def test_an_spss_file_takes_an_encoding(tmp_path):
    files = sav(tmp_path, TABLE.assign(note="naXve"))
    path = tmp_path / "d.sav"
    path.write_bytes(path.read_bytes().replace(b"naXve", b"na\xefve"))
    assert "`encoding`" in refusal(tmp_path, **files, **KEYS)
    assert (
        means(cleaned(tmp_path, files=[{"path": "d.sav", "encoding": "latin1"}], **KEYS)) == MEANS
    )


def test_havens_labels_and_missing_values_are_read(tmp_path):
    files = [str(R_FILES / "labelled.rds")]
    tables = cleaned(tmp_path, files=files, **KEYS, describe={"age": "age"})
    assert means(tables) == MEANS
    assert tables["demographics"].loc[0, ["n", "mean"]].tolist() == [2, 25]


@pytest.mark.parametrize("prepared", [False, True])
def test_odd_columns_and_objects_in_an_r_file_spoil_nothing(tmp_path, prepared):
    (tmp_path / "tidy.py").write_text("def prepare(t):\n    return t")
    file = {"path": str(R_FILES / "workspace.RData")} | ({"prepare": "tidy.py"} if prepared else {})
    keys = {"files": [file], **KEYS}
    assert means(cleaned(tmp_path, **keys)) == MEANS
    assert means(cleaned(tmp_path, **keys, columns={"judgment": "inner.Q0"})) == {
        "kept": 6,
        "broken": 2,
    }
    quick = cleaned(tmp_path, **keys, keep=[{"column": "ms", "at_most": 5e9}], covariates=["z"])
    assert set(quick["clean"]["participant"]) == {"a", "b"}
    assert quick["clean"]["z"][0] == pytest.approx(-2 / TABLE["judgment"].std())
    assert "is an R object" in refusal(tmp_path, **keys, covariates=["helper"])


def test_true_goes_by_the_label_where_the_code_1_means_no(tmp_path):
    files = sav(tmp_path, TABLE.assign(ok=[1.0] * 2 + [2.0] * 6), {"ok": {1: "No", 2: "Yes"}})
    tables = cleaned(tmp_path, **files, **KEYS, keep=[{"column": "ok", "is": True}])
    assert set(tables["clean"]["participant"]) == set("bcd")


RENAMED = "t[['participant', 'norm', 'judgment']].rename(columns={'judgment': 'q'})"


@pytest.mark.parametrize("label", ["0", "0=never", "Never (0)", "\N{MINUS SIGN}3"])
def test_numbers_on_only_the_ends_never_mix_with_the_codes_between(tmp_path, label):
    labels = {"judgment": {1: label}}
    assert "disagree" in refusal(tmp_path, **sav(tmp_path, labels=labels), **KEYS)
    files = sav(tmp_path, labels=labels, prepare=RENAMED)
    assert "disagree" in refusal(tmp_path, **files, **KEYS, columns={"judgment": "q"})
    assert "would mix" in refusal(tmp_path, **files, **KEYS, columns={"judgment": "q.label"})
    assert means(cleaned(tmp_path, **files, **KEYS, columns={"judgment": "q.code"})) == {
        "1": 2,
        "2": 6,
    }


@pytest.mark.parametrize("columns", [{"judgment": "q"}, {"judgment": "q.code"}])
def test_a_renamed_rating_keeps_its_codes(tmp_path, columns):
    labels = LABELS | {"judgment": {n: str(n) for n in range(2, 7)} | ENDS}
    files = sav(tmp_path, labels=labels, prepare=RENAMED)
    assert means(cleaned(tmp_path, **files, **KEYS, columns=columns)) == MEANS


def test_a_file_of_bare_codes_stacks_and_joins_with_a_labelled_one(tmp_path):
    (file,) = sav(tmp_path, TABLE[:4])["files"]
    assert means(cleaned(tmp_path, TABLE[4:], files=[file, "study.csv"], **KEYS)) == MEANS
    (file,) = sav(tmp_path)["files"]
    joined = {"path": "study.csv", "join": ["participant", "norm"]}
    times = TABLE[["participant", "norm"]].assign(rt=range(8))
    tables = cleaned(tmp_path, times, files=[file, joined], **KEYS, covariates=["rt"])
    assert list(tables["clean"]["rt"]) == list(range(8))
