"""`causalcog new`: what it writes can be cleaned as it stands."""

from itertools import product
from pathlib import Path

import pandas as pd
import pyreadstat
import pytest
import rdata
from formats import for_r, to_sqlite
from helpers import simulated_learning, simulated_ratings

from causalcog.cleaning import clean_study
from causalcog.commands.main import main
from causalcog.study.load import load_study

WRITERS = {
    "tsv": lambda table, path: table.to_csv(path, sep="\t", index=False),
    "xlsx": lambda table, path: table.to_excel(path, index=False),
    "json": lambda table, path: table.to_json(path, orient="records"),
    "jsonl": lambda table, path: table.to_json(path, orient="records", lines=True),
    "db": to_sqlite,
    "parquet": pd.DataFrame.to_parquet,
    "sav": pyreadstat.write_sav,
    "rds": lambda table, path: rdata.write_rds(path, for_r(table)),
    "rdata": lambda table, path: rdata.write_rda(path, {"trials": for_r(table)}),
}


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def ratings():
    return simulated_ratings(participants=6).iloc[:, :7]


def trials_of(path):
    return clean_study(load_study(path)).tables["clean"]


@pytest.mark.parametrize(
    ("kind", "data"), [("ratings", simulated_ratings), ("learning", simulated_learning)]
)
def test_a_new_study_file_checks_as_written(tmp_path, capsys, kind, data):
    table = data().rename(columns={"participant": "Subject ID"})
    table.to_csv(path := tmp_path / "my: données #1.csv", sep=";", index=False)
    main(["new", kind, str(path)])
    main(["check", str(path.with_suffix(".yaml"))])
    people = table["Subject ID"].nunique()
    assert f"{len(table)} trials from {people} participants" in capsys.readouterr().out
    with pytest.raises(SystemExit, match="exists already"):
        main(["new", kind, str(path)])


@pytest.mark.parametrize("suffix", WRITERS)
def test_every_format(ratings, suffix):
    WRITERS[suffix](ratings, f"a.{suffix}")
    main(["new", "ratings", f"a.{suffix}"])
    assert trials_of("a.yaml")["judgment"].sum() == pytest.approx(ratings["judgment"].sum())


def test_one_of_several_tables(ratings):
    to_sqlite(ratings.head(3), "a.db", "pilot")
    to_sqlite(ratings, "a.db", "main")
    with pytest.raises(SystemExit, match="pilot"):
        main(["new", "ratings", "a.db"])
    main(["new", "ratings", "a.db", "--table", "main"])
    assert len(trials_of("a.yaml")) == len(ratings)


def test_a_pattern(ratings):
    Path("people").mkdir()
    Path("people/aborted.csv").touch()
    for person, own in ratings.groupby("participant"):
        own.to_csv(f"people/{person}.csv", index=False)
    main(["new", "ratings", "people/*.csv"])
    assert len(trials_of("people.yaml")) == len(ratings)
    with pytest.raises(SystemExit, match="No file matches"):
        main(["new", "ratings", "people/*.json"])


def test_a_wide_export():
    cells = list(product(["Ann", "Bus", "Cat", "Dog", "Elm"], "CD", "12"))
    export = pd.DataFrame({"ResponseId": ["a", "b", "c"], "Q54_1": 1, "Q60_1": 2})
    for number, cell in enumerate(map("_".join, cells)):
        export[f"{cell}_Rating_1"] = [number / 20, 0.31, 0.93]
        export[f"{cell}_Confidence_1"] = [0.17, 0.45, number / 30]
        export[f"{cell}_Time_Page Submit"] = 12.5
    export.to_csv("export.csv", index=False)
    main(["new", "ratings", "export.csv"])
    assert '"{vignette}_{structure}_{factor1}_Rating_1"' in Path("export.yaml").read_text()
    assert Path("export.yaml").read_text().count(" columns\n") == 2
    trials = trials_of("export.yaml")
    assert len(trials.dropna(subset=["judgment", "confidence"])) == len(trials) == 3 * len(cells)
    assert set(trials["structure"]) == {"conjunctive", "disjunctive"}


def test_interventions_are_found_or_offered():
    table = simulated_learning(interventions=True)
    table.rename(columns=lambda name: name.replace("forced_", "do_")).to_csv("a.csv", index=False)
    table.rename(columns=lambda name: name.replace("forced_", "x_")).to_csv("b.csv", index=False)
    for name in "ab":
        main(["new", "learning", f"{name}.csv"])
    assert trials_of("a.yaml")["forced_A"].eq("on").sum() == table["forced_A"].eq("on").sum() > 0
    assert "# forced_A:  # interventions" in Path("b.yaml").read_text()


def test_names_differ_from_each_other_and_from_results_that_are_there(ratings):
    Path("results/taken").mkdir(parents=True)
    names = []
    for path in map(Path, ["exp1/data.csv", "exp2/data.csv", "taken.csv", "results.csv"]):
        path.parent.mkdir(exist_ok=True)
        ratings.to_csv(path, index=False)
        main(["new", "ratings", str(path)])
        names.append(load_study(path.with_suffix(".yaml")).name)
    assert names == ["exp1_data", "exp2_data", "taken_2", "results_2"]


@pytest.mark.parametrize("name", ["blame_{}_{}", "Q3_{}_{}", "{}_{}_1"])
def test_a_wide_export_with_words_of_its_own_has_its_factors_tested(name):
    cells = list(product(["mild", "severe"], ["human", "robot", "company"]))
    export = pd.DataFrame({name.format(*one): [n / 7, 0.31, None] for n, one in enumerate(cells)})
    export.iloc[2, 0] = 0.9
    export.to_csv("export.csv", index_label="ResponseId")
    main(["new", "ratings", "export.csv"])
    found = clean_study(load_study("export.yaml"))
    assert sorted(map(len, found.design.factors.values())) == [2, 3]
    assert "5 of 18 possible trials are blank" in " ".join(found.tables["notes"]["note"])


@pytest.mark.parametrize(
    "answers, ours", [(["rain", "wind"] * 4, "choice"), (range(1, 9), "judgment")]
)
def test_ids_are_never_taken_for_answers_and_factors_are_offered(answers, ours):
    ids = {f"{name}_id": range(8) for name in ("subject", "panel", "visit")}
    pd.DataFrame({**ids, "group": list("aabb") * 2, "answer": answers}).to_csv("d.csv", index=False)
    main(["new", "ratings", "d.csv"])
    assert load_study("d.yaml").columns == {"participant": "subject_id", ours: "answer"}
    assert '# factors: ["group"]' in Path("d.yaml").read_text()
