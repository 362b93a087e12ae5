"""What every script rule is wrapped in: a log, progress on the screen, and plain errors."""

import errno
import logging
import os
import resource
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from threadpoolctl import threadpool_limits

from causalcog.errors import UserError

FAILED = "FAILED: "
NEARLY_FULL = 4 * 2**20  # bytes
log = logging.getLogger("causalcog")


@contextmanager
def job(snakemake: Any) -> Iterator[None]:
    """A failure ends the log with its message, which the Snakefile shows when the run stops."""
    name = str(snakemake.wildcards.get("study", snakemake.rule))
    try:
        _start_logging(Path(snakemake.log[0]), name)
        log.debug("rule %s started", snakemake.rule)
        # Threaded BLAS sums in another order, and one changed bit changes a whole chain.
        with threadpool_limits(1):
            yield
        log.debug("rule %s took %.1f CPU s and %.0f MB", snakemake.rule, *_usage())
    except Exception as error:
        message = str(error)
        if full := _full_disk(error):
            message = f"The disk that holds {full} is full. Free some space and run again."
            print(f"{name}: {message}", file=sys.stderr)  # the log may be on that disk too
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
    for library in ("py.warnings", "cmdstanpy"):
        logging.getLogger(library).handlers = [to_file]
    logging.captureWarnings(True)
    logging.raiseExceptions = False


def _usage() -> tuple[float, float]:
    """CPU seconds and peak memory, of this process and its children."""
    uses = [resource.getrusage(who) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)]
    unit = 2**20 if sys.platform == "darwin" else 2**10
    return sum(u.ru_utime + u.ru_stime for u in uses), max(u.ru_maxrss for u in uses) / unit


def _full_disk(error: Exception) -> str | None:
    """Stan and the compiler fail in their own ways on a full disk, so look as well as ask."""
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
        written = error.filename2 or error.filename
        return str(Path(written).parent.resolve()) if written else "these results"
    if not isinstance(error, UserError):
        for folder in (os.curdir, tempfile.gettempdir()):
            with suppress(OSError):
                if shutil.disk_usage(folder).free < NEARLY_FULL:
                    return str(Path(folder).resolve())
    return None
