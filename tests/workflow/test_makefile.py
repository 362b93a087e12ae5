"""How the Makefile finds conda. In a copy, with a stand-in that only records its arguments."""

import os
import shutil

import pytest
from helpers import run

from causalcog.files import ROOT

STAND_IN = '#!/bin/sh\necho "$0 $*" >> calls\necho "{help}"\nmkdir -p .conda\n'


@pytest.fixture
def copy(tmp_path):
    for name in ("Makefile", "environment.yml", "pyproject.toml"):
        shutil.copy(ROOT / name, tmp_path)
    (tmp_path / "bin").mkdir()
    for tool in ("make", "grep", "rm", "touch", "mkdir"):
        # The system's make is the one that users start, and is older than the environment's.
        found = shutil.which(tool, path=os.defpath) or shutil.which(tool)
        (tmp_path / "bin" / tool).symlink_to(found)
    (tmp_path / ".conda").mkdir()
    (tmp_path / ".conda/old").touch()
    return tmp_path


def stand_in(path, help="--yes"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(STAND_IN.format(help=help))
    path.chmod(0o755)
    return path


def make(copy, check=True, **variables):
    unset = dict.fromkeys(["CONDA", "CONDA_EXE", "MAMBA_EXE", "MAKEFLAGS"])
    return run(["make", "example"], copy, check, unset | {"PATH": copy / "bin"} | variables)


@pytest.mark.parametrize(
    ("conda", "program"),
    [
        ("miniconda", "miniconda/bin/conda"),
        ("miniconda/bin/conda", "miniconda/bin/conda"),
        ("bin", "bin/micromamba"),
        (None, "bin/micromamba"),
    ],
)
def test_conda_may_name_a_folder_or_a_program(copy, conda, program):
    stand_in(copy / "miniconda/bin/conda")
    stand_in(copy / "bin/micromamba")
    make(copy, CONDA=conda and copy / conda)
    calls = (copy / "calls").read_text().splitlines()
    assert {call.split()[0] for call in calls} == {str(copy / program)}
    assert f"-p {copy}/.conda causalcog run example_factorial" in calls[-1]
    assert (copy / ".conda/ready").exists()


@pytest.mark.parametrize("too_old", [False, True])
def test_nothing_is_removed_without_a_conda_that_works(copy, too_old):
    if too_old:
        stand_in(copy / "bin/conda", help="--force")
    assert "conda 24.3 or later" in make(copy, check=False)
    assert (copy / ".conda/old").exists()
