"""The last words of a run: the answer and where the report is, or what went wrong."""

import atexit
import sys
import time
from contextlib import suppress
from pathlib import Path

from causalcog.files import RESULTS
from causalcog.workflow.job import FAILED
from causalcog.workflow.paths import ANSWER, REPORT

STARTED = time.time()
studies: list[str] = []  # of this run
last_words: list[str] = []


@atexit.register
def _say_last_words() -> None:
    """At exit, since Snakemake still writes lines of its own after its handlers."""
    if last_words:
        with suppress(BrokenPipeError):
            print("\n" + "\n\n".join(last_words), file=sys.stderr)


def _from_this_run(pattern: str) -> list[Path]:
    return [path for path in sorted(RESULTS.glob(pattern)) if path.stat().st_mtime >= STARTED]


def announce_results() -> None:
    targets = [*_from_this_run("*/recovery/recovery.csv"), *_from_this_run("*/calibration.csv")]
    last_words[:] = [f"Results: {path.parent.resolve()}" for path in targets]
    for study in [] if targets else studies:
        answer, report = (Path(one.format(study=study)) for one in (ANSWER, REPORT))
        if report.exists() and answer.exists():
            kept = _from_this_run(f"{study}/earlier-*")
            notes = "".join(f"The results that were here before are in {path}.\n" for path in kept)
            last_words.append(f"{answer.read_text('utf-8')}{notes}Report: {report.resolve()}")


def announce_failures() -> None:
    last_words.clear()
    for path in _from_this_run("*/logs/*.log"):
        if message := path.read_text(encoding="utf-8").partition(f"\n{FAILED}")[2].strip():
            last_words.append(f"{message}\n(log: {path})")
