"""Guarding a results folder: no file of the user's is replaced, and no stale result stays put."""

import fcntl
import hashlib
import os
import re
import time
from collections.abc import Collection, Iterable
from contextlib import suppress
from pathlib import Path

from pydantic import BaseModel

from causalcog import IMPORTED_AT
from causalcog.errors import UserError
from causalcog.files import RECORDS, content, free_name, remove, write_text
from causalcog.study.load import BUNDLED
from causalcog.validation import read_yaml
from causalcog.workflow.digests import checksum
from causalcog.workflow.freshness import DigestNow, stale_receipts
from causalcog.workflow.receipts import Receipt, job_name, read_receipts, refuse_to_overwrite

FORMAT = 3
OUTDATED = "outdated"
EMPTY = hashlib.sha256().hexdigest()
# Results in a folder with no receipts: version 1 kept none, and `cp -r *` leaves them behind.
WITHOUT_RECEIPTS = (
    *("clean.csv", "simulated-*.csv", "posterior.nc", "unconverged.nc", "report.html"),
    *("tables/*.csv", "figures/*.png", "figures/*.pdf", "logs/*.log", "stan/*"),
    *("recovery/**/*.*", "calibration.csv", "parts/*"),
)
OUR_LOG = re.compile(rb"[\d :,-]{23} rule \w+ started")


class Owner(BaseModel):
    """The study that a results folder belongs to."""

    format: int = FORMAT
    study_file: str = ""  # from the folder of the run, or a bundled study's name
    data: list[str] = []  # checksums


class Guard:
    """What must be done to a folder before the jobs of `owner` write there.

    `reserved` holds the files that those jobs may write. Making a guard changes nothing.
    """

    def __init__(
        self, folder: Path, digest_now: DigestNow, owner: Owner, reserved: Iterable[Path]
    ) -> None:
        self.folder, self.digest_now, self.owner = folder, digest_now, owner
        self.record, self.earlier_owner = folder / RECORDS / "owner.json", None
        with suppress(OSError, ValueError):
            self.earlier_owner = Owner.model_validate_json(self.record.read_bytes())
        self.receipts = read_receipts(folder)
        recorded = [name for receipt in self.receipts for name in receipt.outputs]
        self.inherited = self._inherited(recorded)
        self.stale = (
            self.receipts if self.inherited else stale_receipts(folder, self.receipts, digest_now)
        )

        intact = {name for receipt in self.receipts for name in receipt.intact(folder)}
        dates = ((folder / name).stat().st_mtime for name in intact)
        self.ahead = max((date + 1 for date in dates if date > time.time()), default=0)
        # Once the folder is ours, so are its logs, which no receipt lists.
        ours = (RECORDS, "logs/") if self.record.exists() or recorded else RECORDS
        declared = (str(one.relative_to(folder)) for one in reserved if one.is_relative_to(folder))
        self.in_the_way = [
            folder / name
            for name in sorted({*declared, *recorded} - intact - self.inherited)
            if os.path.lexists(folder / name) and not name.startswith(ours)
            if not (
                name.startswith("logs/") and content(folder / name) == EMPTY
            )  # as `--touch` leaves
        ]
        self.is_tidy = self.earlier_owner == owner and not (self.stale or self.in_the_way)

    def _inherited(self, recorded: list[str]) -> set[str]:
        """Name the results of an earlier version or another study, which are kept whole."""
        if before := self.earlier_owner:
            another = before.study_file != self.owner.study_file and before.data != self.owner.data
            names = recorded if another or before.format < FORMAT else []
            return {name for name in names if os.path.lexists(self.folder / name)}
        logs = (log.read_bytes() for log in self.folder.glob("logs/*.log"))
        patterns = WITHOUT_RECEIPTS if not recorded and any(map(OUR_LOG.match, logs)) else ()
        found = (path for pattern in patterns for path in self.folder.glob(pattern))
        return {str(path.relative_to(self.folder)) for path in found}

    def is_current(self, job: str) -> bool:
        """Say whether the job with that name has run, and need not run again."""
        current = (one for one in self.receipts if one not in self.stale)
        return any(job_name(one.rule, one.wildcards) == job for one in current)

    def check(self, lock: Path) -> None:
        """Stop if a run would replace a user's file, another study's results or another run's.

        Snakemake locks only the files of its jobs, so runs also share a `lock` on the folder.
        """
        before = self.earlier_owner.study_file if self.earlier_owner else self.owner.study_file
        if before != self.owner.study_file and _name_in(before) == self.folder.name:
            raise UserError(
                f"{self.folder} holds the results of {before}, which has the same `name` as "
                f"{self.owner.study_file}. Rename one, or run it in another folder."
            )
        refuse_to_overwrite(self.in_the_way)
        self.lock = lock.open("a+")  # held until the run ends
        self._hold(fcntl.LOCK_SH if self.is_tidy else fcntl.LOCK_EX)

    def _hold(self, mode: int) -> None:
        try:
            fcntl.flock(self.lock, mode | fcntl.LOCK_NB)
        except OSError as error:  # some clusters' file systems have no locks, and go without
            if isinstance(error, BlockingIOError):
                raise UserError(f"Another run is using {self.folder}. Wait for it.") from None

    def tidy(self) -> bool:
        """Set stale results aside, so that none outlives its inputs, and say if there were any."""
        if not self.is_tidy:
            self._move(self.inherited, free_name(self.folder / "earlier-1"))
            names = [name for receipt in self.stale for name in receipt.intact(self.folder)]
            waiting = _outdated(self.folder)
            for name in {*names} & {*waiting.intact(self.folder / OUTDATED)}:
                remove(self.folder / OUTDATED / name)
            waiting.outputs |= self._move(names, self.folder / OUTDATED)
            waiting.save(self.folder / RECORDS / OUTDATED)
            for receipt in self.stale:
                receipt.place(self.folder).unlink(missing_ok=True)
            write_text(self.owner.model_dump_json(), self.record)
            self._hold(fcntl.LOCK_SH)
        self.ahead = 0
        return bool(self.stale or self.inherited)

    def accept_touched(self) -> None:
        """Record as current the jobs whose outputs `--touch` has just touched."""
        for receipt in self.stale if self.earlier_owner and not self.inherited else ():
            outputs = (self.folder / name for name in receipt.intact(self.folder))
            if any(path.stat().st_mtime >= IMPORTED_AT for path in outputs):
                receipt.digest = self.digest_now(receipt) or ""
                receipt.read = {path: checksum(Path(path)) for path in receipt.read}
                receipt.save(self.folder)
                write_text(self.owner.model_dump_json(), self.record)

    def _move(self, names: Collection[str], target: Path) -> dict[str, str]:
        """Move files into `target`, replacing nothing. Return their new names and checksums."""
        moved = {}
        for name in names:
            if name.startswith(RECORDS):  # a working copy, of no use without its job
                remove(self.folder / name)
            else:
                (place := free_name(target / name)).parent.mkdir(parents=True, exist_ok=True)
                moved[str(place.relative_to(target))] = content((self.folder / name).rename(place))
        _remove_empty_folders(self.folder, names)
        return moved


def _name_in(study_file: str) -> str | None:
    with suppress(UserError, AttributeError):
        return str(read_yaml(BUNDLED.get(study_file, Path(study_file))).get("name"))
    return None


def _outdated(folder: Path) -> Receipt:
    """Return the list of what was moved to outdated/, which is kept as a receipt of its own."""
    return next(iter(read_receipts(folder / RECORDS / OUTDATED)), Receipt(rule=OUTDATED))


def _remove_empty_folders(top: Path, names: Iterable[str]) -> None:
    for inner in sorted({one for name in names for one in Path(name).parents[:-1]}, reverse=True):
        with suppress(OSError):
            (top / inner).rmdir()


def clear_outdated(folder: Path) -> None:
    """Delete what was set aside, once there is a new report. The user's own changes stay."""
    names = [f"{OUTDATED}/{name}" for name in _outdated(folder).intact(folder / OUTDATED)]
    for name in names:
        remove(folder / name)
    _remove_empty_folders(folder, names)
    remove(folder / RECORDS / OUTDATED)
