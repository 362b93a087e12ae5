"""The forms of JSON and SQLite that labs store, and answers that are under another name."""

import json
import sqlite3
import tracemalloc
from contextlib import closing

import pandas as pd
import pytest
from formats import KEYS, LONG, preparing
from helpers import cleaned, refusal

ROWS = LONG.to_dict("records")
PEOPLE = [ROWS[at : at + 2] for at in range(0, 8, 2)]
FORMS = {
    "lines": "\n".join(map(json.dumps, ROWS)),
    "lists": json.dumps(PEOPLE),
    "a list on each line": "\n".join(map(json.dumps, PEOPLE)),
    "keyed rows": json.dumps({f"k{n}": row for n, row in enumerate(ROWS)}),
    "keyed lists": json.dumps({f"k{n}": rows for n, rows in enumerate(PEOPLE)}),
    "columns": LONG.to_json(),
    "half an emoji": json.dumps([row | {"comment": "\ud83d"} for row in ROWS]),
    "keys in two cases": json.dumps(
        ROWS[:4] + [{k.title(): v for k, v in r.items()} for r in ROWS[4:]]
    ),
}


def judgments(folder, **keys):
    return list((cleaned(folder, **KEYS | keys)["clean"]["judgment"] * 100).round())


@pytest.mark.parametrize("form", FORMS)
def test_sound_json_is_read_in_any_form(tmp_path, form):
    (tmp_path / "d.json").write_text(FORMS[form])
    assert judgments(tmp_path, files=["d.json"]) == list(LONG["judgment"])
    assert judgments(tmp_path, **preparing(tmp_path, "return t", path="d.json")) == list(
        LONG["judgment"]
    )


def test_a_cut_is_in_its_own_line(tmp_path):
    (tmp_path / "d.jsonl").write_text(FORMS["lines"][:-9])
    assert "line 8," in refusal(tmp_path, files=["d.jsonl"], **KEYS)


@pytest.mark.parametrize("name", ["d.json", "d.xlsx"])
def test_a_name_gives_a_file_its_format(tmp_path, name):
    LONG.to_excel(tmp_path / "d.xlsx", index=False)
    (tmp_path / "d.json").write_text(FORMS["a list on each line"])
    (tmp_path / name).rename(tmp_path / "d.txt")
    assert "`name`" in refusal(tmp_path, files=["d.txt"], **KEYS)
    assert judgments(tmp_path, files=[{"path": "d.txt", "name": name}]) == list(LONG["judgment"])


@pytest.mark.parametrize("inside", [True, False])
def test_keys_that_are_not_asked_for_cost_no_memory(tmp_path, inside):
    own = [{"Q0": 20 + n % 70, f"item_{n}": "x"} for n in range(4000)]
    rows = [
        {"participant": n, "norm": "ab"[n % 2], **({"r": one} if inside else one)}
        for n, one in enumerate(own)
    ]
    (tmp_path / "d.json").write_text(json.dumps(rows))
    tracemalloc.start()
    found = judgments(tmp_path, files=["d.json"], columns={"judgment": "r.Q0" if inside else "Q0"})
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert len(found) == 4000 and peak < 4000 * 4000 * 4  # half a cell for each key and row


@pytest.mark.parametrize("prepared", [False, True])
def test_answers_under_another_name_are_not_taken_for_no_response(tmp_path, prepared):
    renamed = LONG[4:].rename(columns={"judgment": "rating"}).to_dict("records")
    nested = [
        {**row, "r": {"Q0" if n < 4 else "Q1": 50 + n}}
        for n, row in enumerate(LONG.drop(columns="judgment").to_dict("records"))
    ]
    files = {"a1": ROWS[:4], "a2": renamed, "b": ROWS[:4] + renamed, "c": nested}
    for name, rows in files.items():
        (tmp_path / f"{name}.json").write_text(json.dumps(rows))
    for path, column, where in (
        ("a*", "judgment", "a2.json, row 1"),
        ("b", "judgment", "row 5"),
        ("c", "r.Q0", "row 5"),
    ):
        keys = (
            preparing(tmp_path, "return t", path=f"{path}.json")
            if prepared
            else KEYS | {"files": [f"{path}.json"]}
        )
        message = refusal(tmp_path, **keys, columns={"judgment": column} if path == "c" else {})
        assert where in message and "no column or key for judgment" in message


def test_someone_who_left_early_or_skipped_gave_no_response(tmp_path):
    skipped = [row | {"participant": "e", "judgment": None} for row in ROWS[:2]]
    (tmp_path / "d.json").write_text(json.dumps([*ROWS, *skipped, {"participant": "f"}]))
    exclusions = cleaned(tmp_path, files=["d.json"], **KEYS)["exclusions"]
    assert exclusions.to_numpy().tolist() == [["gave no response", 2, 3]]


def test_a_view_is_read_and_a_stray_byte_is_no_damage(tmp_path):
    with closing(sqlite3.connect(tmp_path / "d.db")) as database:
        pd.DataFrame(ROWS).assign(note="").to_sql("raw", database, index=False)
        database.executescript(
            "UPDATE raw SET note = CAST(x'e9' AS TEXT);CREATE VIEW few AS SELECT * FROM raw LIMIT 4"
        )
    assert judgments(tmp_path, files=["d.db"]) == list(LONG["judgment"])
    assert judgments(tmp_path, files=[{"path": "d.db", "table": "few"}]) == [20, 30, 40, 50]
