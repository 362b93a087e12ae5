"""What every script rule is wrapped in: a log, a receipt, and plain errors."""

import logging
import os
import resource
import shutil
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from threadpoolctl import threadpool_limits

from causalcog.errors import UserError, in_plain_words
from causalcog.workflow.digests import job_digest
from causalcog.workflow.receipts import Receipt, refuse_to_overwrite, start_receipt

FAILED = "FAILED: "
NEARLY_FULL = 4 * 2**20  # bytes
log = logging.getLogger("causalcog")


@dataclass(frozen=True)
class Job:
    folder: Path  # the study's results
    receipt: Receipt

    def claim(self, paths: Iterable[Path]) -> None:
        """For files that the rule cannot declare, since their names depend on the results."""
        paths = list(paths)
        refuse_to_overwrite(filter(os.path.lexists, paths))
        self.receipt.claim(self.folder, paths)


@contextmanager
def job(snakemake: Any) -> Iterator[Job]:
    """For a rule whose outputs are a study's results."""
    with logged(snakemake):
        folder = Path(snakemake.log[0]).parents[1]
        digest = job_digest(snakemake.rule, dict(snakemake.params.items()))
        receipt = start_receipt(folder, snakemake.rule, dict(snakemake.wildcards.items()))
        inputs = (path for path in map(Path, snakemake.input) if path.is_relative_to(folder))
        receipt.inputs = [str(path.relative_to(folder)) for path in inputs]
        receipt.claim(folder, snakemake.output)
        yield Job(folder, receipt)
        receipt.finish(folder, digest)


@contextmanager
def logged(snakemake: Any) -> Iterator[None]:
    """A failure ends the log with its message, which the Snakefile shows when the run stops."""
    name = str(snakemake.wildcards.get("study", snakemake.rule))
    try:
        _start_logging(Path(snakemake.log[0]), name)
        log.debug("rule %s started", snakemake.rule)
        # Threaded BLAS sums in another order, and one changed bit changes a whole chain.
        with threadpool_limits(1):
            yield
        log.debug("rule %s took %.1f CPU s and %.0f MB", snakemake.rule, *_usage())
    except KeyboardInterrupt:
        sys.exit(130)
    except Exception as error:
        message = str(error)
        if trouble := _disk_trouble(error):
            message = trouble
            print(f"{FAILED}{name}: {message}", file=sys.stderr)  # the log may be on that disk too
        elif not isinstance(error, UserError):
            log.debug("unexpected error", exc_info=True)
            message = f"Rule {snakemake.rule} met an unexpected {error!r:.500}."
        log.debug("\n%s%s: %s", FAILED, name, message)
        sys.exit(1)


def _start_logging(path: Path, name: str) -> None:
    to_file = logging.FileHandler(path, mode="w", encoding="utf-8")
    to_file.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
    to_screen = logging.StreamHandler()
    to_screen.setFormatter(logging.Formatter(f"{name}: %(message)s"))
    to_screen.setLevel(logging.INFO)
    log.setLevel(logging.DEBUG)
    log.handlers = [to_file, to_screen]
    for library in ("py.warnings", "cmdstanpy", "matplotlib"):
        logging.getLogger(library).handlers = [to_file]
    logging.captureWarnings(True)
    logging.raiseExceptions = False


def _usage() -> tuple[float, float]:
    """CPU seconds and peak memory. Snakemake's `benchmark:` polls, and misses short jobs."""
    uses = [resource.getrusage(who) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)]
    unit = 2**20 if sys.platform == "darwin" else 2**10
    return sum(u.ru_utime + u.ru_stime for u in uses), max(u.ru_maxrss for u in uses) / unit


def _disk_trouble(error: Exception) -> str | None:
    """Stan and the compiler fail in their own ways on a full disk, so look as well as ask."""
    if isinstance(error, OSError) and (words := in_plain_words(error)):
        return words
    if not isinstance(error, UserError):
        for folder in (os.curdir, tempfile.gettempdir()):
            with suppress(OSError):
                if shutil.disk_usage(folder).free < NEARLY_FULL:
                    place = Path(folder).resolve()
                    return f"The disk that holds {place} is full. Free some space and run again."
    return None
