"""`prepare` changes only what it means to, and what it drops is counted."""

import json
import tempfile
from pathlib import Path

import pandas as pd
import pyreadstat
import pytest
from formats import KEYS, LONG, WRITERS, preparing
from helpers import cleaned, refusal
from hypothesis import given, settings
from hypothesis import strategies as st

from causalcog.errors import UserError
from causalcog.tables import write_csv

WIDE = LONG.pivot(index="participant", columns="norm", values="judgment").reset_index()


@pytest.mark.parametrize(
    "table, returned, dropped",
    [
        (WIDE, "t[2:].melt('participant', var_name='norm', value_name='judgment')", [[2, 2]]),
        (
            WIDE.rename(columns={"participant": "id"}),
            "t[1:].melt('id', var_name='norm', value_name='judgment')"
            ".rename(columns={'id': 'participant'})",
            [[1, 1]],
        ),
        (
            pd.concat([LONG.assign(q="judgment"), LONG.assign(q="other")]),
            "t.pivot(index=['participant', 'norm'], columns='q', values='judgment')",
            [],
        ),
        (
            LONG.rename(columns={"participant": "id"}),
            "t[4:].rename(columns={'id': 'participant'})",
            [[2, 4]],
        ),
        (LONG, "t[3:].reset_index(drop=True)", [[1, 3]]),
        (LONG, "t[2:].assign(participant='x' + t['participant'])", [[1, 2]]),
    ],
)
def test_people_are_counted_by_who_is_left(tmp_path, table, returned, dropped):
    tables = cleaned(tmp_path, table, **preparing(tmp_path, f"return {returned}"))
    assert tables["exclusions"][["participants", "rows"]].to_numpy().tolist() == dropped


@pytest.mark.parametrize("returned", ["t", "t.reset_index(drop=True)"])
def test_ids_that_are_one_number_stay_two_people(tmp_path, returned):
    ids = ["1.1", "1.1", "1.10", "1.10", "1.2", "1.2", "1.20", "1.20"]
    tables = cleaned(
        tmp_path, LONG.assign(participant=ids), **preparing(tmp_path, f"return {returned}")
    )
    assert list(tables["clean"]["participant"]) == ids
    rows = LONG.assign(participant=[9 * 10**16 + n // 2 for n in range(8)]).to_dict("records")
    (tmp_path / "d.json").write_text(json.dumps([{"screen": "welcome"}, *rows]))
    tables = cleaned(tmp_path, **preparing(tmp_path, f"return {returned}", path="d.json"))
    assert tables["clean"]["participant"].nunique() == 4


def test_a_word_for_no_answer_leaves_a_column_numbers(tmp_path):
    table = LONG.assign(judgment=["N/A", "20.5", "20.50", *"44444"])
    keys = preparing(tmp_path, "return t.assign(judgment=100 - t['judgment'])")
    assert list(cleaned(tmp_path, table, **keys)["clean"]["judgment"]) == [0.795] * 2 + [0.96] * 5


def test_warnings_reach_the_user_and_an_assignment_that_did_nothing_stops(tmp_path):
    keys = preparing(tmp_path, "import warnings", "warnings.warn('two ids look odd')", "return t")
    assert list(cleaned(tmp_path, LONG, **keys)["notes"]["note"]) == [
        "tidy.py warned: two ids look odd"
    ]
    keys = preparing(tmp_path, "t['judgment'][t['norm'] == 'kept'] = 0", "return t")
    assert "line 2: ChainedAssignmentError" in refusal(tmp_path, LONG, **keys)


def test_a_file_with_no_header_says_so_and_can_be_prepared(tmp_path):
    blocks = (
        f"#\n# Results, today\n# 1. Who.\n{who},start\n" + own.to_csv(header=False, index=False)
        for who, own in LONG.groupby("participant")
    )
    text = "".join(blocks)
    assert "no header was found" in refusal(tmp_path, text, **KEYS)
    names = "['participant', 'norm', 'judgment']"
    keys = preparing(tmp_path, f"return t.dropna().set_axis({names}, axis=1)")
    keys["files"][0]["header"] = False
    assert list(cleaned(tmp_path, text, **keys)["clean"]["judgment"] * 100) == pytest.approx(
        LONG["judgment"]
    )


IDS = [
    "1.1",
    "1.10",
    "007",
    "8",
    "5e3",
    "5000",
    "90000000000000001",
    "90000000000000002",
    "é",
    "1,234",
]
LEVELS = ["Ab", "aB", "kept", "Kept", "1.1", "1.10", "-1", "01", "null", "true", "=x", "a, b"]
ANSWERS = ["", "NA", "N/A", "-99", "0", "12.5", "12.50", "50", "70", "100"]


@st.composite
def awkward_tables(draw):
    ids = draw(st.lists(st.sampled_from(IDS), min_size=3, max_size=5, unique=True))
    levels = draw(st.lists(st.sampled_from(LEVELS), min_size=2, max_size=3, unique=True))
    rows = [(one, level, draw(st.sampled_from(ANSWERS))) for one in ids for level in levels]
    return pd.DataFrame(rows, columns=list(LONG)).assign(p_focal=0.5)


def labelled_sav(table, path):
    codes, levels = pd.factorize(table["norm"])
    labels = {"norm": dict(enumerate(levels, 101))}
    pyreadstat.write_sav(table.assign(norm=codes + 101.0), path, variable_value_labels=labels)


@settings(max_examples=25, derandomize=True, deadline=None, database=None)
@given(awkward_tables(), st.booleans())
def test_every_format_with_or_without_prepare_gives_one_result(table, with_labels):
    writers = {
        **WRITERS,
        "csv": lambda t, p: t.to_csv(p, index=False),
        "labelled.sav": labelled_sav,
    }
    if table["norm"].str.startswith("=").any():
        del writers["xlsx"]  # whose writer would store a formula
    labels = {"norm": {one: f"level {n}" for n, one in enumerate(table["norm"].unique())}}
    keys = KEYS | {"missing": {"judgment": [-99]}, "labels": labels if with_labels else {}}
    found = {}
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for suffix, write in writers.items():
            write(table, folder / f"d.{suffix}")
            for files in (
                [f"d.{suffix}"],
                preparing(folder, "return t", path=f"d.{suffix}")["files"],
            ):
                try:
                    write_csv(cleaned(folder, **keys, files=files)["clean"], folder / "clean.csv")
                    result = (folder / "clean.csv").read_text()
                except UserError:
                    result = None
                assert found.setdefault(suffix, result) == result, suffix
    assert len(set(found.values()) - {None}) <= 1, found
    if found["csv"]:
        answered = table[~table["judgment"].isin(ANSWERS[:4])]
        assert found["csv"].count("\n") - 1 == len(answered)
        assert None not in found.values(), found


def test_an_id_that_prepare_drops_in_one_spelling_only_is_no_lost_person(tmp_path):
    (tmp_path / "tidy.py").write_text("def prepare(table):\n    return table[1:]\n")
    files = [{"path": "study.csv", "prepare": "tidy.py"}]
    data = "participant,judgment\n07,0.1\n7,0.2\nb,0.3\n"
    dropped = cleaned(tmp_path, data, files=files)["exclusions"].iloc[0]
    assert (dropped["participants"], dropped["rows"]) == (0, 1)
