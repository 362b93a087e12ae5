"""A run shows its progress, then its answer or its one message. The rest goes to a file."""

import logging
import os
import re
import signal
import sys
import threading
import time
from collections.abc import Callable
from contextlib import chdir, suppress
from pathlib import Path
from typing import Any, TextIO

from tqdm import tqdm

from causalcog.progress import LINE
from causalcog.workflow.ending import ENDING
from causalcog.workflow.job import FAILED

LOG = Path(".snakemake", "log", "causalcog.log")
PATIENCE = 2  # seconds before anything is shown
BETWEEN_LINES = 20  # seconds, where the output is a file
BAR = "{desc} |{bar:20}| {n}/{total}{postfix}"
# Snakemake's errors that users meet, and what to say in their place.
REWORDED = {
    "cannot be locked": "Another run is using this folder. If none is, run once with --unlock.",
    r"(?s)Write-protected output.*affected files:\s+(\S+)": r"Cannot write to \1: it is read-only.",
    r"No rule to produce (\S+)": r"No rule makes \1 for the studies of this run.",
}


def _reworded(error: str) -> str:
    found = ((re.search(pattern, error), words) for pattern, words in REWORDED.items())
    return next((match.expand(words) for match, words in found if match), error)


class Terminal:
    """The quiet display of a run in `folder`. It follows Snakemake through its log."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.log = folder.absolute(), (folder / LOG).absolute()
        self.running: dict[int, tuple[float, str, Path]] = {}  # by job: its start, name and log
        self.done, self.total, self.errors = 0, 0, list[str]()
        self.idle, self.interrupted, self.over = False, False, threading.Event()
        self.first_seen: dict[tuple, float] = {}

    def watch(self, execute: Callable[[], bool]) -> bool:
        """Call `execute` with standard error sent to the log, and return whether it succeeded."""
        self.log.parent.mkdir(parents=True, exist_ok=True)
        logging.getLogger("snakemake.logging").addFilter(self._notice)
        signal.signal(signal.SIGINT, self._interrupt)
        with os.fdopen(os.dup(2), "w") as screen, self.log.open("a+", errors="replace") as log:
            start = log.tell()
            os.dup2(log.fileno(), 2)  # the descriptor, so that jobs write there too
            painter = threading.Thread(target=self._show_progress, args=[screen], daemon=True)
            painter.start()
            try:
                succeeded = execute()
            finally:
                self.over.set()
                painter.join()
                sys.stderr.flush()
                os.dup2(screen.fileno(), 2)
            log.seek(start)
            self._conclude(succeeded, log.read())
        return succeeded

    def _interrupt(self, *_: Any) -> None:
        self.interrupted = True
        raise KeyboardInterrupt

    def _notice(self, record: logging.LogRecord) -> bool:
        """Follow the jobs and errors in Snakemake's log. As a filter, it lets all through."""
        fields = record.__dict__
        match str(fields.get("event")):
            case "job_info" if fields["log"]:
                name = " ".join(
                    filter(None, [fields["wildcards"].get("study"), fields["rule_name"]])
                )
                self.running[fields["jobid"]] = (
                    time.time(),
                    name,
                    Path(fields["log"][0].split(" (")[0]),
                )
            case "job_finished":
                self.running.pop(fields["job_id"], None)
            case "progress":
                self.done, self.total = fields["done"], fields["total"]
            case "run_info":
                self.total = self.total or fields.get("stats", {}).get("total", 0)
        self.idle |= str(record.msg).startswith("Nothing to be done")
        if record.levelno >= logging.ERROR and record.msg:
            self.errors.append(str(record.msg).strip())
        return True

    def _conclude(self, succeeded: bool, log: str) -> None:
        if self.interrupted:
            ENDING.failures.clear()
            raise KeyboardInterrupt
        if succeeded and self.idle:
            with chdir(self.folder):
                ENDING.note_results()
        elif succeeded and not self.total:  # such as --unlock or --lint, whose words are the point
            sys.stderr.write(log)
        elif not succeeded and not ENDING.failures:
            unlogged = re.findall(f"^{FAILED}(.*)", log, re.MULTILINE)  # as on a full disk
            cause = next(iter([*unlogged, *self.errors]), log.strip())
            ENDING.failures.append(f"{_reworded(cause)}\n(log: {self.log})")
        ENDING.say()

    def _status(self) -> tuple[str, int, int, str]:
        """Return what is running, its steps done and in all, and the time left in words.

        These are of the job that has run longest and counts its steps, or else of the whole run.
        """
        jobs = sorted(self.running.values())
        for start, name, path in jobs:
            with suppress(OSError):
                text = path.read_text(errors="replace") if path.stat().st_mtime >= start - 1 else ""
                if "compiling the" in text:
                    return f"{name}: about a minute, the first time only", self.done, self.total, ""
                if lines := LINE.findall(text):
                    what, done, total = lines[-1][0].strip(), int(lines[-1][1]), int(lines[-1][2])
                    elapsed = time.time() - self.first_seen.setdefault(
                        (name, start, what), time.time()
                    )
                    left = (
                        f"about {tqdm.format_interval(elapsed * (total - done) / done)} left"
                        if 0 < done < total
                        else ""
                    )
                    return f"{name}: {what}", done, total, left
        return ", ".join(name for _, name, _ in jobs[:2]) or "starting", self.done, self.total, ""

    def _show_progress(self, screen: TextIO) -> None:
        last_printed = time.time()
        self.over.wait(PATIENCE)
        with (
            suppress(OSError),
            tqdm(file=screen, leave=False, bar_format=BAR, total=1, disable=None, delay=0.1) as bar,
        ):
            while not self.over.wait(0.25):
                what, done, total, left = self._status()
                if not bar.disable:
                    bar.desc, bar.n, bar.total, bar.postfix = what, done, max(total, done, 1), left
                    bar.update(0)
                elif time.time() > last_printed + BETWEEN_LINES:
                    print(
                        f"{what}, {done} of {total}{left and ', '}{left}", file=screen, flush=True
                    )
                    last_printed = time.time()
