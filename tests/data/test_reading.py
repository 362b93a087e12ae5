"""A file as people really save it gives the same trials as a clean one."""

import io
import zipfile

import pandas as pd
import pytest
from helpers import cleaned, refusal, write_study
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook

from causalcog.data.readers.limits import MAX_BYTES
from causalcog.tables import read_table, write_table

HEADER = ["participant", "vignette", "structure", "p_focal", "p_alternate", "judgment"]
ROWS = [
    ["Zoë", "café", "conjunctive", 0.8, 0.25, 0.5],
    ["Zoë", "café", "disjunctive", 0.1, 1, 0],
    ["007", "café", "conjunctive", 0.1, 0.25, 0.125],
]


def text(rows=(HEADER, *ROWS), separator=",", end="\n"):
    return "".join(separator.join(map(str, row)) + end for row in rows)


def workbook(**sheets):
    book, saved = Workbook(), io.BytesIO()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(saved)
    return saved.getvalue()


LABELS = ["Start Date", "Response ID", "Which story?", "", "", "", '"How much?\n(0 to 1)"']
IMPORT_IDS = ['"{""ImportId"":""QID""}"'] * 7
DATED = [["2021-03-25", *row] for row in ROWS]
FORMS = {
    "tabs": text(separator="\t"),
    "decimal commas": text(separator=";").replace(".", ","),
    "quoted decimal commas": text(
        [[f'"{c}"'.replace(".", ",") for c in row] for row in (HEADER, *ROWS)]
    ),
    "byte-order mark": text().encode("utf-8-sig"),
    "utf-16": text(separator="\t", end="\r\n").encode("utf-16"),
    "windows": text(end="\r\n").encode("cp1252"),
    "old mac": text(end="\r"),
    "title": "My study, wave 2\n\n" + text(),
    "sep line": "sep=;\n" + text(separator=";"),
    "blank rows and columns": text([["", *row, ""] for row in (HEADER, [""] * 6, *ROWS, [" "])]),
    "spaces and case": text([[h.upper().replace("_", " ") for h in HEADER], *ROWS], " , ").replace(
        "conj", "Conj"
    ),
    "ids in another case": text().replace("Zoë,dé", "ZOË,dé"),
    "percent": text().replace("0.8", "80%").replace("0.25", "25 %"),
    "decomposed accents": text().replace("é", "e\u0301", 1),
    "qualtrics": text([["StartDate", *HEADER], LABELS, IMPORT_IDS, *DATED]),
    "qualtrics, two rows": text([["StartDate", *HEADER], LABELS, *DATED]),
    "qualtrics, header rows removed": text([["StartDate", *HEADER], *DATED]),
    "qualtrics, translated": text([["StartDate", *HEADER], ["Startdatum", *LABELS[1:]], *DATED]),
    "appended, with the header again": text([HEADER, *ROWS[:2], HEADER, ROWS[2]]),
    "a cell of several lines": text(
        [[*HEADER, "page"], *([*row, '"a, b, c, d, e, f, g,\nh, i"'] for row in ROWS)]
    ),
    "qualtrics, legacy": "\ufeff"
    + text([["V1", "V2", *HEADER[1:]], ["ResponseID", "participant", *LABELS[2:]], *DATED]),
}


@pytest.mark.parametrize("form", FORMS)
def test_forms_of_text(tmp_path, form):
    assert cleaned(tmp_path, FORMS[form])["clean"].to_numpy().tolist() == ROWS


def test_utf8_is_never_taken_for_anything_else(tmp_path):
    found = cleaned(tmp_path, text().replace("Zoë", "昆喇纷附").replace("é", "e").replace("à", "a"))
    assert found["clean"]["participant"][0] == "昆喇纷附"


def test_a_percentage_typed_in_a_workbook(tmp_path):
    book = Workbook()
    for row in (HEADER, [*ROWS[0][:-1], 0.9], [*ROWS[1][:-1], 40]):
        book.active.append(row)
    book.active["F2"].number_format = "0%"
    book.save(tmp_path / "a.xlsx")
    found = cleaned(tmp_path, files=["a.xlsx"], scales={"judgment": [0, 100]})
    assert list(found["clean"]["judgment"]) == [0.9, 0.4]


def test_an_error_in_a_workbook_is_not_a_missing_rating(tmp_path):
    (tmp_path / "a.xlsx").write_bytes(workbook(data=[HEADER, *ROWS, [*ROWS[0][:-1], "#DIV/0!"]]))
    assert "row 5, column 'judgment': the cell is the spreadsheet error #DIV/0!" in refusal(
        tmp_path, files=["a.xlsx"]
    )


def test_a_named_encoding(tmp_path):
    data = text().replace("Zoë", "Зоя").replace("é", "e").replace("à", "a").encode("cp1251")
    found = cleaned(tmp_path, data, files=[{"path": "study.csv", "encoding": "cp1251"}])
    assert found["clean"]["participant"][0] == "Зоя"


def test_workbooks(tmp_path):
    offset = [["A title"], [], *([None, *row] for row in (HEADER, *ROWS))]
    (tmp_path / "one.XLSX").write_bytes(workbook(notes=[["Read me"]], data=offset))
    assert cleaned(tmp_path, files=["one.XLSX"])["clean"].to_numpy().tolist() == ROWS

    (tmp_path / "two.xlsx").write_bytes(workbook(pilot=[HEADER, *ROWS[:2]], main=[HEADER, *ROWS]))
    assert "Name one with `sheet`" in refusal(tmp_path, files=["two.xlsx"])
    assert len(cleaned(tmp_path, files=[{"path": "two.xlsx", "sheet": "main"}])["clean"]) == 3


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ("", "no rows of data"),
        (text([HEADER]), "no rows of data"),
        (b"\x00\x01\x02\xff" * 50, "not readable as text"),
        (text().replace("0.5", "0,5"), "row 2: more cells than the header"),
        (text().replace("007", '"007'), "stray quote"),
        (text([[*row, row[-1]] for row in (HEADER, *ROWS)]), "2 columns are named 'judgment'"),
        (text() + "Mean,,conjunctive,0.3,0.5,0.2", "row 5, column 'participant': 'Mean' marks a"),
        (
            text([[*HEADER, "note"], *([*row, '"so'] for row in ROWS[:2]), ROWS[2]]),
            "row 2: a cell opens with a quote",
        ),
        (text([HEADER, ROWS[0], HEADER[::-1], ROWS[1][::-1]]), "row 3: a second header"),
        (None, "cannot be read"),
    ],
)
def test_unreadable_files(tmp_path, data, message):
    assert message in (found := refusal(tmp_path, data))
    assert "study.csv" in found


def test_a_huge_file_is_refused_unread(tmp_path):
    write_study(tmp_path, "")
    with (tmp_path / "study.csv").open("wb") as file:
        file.truncate(MAX_BYTES + 1)
    assert "over the limit of 500 MB" in refusal(tmp_path)


@given(st.lists(st.text(st.sampled_from("=+-@'\",; aN1.é\n"), min_size=1), min_size=1))
def test_labels_survive_a_table_and_never_start_a_formula(tmp_path_factory, labels):
    path = tmp_path_factory.getbasetemp() / "results" / "study" / "labels.csv"
    write_table(pd.DataFrame({"condition": labels, "n": -1}), path)
    assert list(read_table(path)["condition"]) == labels
    for cell in pd.read_csv(path, dtype=str, keep_default_na=False)["condition"]:
        assert cell[0] not in "=+-@" or not cell[1:].strip("1.")


def saved(folder, edit):
    book = Workbook()
    for row in (HEADER, *ROWS):
        book.active.append(row)
    edit(book.active)
    book.save(folder / "a.xlsx")
    return {"files": ["a.xlsx"]}


def test_a_percent_sign_that_is_only_shown(tmp_path):
    def edit(sheet):
        sheet["F2"].number_format = '0.0" %"'

    assert cleaned(tmp_path, **saved(tmp_path, edit))["clean"]["judgment"][0] == 0.5


def test_long_ids_keep_every_digit(tmp_path):
    def edit(sheet):
        for row in (2, 3, 4):
            sheet[f"A{row}"] = 1_700_000_000_000_000 + row

    assert cleaned(tmp_path, **saved(tmp_path, edit))["clean"]["participant"].nunique() == 3


@pytest.mark.parametrize("cell", ["B3", "F3"])
def test_a_formula_with_no_stored_value_is_refused_by_cell(tmp_path, cell):
    message = refusal(tmp_path, **saved(tmp_path, lambda sheet: sheet.__setitem__(cell, "=1-1")))
    assert "row 3" in message
    assert "a formula with no stored value" in message


def test_a_strict_workbook_gets_a_plain_message(tmp_path):
    with (
        zipfile.ZipFile(io.BytesIO(workbook(data=[HEADER, *ROWS]))) as usual,
        zipfile.ZipFile(tmp_path / "a.xlsx", "w") as strict,
    ):
        for name in usual.namelist():
            content = usual.read(name).replace(
                b"schemas.openxmlformats.org/officeDocument/2006",
                b"purl.oclc.org/ooxml/officeDocument",
            )
            strict.writestr(name, content)
    assert "Strict Open XML" in refusal(tmp_path, files=["a.xlsx"])
