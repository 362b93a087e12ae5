"""The last words of a run: where the report is, or what went wrong."""

import atexit
import sys
import time
from pathlib import Path

from causalcog.workflow.job import FAILED

STARTED = time.time()
RESULTS = Path("results")


def _say_last(text: str) -> None:
    """At exit, since Snakemake still writes lines of its own after its handlers."""
    if text:
        atexit.register(print, f"\n{text}", file=sys.stderr)


def _from_this_run(pattern: str) -> list[Path]:
    return [path for path in sorted(RESULTS.glob(pattern)) if path.stat().st_mtime >= STARTED]


def announce_results(reports: list[str]) -> None:
    targets = [*_from_this_run("*/recovery/recovery.csv"), *_from_this_run("*/calibration.csv")]
    folders = [path.parent for path in targets]
    made = folders or [Path(report) for report in reports if Path(report).exists()]
    _say_last("\n".join(f"{'Results' if folders else 'Report'}: {path.resolve()}" for path in made))


def announce_failures() -> None:
    messages = []
    for path in _from_this_run("*/logs/*.log"):
        if message := path.read_text(encoding="utf-8").partition(f"\n{FAILED}")[2].strip():
            messages.append(f"{message}\n(log: {path})")
    _say_last("\n\n".join(messages))
