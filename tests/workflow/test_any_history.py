"""Whatever went before, a run gives a fresh run's tables, and loses no file of the user's."""

import os
import random
import shutil
import subprocess
from contextlib import suppress

import pytest
from helpers import (
    CAUSALCOG,
    FACTORS,
    causalcog,
    contents,
    started,
    table,
    two_by_two,
    wait_until,
    write_study,
)

pytestmark = pytest.mark.heavy
MEANS = "results/study/tables/means.csv"
FILES = [{"path": "study.csv", "prepare": "tidy.py"}]
INPUTS = ("study.yaml", "study.csv", "tidy.py", "drop.txt")
PREPARE = """
def prepare(table):
    return table[~table["participant"].isin(open("drop.txt").read().split())]
"""
PAUSING = """
import os, time

def prepare(table):
    os.mkdir("reading") if os.path.exists("pause") else None
    while os.path.exists("pause"):
        time.sleep(0.01)
    return table
"""
PLACES = ("clean.csv", "tables/means.csv", "tables/own.csv", "outdated/clean.csv", "report.html")


class Lab:
    """A project folder, and what a researcher might do to it."""

    def __init__(self, top, seed):
        self.top, self.folder, self.random = top, top / "lab-0", random.Random(seed)
        self.own, self.count = {}, 0
        write_study(self.folder, two_by_two(), files=FILES, **FACTORS)
        self.write("tidy.py", PREPARE)
        self.write("drop.txt", "")

    def write(self, name, text):
        """With any date, as a copy or an unzip may leave."""
        (path := self.folder / name).write_text(text)
        if date := self.random.choice([None, 10**9]):
            os.utime(path, (date, date))

    def new_folder(self):
        self.count += 1
        return self.top / f"lab-{self.count}"

    def edit_data(self):
        self.write("study.csv", two_by_two(self.random.choice([12, 16, 20])).to_csv(index=False))

    def edit_settings(self):
        write_study(self.folder, files=FILES, factors=self.random.sample(FACTORS["factors"], 2))

    def edit_side_file(self):
        self.write("drop.txt", f"sim{self.random.randint(1, 9)}")

    def fail(self):
        data = (self.folder / "study.csv").read_text()
        self.write("study.csv", two_by_two().assign(judgment="high").to_csv(index=False))
        causalcog(self.folder, "run", "study.yaml", MEANS, check=False)
        self.write("study.csv", data)

    def copy(self):
        how = self.random.choice([shutil.copy, shutil.copy2])
        lost = self.random.choice([[], [".snakemake"]])
        self.folder = shutil.copytree(
            self.folder, self.new_folder(), copy_function=how, ignore=lambda *_: lost
        )

    def save_own_file(self):
        name = f"results/study/{self.random.choice(PLACES)}"
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        self.own[name] = f"mine {self.random.random()}"
        self.write(name, self.own[name])

    def dry_run(self):
        before = contents(self.folder / "results")
        causalcog(self.folder, "run", "study.yaml", "--dry-run", "--config", "seed=9")
        assert contents(self.folder / "results") == before

    def run(self, targets=None):
        targets = self.random.choice([[MEANS], [MEANS], []]) if targets is None else targets
        command = [*CAUSALCOG, "run", "study.yaml", *targets]
        done = subprocess.run(command, cwd=self.folder, capture_output=True, text=True)
        assert {name: (self.folder / name).read_text() for name in self.own} == self.own
        if done.returncode:
            assert "causalcog did not write this" in done.stderr
            name = done.stderr.split()[0].removesuffix(":")
            del self.own[name]
            (self.folder / name).unlink()  # as the message asks
            return self.run(targets)
        (fresh := self.new_folder()).mkdir()
        for name in INPUTS:
            shutil.copy(self.folder / name, fresh)
        causalcog(fresh, "run", "study.yaml", *targets)
        ours, theirs = (contents(one / "results/study/tables") for one in (self.folder, fresh))
        with suppress(KeyError):  # left by an earlier report that is still current
            theirs.setdefault("left_out.csv", ours["left_out.csv"])
        assert {name: text for name, text in ours.items() if name != "own.csv"} == theirs
        return None


@pytest.mark.parametrize(
    "seed", [0, *(pytest.param(n, marks=pytest.mark.slow) for n in range(1, 9))]
)
def test_any_sequence_of_edits_copies_failures_and_runs(tmp_path, seed):
    lab = Lab(tmp_path, seed)
    lab.run([])
    edits = [lab.edit_data, lab.edit_settings, lab.edit_side_file, lab.save_own_file]
    steps = [*edits, *edits, lab.copy, lab.copy, lab.fail, lab.dry_run, lab.run, lab.run, lab.run]
    for step in lab.random.sample(steps, len(steps)):
        step()
    lab.run([])


@pytest.mark.parametrize("undone", [False, True])
def test_an_edit_and_a_dry_run_during_a_job(tmp_path, undone):
    """The job has read the data of 16 people. A second run meanwhile changes nothing."""
    study = write_study(tmp_path, two_by_two(), files=FILES, **FACTORS)
    (tmp_path / "tidy.py").write_text(PAUSING)
    (tmp_path / "pause").mkdir()
    with started([*CAUSALCOG, "run", study, MEANS], tmp_path) as process:
        wait_until((tmp_path / "reading").exists, process)
        two_by_two(8).to_csv(tmp_path / "study.csv", index=False)
        causalcog(tmp_path, "run", study, "--dry-run")
        before = contents(tmp_path / "results")
        causalcog(tmp_path, "run", study, "data")
        assert "Another run" in causalcog(tmp_path, "run", study, "recovery", check=False)
        assert contents(tmp_path / "results") == before
        (tmp_path / "pause").rmdir()
        assert process.wait() == 0
    if undone:  # its table of inputs has the checksum of the edit
        two_by_two().to_csv(tmp_path / "study.csv", index=False)
    assert "rule clean_ratings" in causalcog(tmp_path, "run", study, MEANS, "-p")
    assert table(tmp_path, "study", "means")["participants"].sum() == (16 if undone else 8)
