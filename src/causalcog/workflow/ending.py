"""The last words of a run: the answer and where the report is, or what went wrong."""

import atexit
import sys
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from causalcog import IMPORTED_AT
from causalcog.errors import UserError, in_plain_words
from causalcog.files import DATA, RESULTS
from causalcog.workflow.job import FAILED
from causalcog.workflow.paths import (
    ANSWER,
    CALIBRATION,
    INDEX,
    RECOVERY_ANSWER,
    RECOVERY_REPORT,
    REPORT,
)


@dataclass
class Ending:
    """What a run will say last. The Snakefile's handlers fill it in."""

    studies: Collection[str] = ()
    targets: Callable[[], Collection[str]] = tuple
    was_current: Callable[[str, str], bool] = lambda study, job: False  # when the run began
    answers: list[str] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)

    def follow(self, studies: Collection[str], stamps: Any) -> None:
        """Take the studies of this run, and its targets, which are not known until it starts."""
        self.studies, self.was_current = studies, stamps.is_current
        self.targets = lambda: stamps.workflow.dag_settings.targets

    def note_results(self) -> None:
        """Note each study's answer and its report, or where the targets that were asked for are."""
        targets = self.targets()
        whole = not targets or not {"all", "index", INDEX}.isdisjoint(targets)
        places = [Path(target) for target in sorted(targets) if "/" in target]
        places += [DATA] * ("data" in targets)
        places += [RESULTS / CALIBRATION] * ("calibration" in targets)
        self.answers = []
        for study in self.studies:
            answer, report = (Path(one.format(study=study)) for one in (ANSWER, REPORT))
            found, page = (
                Path(one.format(study=study)) for one in (RECOVERY_ANSWER, RECOVERY_REPORT)
            )
            if "recovery" in targets and found.exists():
                self.answers.append(f"{found.read_text('utf-8')}Report: {page.resolve()}")
            kept = "".join(
                f"The results that were here before are in {path}.\n"
                for path in _from_this_run(f"{study}/earlier-*")
            )
            asked_for = (whole or report in places) and report.exists() and answer.exists()
            if asked_for and (
                _from_this_run(f"{study}/report.html")
                or any(self.was_current(study, rule) for rule in ("report", "collection_report"))
            ):
                self.answers.append(f"{answer.read_text('utf-8')}{kept}Report: {report.resolve()}")
                places = [place for place in places if place != report]
            elif kept:
                self.answers.append(kept.strip())
        if lines := [f"Results: {place.resolve()}" for place in places if place.exists()]:
            self.answers.append("\n".join(lines))

    def note_failures(self) -> None:
        """Note the message of each job that failed in this run, with its log."""
        logs = {  # by message, which jobs that share a task may have in common
            path.read_text("utf-8", "replace").partition(f"\n{FAILED}")[2].strip(): path
            for path in _from_this_run("*/logs/*.log")
        }
        self.failures = [f"{message}\n(log: {path})" for message, path in logs.items() if message]

    def say(self, before: str = "") -> None:
        """Print what has been noted, once."""
        said = ((self.answers, sys.stdout), (self.failures, sys.stderr))
        self.answers, self.failures = [], []
        for words, stream in said:
            if words:
                print(before + "\n\n".join(words), file=stream, flush=True)


ENDING = Ending()  # the Snakefile and the command share it


@atexit.register
def _say_last_words() -> None:
    """Speak at exit, since Snakemake still writes lines of its own after its handlers."""
    with suppress(BrokenPipeError):
        ENDING.say(before="\n")


def _from_this_run(pattern: str) -> list[Path]:
    return [path for path in sorted(RESULTS.glob(pattern)) if path.stat().st_mtime >= IMPORTED_AT]


@contextmanager
def plain_errors() -> Iterator[None]:
    """Stop with the message alone, where Snakemake would show a traceback of the Snakefile."""
    try:
        yield
    except UserError as error:
        sys.exit(str(error))
    except OSError as error:
        if words := in_plain_words(error):
            sys.exit(words)
        raise
