"""A run that fails says why, and one that is killed picks up where it was."""

import hashlib
import os
import shutil
import signal
import subprocess
import threading
import time

import pytest
from helpers import (
    NO_MIRROR,
    run,
    run_workflow,
    send,
    serving,
    simulated_ratings,
    table_bytes,
    workflow_command,
    write_study,
)

pytestmark = pytest.mark.heavy
DATA = simulated_ratings(confidence=False).to_csv(index=False).encode()


def remote_study(folder, address, checksum=None):
    file = {"url": f"{address}/data.csv", "sha256": checksum or hashlib.sha256(DATA).hexdigest()}
    return write_study(folder, files=[file])


def last_words(output):
    assert "Traceback" not in output
    return output.rsplit("\n\n", 1)[-1]


def test_bad_data_stop_the_run_before_compiling(tmp_path):
    output = run_workflow(
        tmp_path, write_study(tmp_path, DATA.replace(b"0.9", b"9", 1)), check=False
    )
    assert "column 'p_focal': '9' is off the scale" in last_words(output)
    assert "results/study/logs/clean_ratings.log" in last_words(output)
    assert "rule compile" not in output


def test_a_wrong_checksum(tmp_path):
    with serving(lambda handler: send(handler, DATA)) as address:
        study = remote_study(tmp_path, address, "0" * 64)
        output = run_workflow(tmp_path, study, check=False, env=NO_MIRROR)
    assert "the study file expects" in last_words(output)


def test_a_missing_compiler_or_cmdstan(tmp_path):
    study, fresh = write_study(tmp_path, DATA), {"CAUSALCOG_CACHE": tmp_path / "cache"}
    for missing in ({"CXX": "no-such-compiler"}, {"CMDSTAN": tmp_path / "nowhere"}):
        output = run_workflow(tmp_path, study, check=False, env=fresh | missing)
        assert "conda install -c conda-forge cmdstan" in last_words(output)


def test_an_unconverged_fit_gives_no_results(tmp_path):
    options = ["sampler={draws: 10}"]
    output = run_workflow(tmp_path, write_study(tmp_path, DATA), options=options, check=False)
    assert "did not converge" in last_words(output)
    assert (tmp_path / "results/study/unconverged.nc").exists()
    assert not (tmp_path / "results/study/posterior.nc").exists()


def start(folder, study, env):
    environment = {k: str(v) for k, v in (os.environ | env).items() if v is not None}
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    return subprocess.Popen(
        workflow_command(study), cwd=folder, env=environment, start_new_session=True, **quiet
    )


def wait_until(condition, process):
    while not condition():
        assert process.poll() is None, "the run ended first"
        time.sleep(0.01)


def kill(process):
    os.killpg(process.pid, signal.SIGKILL)
    process.wait()


def logged(path, words):
    return lambda: path.exists() and words in path.read_text()


@pytest.mark.parametrize("compiling", [False, pytest.param(True, marks=pytest.mark.slow)])
def test_kills_and_a_second_run_at_once(tmp_path, compiling):
    stalled, release = threading.Event(), threading.Event()

    def stall_once(handler):
        if stalled.is_set():
            return send(handler, DATA)
        send(handler, DATA[:2000], length=len(DATA))
        stalled.set()
        return release.wait(60)

    killed, results = tmp_path / "killed", tmp_path / "killed" / "results" / "study"
    env = NO_MIRROR | ({"CAUSALCOG_CACHE": tmp_path / "cache"} if compiling else {})
    moments = [
        stalled.is_set,
        *[logged(results / "logs/compile-ratings.log", "compiling")] * compiling,
        logged(results / "logs/fit.log", "sampled chain 1"),
        lambda: any(results.glob(".partial-*figures/*.png")),
    ]
    with serving(stall_once) as address:
        study = remote_study(killed, address)
        for moment in moments:
            process = start(killed, study, env)
            wait_until(moment, process)
            if moment == stalled.is_set:
                assert "Directory cannot be locked" in run_workflow(
                    killed, study, check=False, env=env
                )
            kill(process)
            release.set()
            run_workflow(killed, study, options=["--unlock"], env=env)
        run_workflow(killed, study, env=env)
        run_workflow(tmp_path, study, env=env)
    assert not list(killed.rglob(".partial-*"))
    assert table_bytes(killed) == table_bytes(tmp_path)
    assert (results / "figures/judgment.png").read_bytes() == (
        tmp_path / "results/study/figures/judgment.png"
    ).read_bytes()


def test_a_full_disk(tmp_path):
    """On a small file system of the test's own, which is enlarged for the second run."""
    private = ["unshare", "--mount", "--map-root-user"]
    if not shutil.which("unshare") or subprocess.run([*private, "true"]).returncode:
        pytest.skip("needs `unshare`, to mount a small file system")
    (tmp_path / "results").mkdir()
    script = """
        mount -t tmpfs -o size=1m none results
        "$@" && exit 1
        echo ENLARGED && mount -o remount,size=100m results && "$@"
    """
    command = workflow_command(write_study(tmp_path, DATA), options=["--until", "surfaces"])
    first, second = run([*private, "sh", "-c", script, "sh", *command], tmp_path).split("ENLARGED")
    assert "results/study/stan is full. Free some space" in last_words(first.strip())
    assert "(Rule: surfaces)" in second
