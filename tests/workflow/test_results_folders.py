"""No run loses a file that is not its own, or leaves a result that outlives its inputs."""

import json
import os
import shutil
import sqlite3
from contextlib import closing

import pandas as pd
import pyreadstat
import pytest
from helpers import (
    FACTORS,
    NO_MIRROR,
    causalcog,
    contents,
    edit,
    planned_rules,
    remote_study,
    send,
    serving,
    simulated_ratings,
    table,
    two_by_two,
    write_study,
)

pytestmark = pytest.mark.heavy
MEANS = "results/study/tables/means.csv"


def put(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text)
    return files


def refused(folder, study="study.yaml"):
    """Its one line, once it is shown to have touched nothing."""
    before = contents(folder / "results")
    (line,) = causalcog(folder, "run", study, check=False).splitlines()
    assert contents(folder / "results") == before
    return line


def planned(folder, study="study.yaml"):
    return planned_rules(causalcog(folder, "run", study, "--dry-run"))


def people(folder):
    return table(folder, "study", "sample").set_index("quantity")["value"]["participants"]


@pytest.mark.parametrize(
    "keys",
    [
        {"files": ["results/study/clean.csv"]},
        {"files": [{"path": "study.csv", "prepare": "results/study/code.py"}]},
        {"kind": "learning", "learners": {"mine": "results/study/code.py"}},
    ],
)
def test_an_input_among_the_results_is_refused(tmp_path, keys):
    put(tmp_path / "results/study", {"clean.csv": b"participant,judgment\n", "code.py": b""})
    write_study(tmp_path, two_by_two(), **keys)
    assert "is an input of study" in refused(tmp_path)


def test_the_users_own_files_survive(tmp_path):
    own = {"index.html": b"<h1>Mine</h1>", "study/figures/poster.svg": b"<svg/>"}
    own |= {"study/tables/mine.csv": b"a\n", "study/logs/lab.log": b"A rule was broken today."}
    put(tmp_path / "results", own)
    causalcog(tmp_path, "run", write_study(tmp_path, two_by_two(), **FACTORS))
    assert contents(tmp_path / "results").items() > own.items()
    assert people(tmp_path) == 16


@pytest.mark.parametrize("name", ["report.html", "simulated-1.csv"])
def test_a_file_in_the_way_is_refused(tmp_path, name):
    put(tmp_path / "results/example_factorial", {name: b"mine"})
    assert f"{name}: causalcog did not write this" in refused(tmp_path, "example_factorial")


def test_a_figure_in_the_way_is_refused(finished):
    shutil.rmtree(finished / "results/study/figures")
    own = put(finished / "results/study/figures", {"means.png": b"mine"})
    assert "did not write this" in causalcog(finished, "run", "study.yaml", check=False)
    assert contents(finished / "results/study/figures") == own


def test_an_edited_result_is_refused(finished):
    edit(finished / "results/study/tables/means.csv", "broken", "violated")
    assert "means.csv: causalcog did not write this, or it has been edited" in refused(finished)


def test_another_study_of_the_same_name_is_refused(finished):
    write_study(finished / "second", two_by_two(8), **FACTORS)
    assert "Rename one, or run it in another folder" in refused(finished, "second/study.yaml")


def test_a_study_that_was_moved_keeps_its_results(finished):
    before = contents(finished / "results/study/tables")
    (finished / "moved").mkdir()
    for name in ("study.yaml", "study.csv"):
        (finished / name).rename(finished / "moved" / name)
    assert "were here before" not in causalcog(finished, "run", "moved/study.yaml")
    assert contents(finished / "results/study/tables") == before
    write_study(finished, two_by_two(8), **FACTORS)
    assert "holds the results of moved/study.yaml" in refused(finished)


def test_results_of_other_data_are_kept_whole(finished):
    before = contents(finished / "results/study/tables")
    (finished / "study.yaml").unlink()
    output = causalcog(finished, "run", write_study(finished / "second", two_by_two(8), **FACTORS))
    assert "were here before are in results/study/earlier-1" in output
    assert contents(finished / "results/study/earlier-1/tables") == before
    assert people(finished) == 8


def test_a_folder_of_version_1_is_kept_whole(tmp_path):
    names = ["clean.csv", "report.html", "posterior.nc", "tables/ranking.csv", "stan/ratings"]
    old = {name: name.encode() for name in [*names, "figures/judgment.png"]}
    old["logs/report.log"] = b"2025-03-01 17:25:42,069 rule report started\n"
    put(results := tmp_path / "results/study", old | {"figures/poster.svg": b"<svg/>"})
    causalcog(tmp_path, "run", write_study(tmp_path, two_by_two(), **FACTORS))
    assert contents(results / "earlier-1") == old
    assert (results / "figures/poster.svg").exists()
    assert not (results / "stan").exists()
    assert not planned(tmp_path)


def test_content_decides_after_a_copy_that_loses_times_and_hidden_files(finished):
    shutil.rmtree(finished / ".snakemake")
    for path in finished.glob("results/**/*"):
        os.utime(path, (4 * 10**9,) * 2)  # from a clock that is ahead
    two_by_two(8).to_csv(finished / "study.csv", index=False)
    os.utime(finished / "study.csv", (0, 0))
    causalcog(finished, "run", "study.yaml")
    assert people(finished) == 8


def test_data_from_a_clock_that_is_ahead(finished):
    two_by_two(8).to_csv(finished / "study.csv", index=False)
    os.utime(finished / "study.csv", (4 * 10**9,) * 2)
    causalcog(finished, "run", "study.yaml", MEANS)
    assert people(finished) == 8


def test_missing_data_leave_no_result_that_passes_for_current(finished):
    (finished / "study.csv").unlink()
    assert "cannot be read" in causalcog(finished, "run", "study.yaml", check=False)
    assert not (finished / "results/study/report.html").exists()


def test_a_damaged_record_of_the_owner_is_written_again(finished):
    (record := finished / "results/study/.causalcog/owner.json").write_text("{")
    causalcog(finished, "run", "study.yaml")
    assert "study.yaml" in record.read_text()


def test_a_column_that_the_study_does_not_name_is_written_nowhere(finished):
    holders = [name for name, text in contents(finished).items() if b"203.0.113.7" in text]
    assert holders == ["study.csv"]


def test_a_deleted_result_is_made_again(finished):
    (finished / "results/study/figures/means.pdf").unlink()
    assert planned(finished) == {"figures", "report", "index"}


def test_no_output_outlives_its_inputs_unmarked(finished):
    results, data = finished / "results/study", (finished / "study.csv").read_text()
    claim = (
        "{claim: n, published: 16, table: sample, column: value, where: {quantity: participants}}"
    )
    (finished / "paper.yaml").write_text(f"claims: [{claim}]")
    causalcog(finished, "run", write_study(finished, published="paper.yaml", **FACTORS).name)
    assert (results / "tables/claims.csv").exists()
    report = (results / "report.html").read_bytes()

    write_study(finished, two_by_two().assign(judgment="high"), **FACTORS)
    assert "'high'" in causalcog(finished, "run", "study.yaml", check=False)
    assert {path.name for path in results.iterdir()} <= {".causalcog", "logs", "outdated", "tables"}
    assert not contents(results / "tables")
    assert (results / "outdated/report.html").read_bytes() == report
    assert "study/report.html" not in (finished / "results/index.html").read_text()

    own = put(results / "outdated", {"notes.txt": b"mine"})
    causalcog(finished, "run", write_study(finished, data, **FACTORS).name)
    assert not (results / "tables/claims.csv").exists()
    assert contents(results / "outdated") == own
    assert "study/report.html" in (finished / "results/index.html").read_text()


def test_a_stale_report_is_set_aside_though_the_table_asked_for_is_current(finished):
    edit(finished / "study.yaml", "First", "Second")
    output = causalcog(finished, "run", "study.yaml", path := "results/study/tables/means.csv")
    assert output == f"Results: {finished / path}\n"
    assert (finished / "results/study/outdated/report.html").exists()
    assert not (finished / "results/study/report.html").exists()


def test_a_models_helper_is_one_of_its_inputs(tmp_path):
    model = (
        b"import helper\ndef mine(worlds):\n    return helper.K * worlds.chance(worlds.effect)\n"
    )
    put(tmp_path / "lab", {"mine.py": model, "helper.py": b"K = 1\n"})
    study = write_study(tmp_path / "lab", simulated_ratings(), models={"mine": "mine.py"})

    def predictions():
        causalcog(tmp_path, "run", study, "results/study/tables/predictions.csv")
        return (
            table(tmp_path, "study", "predictions")
            .query("model == 'mine' and measure == 'mean'")["value"]
            .sum()
        )

    first = predictions()
    edit(tmp_path / "lab/helper.py", "1", "2")
    assert predictions() == pytest.approx(2 * first) != 0


def test_a_download_is_never_replaced(tmp_path):
    data = two_by_two().to_csv(index=False).encode()
    own = put(tmp_path / "data", {"study/data.csv": data + b"\n"})
    with serving(lambda handler: send(handler, data)) as address:
        study = remote_study(tmp_path, address, data, **FACTORS)
        output = causalcog(tmp_path, "run", study, "--forceall", check=False, env=NO_MIRROR)
    assert "checksum is not the study file's" in output
    assert contents(tmp_path / "data") == own


def test_a_study_leaves_the_calibration_alone(finished):
    old = {
        "calibration.csv": b"",
        "logs/a.log": b"2025-03-01 17:25:42,069 rule calibration started",
    }
    put(finished / "results/_calibration", old)
    causalcog(finished, "run", "study.yaml")
    assert contents(finished / "results/_calibration") == old
    output = causalcog(finished, "run", "study.yaml", "calibration", "--dry-run")
    assert planned_rules(output) == {"compile", "rank_truths", "calibration"}


def test_a_file_saved_after_a_failed_run_survives(tmp_path):
    study = write_study(tmp_path, two_by_two().assign(judgment="high"), **FACTORS)
    causalcog(tmp_path, "run", study, check=False)
    put(tmp_path / "results/study", {"clean.csv": b"mine"})
    write_study(tmp_path, two_by_two(), **FACTORS)
    assert "clean.csv: causalcog did not write this" in refused(tmp_path)


def test_edits_to_outdated_results_and_to_the_index_survive(finished):
    results = finished / "results"
    write_study(finished, two_by_two(8), **FACTORS)
    causalcog(finished, "run", "study.yaml", MEANS)
    index = (results / "index.html").read_bytes() + b"<p>Mine</p>"
    own = put(results, {"study/outdated/tables/means.csv": b"mine", "index.html": index})
    write_study(finished, two_by_two(12), **FACTORS)  # so that a second means.csv is set aside
    causalcog(finished, "run", "study.yaml")
    assert contents(results).items() > own.items()
    assert list(contents(results / "study/outdated")) == ["tables/means.csv"]


def test_results_that_were_synced_from_another_folder_are_not_current(finished, tmp_path):
    other = tmp_path / "other"
    causalcog(other, "run", write_study(other, two_by_two(8), **FACTORS), "results/study/clean.csv")
    shutil.copytree(other, finished, dirs_exist_ok=True, ignore=lambda *_: [".snakemake"])
    causalcog(finished, "run", "study.yaml")
    assert "from 8 participants" in (finished / "results/study/report.html").read_text()
    assert table(finished, "study", "means")["participants"].sum() == 8


def test_a_folder_of_version_2_is_kept_whole(finished):
    """Its receipts list their inputs without checksums, and its index has none of its own."""
    results = finished / "results"
    edit(results / "study/.causalcog/owner.json", '"format":3', '"format":2')
    for path in results.glob("study/.causalcog/receipts/*"):
        receipt = json.loads(path.read_text())
        receipt |= {"inputs": list(receipt.pop("read")), "finished": 1.0}
        path.write_text(json.dumps(receipt))
    index = (results / "index.html").read_bytes().partition(b"\n")[2]
    put(results, {"index.html": index, "study/tables/means.csv": b"edited"})
    old = {k: v for k, v in contents(results / "study").items() if not k.startswith((".", "logs"))}
    assert "study/earlier-1" in causalcog(finished, "run", "study.yaml")
    assert contents(results / "study/earlier-1") == old
    assert (results / "earlier-index.html").read_bytes() == index
    assert not planned(finished)


def test_a_forced_download_that_cannot_be_had_survives(tmp_path):
    data = two_by_two().to_csv(index=False).encode()
    own = put(tmp_path / "data", {"study/data.csv": data})
    with serving(lambda handler: send(handler, b"", status=404)) as address:
        study = remote_study(tmp_path, address, data, **FACTORS)
        causalcog(tmp_path, "run", study, "-F", "data/study/data.csv", env=NO_MIRROR)
    assert contents(tmp_path / "data") == own


@pytest.mark.parametrize("file", ["d.db", "d.store"])
def test_rows_that_are_only_in_sqlites_journal_are_seen(tmp_path, file):
    (lab := tmp_path / "lab").mkdir()
    with closing(sqlite3.connect(lab / file)) as database:
        database.execute("PRAGMA journal_mode=WAL")
        two_by_two(8).to_sql("trials", database, index=False)
    study = write_study(tmp_path, files=[{"path": f"lab/{file}", "name": "d.db"}], **FACTORS)
    causalcog(tmp_path, "run", study, MEANS)
    assert list(contents(lab)) == [file]
    with closing(sqlite3.connect(lab / file)) as server:
        more = two_by_two(8).assign(participant=lambda rows: rows["participant"] + "x")
        more.to_sql("trials", server, index=False, if_exists="append")
        causalcog(tmp_path, "run", study, MEANS)
    assert people(tmp_path) == 16


@pytest.mark.parametrize(
    ("reading", "name"),
    [
        ("pd.read_csv('dr' + 'op.csv')", "drop.csv"),
        ("pyreadstat.read_sav('drop.sav')[0]", "drop.sav"),  # opened by C, which Python cannot see
    ],
)
def test_a_file_that_prepare_reads_is_one_of_its_inputs(tmp_path, reading, name):
    (tmp_path / "tidy.py").write_text(
        "import pandas as pd, pyreadstat\n"
        f"def prepare(table):\n    return table[~table['participant'].isin({reading}['id'])]\n"
    )
    files = [{"path": "study.csv", "prepare": "tidy.py"}]
    study = write_study(tmp_path, two_by_two(), files=files, **FACTORS)
    for dropped in (["sim1"], ["sim1", "sim2", "sim3"]):
        pd.DataFrame({"id": dropped}).to_csv(tmp_path / "drop.csv")
        pyreadstat.write_sav(pd.DataFrame({"id": dropped}), tmp_path / "drop.sav")
        causalcog(tmp_path, "run", study, "results/study/clean.csv")
        assert people(tmp_path) == 16 - len(dropped)
    assert list(table(tmp_path, "study", "inputs")["file"]) == ["study.csv", "tidy.py", name]
    assert "Nothing to be done" in causalcog(
        tmp_path, "run", study, "results/study/clean.csv", "-n"
    )


PREPARES = {
    "appears later": "drop = open('drop.txt').read() if os.path.exists('drop.txt') else ''",
    "is rewritten": "drop = open('drop.txt').read(); open('drop.txt', 'w').write(drop + ' ')",
    "has an output": "drop = open('drop.txt').read(); open('x.png', 'w+b').write(os.urandom(9))",
}


@pytest.mark.parametrize("how", PREPARES)
def test_a_side_file_that(tmp_path, how):
    (tmp_path / "tidy.py").write_text(
        f"import os\ndef prepare(table):\n    {PREPARES[how]}\n"
        "    return table[~table['participant'].isin(drop.split())]\n"
    )
    files = [{"path": "study.csv", "prepare": "tidy.py"}]
    words = ["run", write_study(tmp_path, two_by_two(), files=files), "results/study/clean.csv"]
    put(tmp_path, {} if how == "appears later" else {"drop.txt": b""})
    causalcog(tmp_path, *words)
    assert "Nothing to be done" in causalcog(tmp_path, *words, "-n")
    put(tmp_path, {"drop.txt": b"sim1"})
    causalcog(tmp_path, *words)
    assert people(tmp_path) == 15


def test_a_file_that_is_saved_during_a_run_survives(tmp_path):
    (tmp_path / "tidy.py").write_text(
        "import os\ndef prepare(table):\n"
        "    os.system('echo mine > results/study/tables/means.csv')\n    return table\n"
    )
    study = write_study(tmp_path, two_by_two(), files=[{"path": "study.csv", "prepare": "tidy.py"}])
    assert "did not write this" in causalcog(tmp_path, "run", study, check=False)
    assert (tmp_path / MEANS).read_text() == "mine\n"


def test_a_link_to_nowhere_in_the_place_of_the_results(tmp_path):
    (tmp_path / "results").mkdir()
    (tmp_path / "results/study").symlink_to("gone")
    output = causalcog(tmp_path, "run", write_study(tmp_path, two_by_two()), check=False)
    assert output.startswith("Cannot write to results/study")
