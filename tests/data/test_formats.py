"""The formats that labs store, and `prepare` for the rest."""

import json

import numpy as np
import pandas as pd
import pyreadstat
import pytest
from formats import WRITERS, for_r, to_sqlite
from helpers import cleaned, plain, refusal, simulated_ratings
from rdata.conversion import convert_python_to_r_data
from rdata.unparser import unparse_file

from causalcog.data.readers import limits, r_data
from causalcog.files import sha256

NAMES = {
    "json": "JSON",
    "jsonl": "JSON",
    "db": "SQLite",
    "parquet": "Parquet",
    "sav": "SPSS",
    "rds": "R data",
    "RData": "R data",
    "xlsx": "xlsx",
}


@pytest.fixture
def trials():
    table = simulated_ratings(participants=8).iloc[:, :7].replace({"story1": "café"})
    return table.assign(confidence=table["confidence"].mask(table.index == 3))


@pytest.mark.parametrize("suffix", WRITERS)
def test_every_format_gives_the_same_trials(tmp_path, trials, suffix):
    WRITERS[suffix](trials, tmp_path / f"a.{suffix}")
    pd.testing.assert_frame_equal(
        cleaned(tmp_path, files=[f"a.{suffix}"])["clean"], cleaned(tmp_path, trials)["clean"]
    )


@pytest.mark.parametrize("suffix", WRITERS)
def test_a_damaged_file_names_its_format(tmp_path, trials, suffix):
    WRITERS[suffix](trials, path := tmp_path / f"a.{suffix}")
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2 + 7])
    message = refusal(tmp_path, files=[path.name])
    assert NAMES[suffix] in message.replace(path.name, "")
    assert ("cut off or damaged" if "json" in suffix else "not readable as") in message


@pytest.mark.parametrize("suffix", WRITERS)
def test_the_size_limit_holds_however_a_file_is_packed(tmp_path, suffix, monkeypatch):
    WRITERS[suffix](
        pd.DataFrame({"participant": "a", "p_focal": np.full(8000, 0.5)}), tmp_path / f"a.{suffix}"
    )
    for module in (limits, r_data):
        monkeypatch.setattr(module, "MAX_BYTES", 20_000)
    assert "over the limit" in refusal(tmp_path, files=[f"a.{suffix}"])


def test_a_format_that_is_not_read(tmp_path):
    assert "a MATLAB file, which is not read" in refusal(tmp_path, files=["a.mat"])


def test_a_table_is_named_only_if_there_are_several(tmp_path, trials):
    to_sqlite(trials, tmp_path / "a.db", "pilot", 'the "main" one')
    assert "Name one with `table`" in refusal(tmp_path, files=["a.db"])
    assert len(
        cleaned(tmp_path, files=[{"path": "a.db", "table": 'the "main" one'}])["clean"]
    ) == len(trials)


def test_spss_gives_numbers_for_ratings_and_labels_for_words(tmp_path):
    table = pd.DataFrame({"participant": [1, 2], "structure": [1, 2], "judgment": [1, 7]})
    labels = {
        "structure": {1: "conjunctive", 2: "disjunctive"},
        "judgment": {1: "Not at all", 7: "Wholly"},
    }
    pyreadstat.write_sav(table, tmp_path / "a.sav", variable_value_labels=labels)
    found = cleaned(tmp_path, files=["a.sav"], scales={"judgment": [1, 7]})["clean"]
    assert found.to_numpy().tolist() == [["1", "conjunctive", 0], ["2", "disjunctive", 1]]


def test_a_matrix_from_r_keeps_its_rows(tmp_path):
    """As numbers, and as a list with a shape, which R stores by columns too."""
    graph = np.array([[0.0, 1], [0, 0]])
    table = pd.DataFrame(
        {"participant": "a", "set": [1, 2], "trial": 1, "g": ["", ""], "response_AB": "none"}
    )
    data = convert_python_to_r_data(for_r(table))
    matrix, listed = (
        convert_python_to_r_data(one).object for one in (graph, list(graph.T.reshape(4, 1)))
    )
    listed.attributes, listed.info.attributes = matrix.attributes, True
    column = convert_python_to_r_data([0, 0]).object
    column.value, data.object.value[3] = [matrix, listed], column
    unparse_file(tmp_path / "a.rds", data)
    found = cleaned(tmp_path, files=["a.rds"], kind="learning", columns={"true": "g"})["clean"]
    assert list(found["true_AB"]) == ["forward", "forward"]


@pytest.mark.parametrize("form", ["objects", "text", "csv"])
def test_a_key_inside_a_cell(tmp_path, form):
    answers = [{"Q0": n, "more": {"Q1": 4 - n}} for n in (1, 3)]
    rows = [
        {"id": "a", "response": one if form == "objects" else json.dumps(one)} for one in answers
    ]
    (tmp_path / "a.json").write_text(json.dumps(rows))
    keys = {"data": pd.DataFrame(rows)} if form == "csv" else {"files": ["a.json"]}
    columns = {"participant": "id", "judgment": "response.Q0", "confidence": "response.more.Q1"}
    found = cleaned(
        tmp_path, **keys, columns=columns, scales={"judgment": [0, 4], "confidence": [0, 4]}
    )
    assert found["clean"][["judgment", "confidence"]].to_numpy().tolist() == [
        [0.25, 0.75],
        [0.75, 0.25],
    ]
    assert "as in `response.Q0`" in refusal(
        tmp_path, **keys, columns={"participant": "id", "judgment": "response"}
    )


def test_json_that_was_cut_off_in_a_cell(tmp_path):
    data = pd.DataFrame({"participant": list("abc"), "r": ['{"Q": 0}', '{"Q": 1}', '{"Q": 0.']})
    assert "row 4, column 'r.Q': the cell is in a cell whose JSON is cut off" in refusal(
        tmp_path, data, columns={"judgment": "r.Q"}
    )


def prepared(folder, body, path="study.csv"):
    (folder / "tidy.py").write_text(f"def prepare(table):\n    {body}\n")
    return {"files": [{"path": path, "prepare": "tidy.py"}]}


RAW = "My study\n\nparticipant,rating,check\n007,10,ok\n008,20,no\n009,,ok\n010,40,ok\n"


@pytest.mark.parametrize("after", ["", ".reset_index(drop=True)"])
def test_prepare_is_counted_and_named(tmp_path, after):
    keys = prepared(
        tmp_path, f"return table[table['check'] == 'ok'].eval('judgment = rating / 40'){after}"
    )
    found = cleaned(tmp_path, RAW, **keys)
    assert plain(found["clean"]).to_numpy().tolist() == [["007", 0.25], ["010", 1]]
    assert found["exclusions"].to_numpy().tolist() == [
        ["dropped by tidy.py", 1, 1],
        ["gave no response", 1, 1],
    ]
    assert found["inputs"].iloc[-1].tolist() == ["tidy.py", sha256(tmp_path / "tidy.py")]


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("return table['ratng']", "tidy.py, line 2: KeyError: 'ratng'"),
        ("return (", "tidy.py, line 2"),
        ("table.dropna()", "must return a DataFrame, not NoneType"),
        (
            "return table[1:].eval('judgment = rating / 20')",
            "study.csv, row 7, column 'judgment': '2' is off the scale",
        ),
    ],
)
def test_errors_point_at_the_users_own_line(tmp_path, body, message):
    assert message in refusal(tmp_path, RAW, **prepared(tmp_path, body))


def test_previews_never_reach_prepare(tmp_path):
    data = "StartDate,ResponseId,Status,Q\n2024,R_1,0,0\n2024,R_2,1,.5\n2024,R_3,0,1\n"
    keys = prepared(
        tmp_path, "return table[['ResponseId', 'Q']].set_axis(['participant', 'judgment'], axis=1)"
    )
    assert cleaned(tmp_path, data, **keys)["exclusions"].to_numpy().tolist() == [
        ["Qualtrics preview, test or spam", 1, 1]
    ]


def test_a_nested_file_for_each_person(tmp_path):
    for name in "ab":
        (tmp_path / f"{name}.json").write_text(
            json.dumps({"participant": name, "judgment": [0.2, 0.9]})
        )
    assert (
        len(
            cleaned(tmp_path, **prepared(tmp_path, "return table.explode('judgment')", "*.json"))[
                "clean"
            ]
        )
        == 4
    )
