"""Whatever is wrong with the machine is said in one plain line."""

import os
import shutil
import signal
import subprocess
import threading

import pytest
from helpers import (
    CAUSALCOG,
    FACTORS,
    NO_MIRROR,
    contents,
    edit,
    remote_study,
    run,
    serving,
    simulated_learning,
    started,
    two_by_two,
    wait_until,
    write_study,
)

from causalcog.stats.stan.compile import compile_program, source_of

pytestmark = pytest.mark.heavy
FIT = "results/study/posterior.nc"


def as_user(folder, *arguments, check=False, env=None):
    """Without root's right to write anywhere."""
    is_root = os.geteuid() == 0
    if is_root and not shutil.which("setpriv"):
        pytest.skip("needs `setpriv`, or a user other than root")
    command = ["setpriv", "--bounding-set=-dac_override"] * is_root + [*CAUSALCOG, *arguments]
    return run(command, folder, check, env)


def message(output):
    (line,) = (one for one in output.splitlines() if not one.startswith("(log: "))
    return line


def read_only(folder):
    folder.mkdir(exist_ok=True)
    for path in (folder, *folder.rglob("*")):
        path.chmod(0o555)
    return folder


@pytest.fixture
def needs_stan(tmp_path):
    return write_study(tmp_path, simulated_learning(), kind="learning")


def test_an_unwritable_home(finished, tmp_path):
    env = {"HOME": read_only(tmp_path / "home"), "XDG_CACHE_HOME": None}
    assert "Set XDG_CACHE_HOME" in message(as_user(finished, "run", "study.yaml", env=env))


@pytest.mark.parametrize("place", ["", "results", ".snakemake"])
def test_an_unwritable_folder(finished, place):
    edit(finished / "study.yaml", "First", "Second")
    read_only(finished / place)
    line = message(as_user(finished, "run", "study.yaml"))
    assert line.startswith("Cannot write to ")
    assert (place or finished.name) in line


def test_an_unwritable_cache(tmp_path, needs_stan):
    env = {"CAUSALCOG_CACHE": read_only(tmp_path / "cache")}
    assert "Set CAUSALCOG_CACHE" in message(as_user(tmp_path, "run", needs_stan, FIT, env=env))


def test_a_full_cache_may_be_read_only_and_then_a_space_in_tmpdir_is_no_harm(tmp_path, needs_stan):
    entry, cache = compile_program(source_of("learning")).parent, tmp_path / "cache"
    shutil.copytree(entry, cache / entry.name)
    before = contents(read_only(cache))
    (spaced := tmp_path / "my tmp").mkdir()
    env = {"CAUSALCOG_CACHE": cache, "CXX": "no-such-compiler", "TMPDIR": spaced}
    as_user(tmp_path, "run", needs_stan, FIT, check=True, env=env)
    assert (tmp_path / FIT).exists()
    assert contents(cache) == before


def test_compiling_with_a_space_in_tmpdir(tmp_path, needs_stan):
    (spaced := tmp_path / "my tmp").mkdir()
    env = {"CAUSALCOG_CACHE": tmp_path / "cache", "TMPDIR": spaced}
    assert "Set TMPDIR" in message(as_user(tmp_path, "run", needs_stan, FIT, env=env))


@pytest.mark.parametrize("missing", [{"CXX": "no-such-compiler"}, {"CMDSTAN": "nowhere"}])
def test_a_missing_compiler_or_cmdstan(tmp_path, needs_stan, missing):
    env = {"CAUSALCOG_CACHE": tmp_path / "cache"} | missing
    output = run([*CAUSALCOG, "run", needs_stan, FIT], tmp_path, check=False, env=env)
    assert "conda install -c conda-forge cmdstan" in output
    assert "Traceback" not in output


def test_a_factorial_study_needs_no_stan(tmp_path):
    env = {"CAUSALCOG_CACHE": tmp_path / "cache", "CMDSTAN": "nowhere", "CXX": "no-such-compiler"}
    study = write_study(tmp_path, two_by_two(), **FACTORS)
    assert "Report: " in run([*CAUSALCOG, "run", study], tmp_path, env=env)
    assert not (tmp_path / "cache").exists()
    assert not (tmp_path / "results/_stan").exists()


def test_ctrl_c(tmp_path):
    asked, release = threading.Event(), threading.Event()

    def stall(_):
        asked.set()
        release.wait(60)

    with serving(stall) as address:
        command = [*CAUSALCOG, "run", remote_study(tmp_path, address, b"")]
        with started(command, tmp_path, NO_MIRROR) as process:
            wait_until(asked.is_set, process)
            os.killpg(process.pid, signal.SIGINT)
            said = "".join(process.communicate())
        release.set()
    assert message(said).startswith("Interrupted.")
    assert process.returncode == 130
    assert not list(tmp_path.glob(".snakemake/locks/*"))


@pytest.mark.parametrize("words", [["check"], ["run"], ["run", "--dry-run"]], ids=" ".join)
def test_a_closed_pipe(finished, words):
    with started([*CAUSALCOG, *words, "study.yaml"], finished) as process:
        process.stdout.close()
        assert "the pipe was closed" in message(process.stderr.read())


def test_a_full_disk(tmp_path):
    """On a small file system of the test's own, which is enlarged for the second run."""
    private = ["unshare", "--mount", "--map-root-user"]
    if not shutil.which("unshare") or subprocess.run([*private, "true"]).returncode:
        pytest.skip("needs `unshare`, to mount a small file system")
    (tmp_path / "results").mkdir()
    script = """
        mount -t tmpfs -o size=200k none results
        "$@" && exit 1
        echo ENLARGED && mount -o remount,size=100m results && "$@"
    """
    command = [*CAUSALCOG, "run", write_study(tmp_path, two_by_two(), **FACTORS)]
    first, second = run([*private, "sh", "-c", script, "sh", *command], tmp_path).split("ENLARGED")
    assert "is full. Free some space" in message(first)
    assert "Report: " in second
