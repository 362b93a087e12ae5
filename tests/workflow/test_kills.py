"""A run that is killed picks up where it was."""

import threading

import pytest
from helpers import (
    CAUSALCOG,
    FACTORS,
    NO_MIRROR,
    SURFACE,
    causalcog,
    contents,
    remote_study,
    send,
    serving,
    simulated_ratings,
    started,
    table_bytes,
    two_by_two,
    wait_until,
)

pytestmark = pytest.mark.slow


def logged(path, words):
    return lambda: path.exists() and words in path.read_text()


@pytest.mark.parametrize("with_stan", [False, True])
def test_kills_and_a_second_run_at_once(tmp_path, with_stan):
    trials = simulated_ratings(**SURFACE, confidence=False) if with_stan else two_by_two()
    data = trials.to_csv(index=False).encode()
    stalled, release = threading.Event(), threading.Event()

    def stall_once(handler):
        if stalled.is_set():
            return send(handler, data)
        send(handler, data[:200], length=len(data))
        stalled.set()
        return release.wait(60)

    killed, results = tmp_path / "killed", tmp_path / "killed/results/study"
    env = NO_MIRROR | {"CAUSALCOG_CACHE": tmp_path / "cache"}
    in_stan = [
        logged(killed / "results/_stan/logs/compile-ratings-for-study.log", "compiling"),
        logged(results / "logs/fit.log", "sampling: 0"),
    ]
    moments = [stalled.is_set, *in_stan * with_stan, lambda: any(results.glob("figures/*"))]
    with serving(stall_once) as address:
        study = remote_study(killed, address, data, **{} if with_stan else FACTORS)
        for moment in moments:
            with started([*CAUSALCOG, "run", study], killed, env) as process:
                wait_until(moment, process)
                if moment == stalled.is_set:
                    second = causalcog(killed, "run", study, check=False, env=env)
                    assert "Another run is using this folder" in second
            release.set()
            causalcog(killed, "run", study, "--unlock", env=env)
        causalcog(killed, "run", study, env=env)
        causalcog(tmp_path, "run", study, env=env)
    assert not list(killed.rglob(".partial-*"))
    assert table_bytes(killed) == table_bytes(tmp_path)
    assert contents(results / "figures") == contents(tmp_path / "results/study/figures")
