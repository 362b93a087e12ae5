"""What every script rule is wrapped in: a log, a receipt, and plain errors."""

import gc
import logging
import os
import resource
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from threadpoolctl import threadpool_limits

from causalcog import IMPORTED_AT
from causalcog.errors import UserError, in_plain_words
from causalcog.files import RECORDS, RESULTS, content, remove
from causalcog.side_files import files_opened
from causalcog.workflow.digests import job_digest
from causalcog.workflow.receipts import Receipt, job_name, read_receipts, refuse_to_overwrite

FAILED = "FAILED: "
NEARLY_FULL = 4 * 2**20  # bytes
log = logging.getLogger("causalcog")


@dataclass(frozen=True)
class Job:
    """A running job. It writes to a draft of its study's folder, which is published at its end."""

    folder: Path
    draft: Path

    def drafted(self, output: Path | str) -> Path:
        """Return where to write a file that is to become `output`."""
        return self.draft / Path(output).relative_to(self.folder)

    def publish(self, receipt: Receipt, failed: bool = False) -> None:
        """Replace what this job made before with the draft.

        Checksums are recorded first, so that whatever a kill leaves is still known to be ours.
        """
        files = (path for path in sorted(self.draft.rglob("*")) if path.is_file())
        drafted = {str(path.relative_to(self.draft)): content(path) for path in files}
        before = read_receipts(self.folder, job_name(receipt.rule, receipt.wildcards))
        earlier = {name: one.outputs[name] for one in before for name in one.intact(self.folder)}
        public = (name for name in drafted.keys() - earlier if not name.startswith(RECORDS))
        refuse_to_overwrite(filter(os.path.lexists, map(self.folder.joinpath, sorted(public))))
        # After a failure, Snakemake puts back what was there before.
        receipt.outputs = earlier | drafted if failed else drafted
        for name in earlier.keys() & drafted if failed else earlier:
            (self.folder / name).unlink()
        receipt.save(self.folder)
        for name in drafted:
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            (self.draft / name).replace(self.folder / name)
        remove(self.draft)


@contextmanager
def job(snakemake: Any) -> Iterator[Job]:
    """Wrap the script of a rule whose outputs are results, and leave its receipt."""
    with logged(snakemake):
        folder, wildcards = Path(snakemake.log[0]).parents[1], dict(snakemake.wildcards.items())
        this = Job(folder, folder / RECORDS / f"draft-{job_name(snakemake.rule, wildcards)}")
        digest, sources = job_digest(snakemake.rule, snakemake.params.items())
        upstream = (Path(one) for one in snakemake.input if Path(one).is_relative_to(RESULTS))
        read = {str(path): content(path) for path in upstream if path.suffix}
        receipt = Receipt(rule=snakemake.rule, wildcards=wildcards, read=read)
        remove(this.draft)
        try:
            yield this
        except UserError:  # what it saved may show what went wrong
            this.publish(receipt, failed=True)
            raise
        receipt.read |= {str(path): checksum for path, checksum in files_opened().items()}
        dates = (path.stat().st_ctime for path in sources if path.exists())
        receipt.digest = digest if max(dates) < IMPORTED_AT else ""
        this.publish(receipt)


@contextmanager
def logged(snakemake: Any) -> Iterator[None]:
    """Wrap any script with a log. A failure ends it with the message that the run will show."""
    name = str(snakemake.wildcards.get("study", snakemake.rule))
    try:
        _start_logging(Path(snakemake.log[0]), name)
        log.debug("rule %s started", snakemake.rule)
        # Threaded BLAS sums in another order, and one changed bit changes a whole chain.
        with threadpool_limits(1):
            yield
        gc.freeze()  # the process is about to end, and need not search its heap for cycles first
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
    """Return CPU seconds and peak MB. Snakemake's `benchmark:` polls, and misses short jobs."""
    uses = [resource.getrusage(who) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)]
    unit = 2**20 if sys.platform == "darwin" else 2**10
    return sum(u.ru_utime + u.ru_stime for u in uses), max(u.ru_maxrss for u in uses) / unit


def _disk_trouble(error: Exception) -> str | None:
    """Say if a disk is full or read-only. Stan and the compiler fail in their own ways on one."""
    if isinstance(error, OSError) and (words := in_plain_words(error)):
        return words
    if not isinstance(error, UserError):
        for folder in (os.curdir, tempfile.gettempdir()):
            with suppress(OSError):
                if shutil.disk_usage(folder).free < NEARLY_FULL:
                    place = Path(folder).resolve()
                    return f"The disk that holds {place} is full. Free some space and run again."
    return None
