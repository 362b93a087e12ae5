"""A study's results folder: whose it is, what in it is current, and setting aside what is not."""

import os
import re
import time
from collections.abc import Callable, Collection
from contextlib import suppress
from itertools import count
from pathlib import Path

from causalcog.errors import UserError
from causalcog.files import RECORDS, remove, write_text
from causalcog.validation import Strict
from causalcog.workflow.receipts import Receipt, read_receipts, refuse_to_overwrite

OUTDATED = "outdated"
# What is ours in a folder with no receipts: version 1 kept none, and `cp -r *` leaves them behind.
WITHOUT_RECEIPTS = (
    *("clean.csv", "simulated-*.csv", "posterior.nc", "unconverged.nc", "report.html"),
    *("tables/*.csv", "figures/*.png", "figures/*.pdf", "logs/*.log", "stan/*"),
    *("recovery/**/*.*", "calibration.csv", "parts/*"),
)
OUR_LOG = re.compile(rb"[\d :,-]{23} rule \w+ started")


class Owner(Strict):
    format: int = 2
    study_file: str  # from the folder of the run, or a bundled study's name
    data: list[str]  # digests


class Folder:
    def __init__(self, path: Path, owner: Owner) -> None:
        self.path, self.owner, self.receipts = path, owner, read_receipts(path)
        self.current: list[Receipt] = []
        self.intact = {n for one in self.receipts for n in one.outputs if one.wrote(path, n)}
        self.record = path / RECORDS / "owner.json"
        self.inherited: set[str] = set()  # results that may not be this study's, to be kept whole

    def check_ownership(
        self, reserved: Collection[str], named_alike: Callable[[str], bool]
    ) -> None:
        """`reserved` is what a run may write. `named_alike` tests a study file for this name."""
        if before := self._recorded_owner():
            if before.study_file != self.owner.study_file:
                if named_alike(before.study_file):
                    raise UserError(
                        f"{self.path} holds the results of {before.study_file}, which has the "
                        f"same `name` as {self.owner.study_file}. Rename one, or run it in "
                        "another folder."
                    )
                if before.data != self.owner.data:  # not simply moved
                    self.inherited = self.intact
        elif not self.receipts and any(
            OUR_LOG.match(log.read_bytes()) for log in self.path.glob("logs/*.log")
        ):
            found = (path for pattern in WITHOUT_RECEIPTS for path in self.path.glob(pattern))
            self.inherited = {str(path.relative_to(self.path)) for path in found}
        if self.record.exists() or self.receipts:
            reserved = [name for name in reserved if not name.startswith("logs/")]
        ours = self.intact | self.inherited
        edited = [name for one in self.receipts for name in one.outputs if RECORDS not in name]
        refuse_to_overwrite(
            path
            for name in dict.fromkeys([*reserved, *edited])
            if name not in ours and os.path.lexists(path := self.path / name)
        )

    def _recorded_owner(self) -> Owner | None:
        with suppress(OSError, ValueError):
            return Owner.model_validate_json(self.record.read_bytes())
        return None

    def survey(self, wanted: Callable[[Receipt], str | None]) -> None:
        """A receipt is current if its digest is the one wanted, and so are those of its inputs."""
        made: set[str] = set()
        for receipt in self.receipts:
            whole = self.intact.issuperset(receipt.outputs) and made.issuperset(receipt.inputs)
            if whole and not self.inherited and receipt.digest == wanted(receipt):
                self.current.append(receipt)
                made |= set(receipt.outputs)
        with suppress(OSError):
            self._put_times_in_order()

    def _put_times_in_order(self) -> None:
        """Snakemake goes by files' times, which a copy shuffles and a fast clock postdates."""
        now = time.time_ns()
        for receipt in self.receipts:
            present = [self.path / name for name in receipt.outputs if name in self.intact]
            inputs = [self.path / name for name in receipt.inputs if receipt in self.current]
            newest = max((path.stat().st_mtime_ns for path in inputs), default=0)
            for path in (
                one for own in present for one in (own, *own.glob(".snakemake_timestamp"))
            ):
                if not newest <= path.stat().st_mtime_ns <= now:
                    os.utime(path, ns=(newest or now, newest or now))

    @property
    def is_tidy(self) -> bool:
        all_current = not self.inherited and len(self.current) == len(self.receipts)
        return all_current and self._recorded_owner() == self.owner

    def tidy(self) -> None:
        """At the start of a run, so that nothing outlives its inputs even if the run then fails."""
        if self.is_tidy:
            return
        if self.inherited:
            names = (self.path / f"earlier-{number}" for number in count(1))
            self._move(self.inherited, next(path for path in names if not path.exists()))
        stale = [receipt for receipt in self.receipts if receipt not in self.current]
        names_of_stale = {name for one in stale for name in one.outputs} & self.intact
        moved = self._move(names_of_stale - self.inherited, self.path / OUTDATED)
        if moved:
            with (self.path / RECORDS / OUTDATED).open("a", encoding="utf-8") as listing:
                listing.writelines(f"{name}\n" for name in moved)
        for receipt in stale:
            receipt.place(self.path).unlink(missing_ok=True)
        write_text(self.owner.model_dump_json(), self.record)

    def _move(self, names: Collection[str], target: Path) -> list[str]:
        for name in names:
            if name.startswith(RECORDS):
                remove(self.path / name)
            else:
                (target / name).parent.mkdir(parents=True, exist_ok=True)
                (self.path / name).replace(target / name)
        for inner in sorted(
            {one for name in names for one in Path(name).parents[:-1]}, reverse=True
        ):
            with suppress(OSError):  # unless it is empty
                (self.path / inner).rmdir()
        return [name for name in names if not name.startswith(RECORDS)]


def clear_outdated(folder: Path) -> None:
    """Once there is a new report. Anything that the user has put there stays."""
    listing = folder / RECORDS / OUTDATED
    for name in listing.read_text(encoding="utf-8").splitlines() if listing.exists() else []:
        remove(folder / OUTDATED / name)
    for inner, _, _ in (folder / OUTDATED).walk(top_down=False):
        with suppress(OSError):
            inner.rmdir()
    listing.unlink(missing_ok=True)
