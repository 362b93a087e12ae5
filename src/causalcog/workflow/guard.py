"""Guarding a results folder: no file of the user's is replaced, and no stale result stays put."""

import os
import re
from collections.abc import Collection, Iterable
from contextlib import suppress
from pathlib import Path

from pydantic import BaseModel

from causalcog.errors import UserError
from causalcog.files import RECORDS, content, free_name, remove, write_text
from causalcog.study.load import BUNDLED
from causalcog.validation import read_yaml
from causalcog.workflow.freshness import Freshness
from causalcog.workflow.receipts import Receipt, read_receipts, refuse_to_overwrite

FORMAT = 3
OUTDATED = "outdated"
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

    `reserved` names the files in the folder that causalcog's rules may write.
    """

    def __init__(self, freshness: Freshness, owner: Owner, reserved: Collection[str]) -> None:
        self.freshness, self.folder, self.owner = freshness, freshness.folder, owner
        self.record, self.earlier_owner = self.folder / RECORDS / "owner.json", None
        with suppress(OSError, ValueError):
            self.earlier_owner = Owner.model_validate_json(self.record.read_bytes())
        recorded = [name for receipt in freshness.receipts for name in receipt.outputs]
        self.inherited = self._inherited(recorded)
        if self.record.exists() or recorded:
            reserved = [name for name in reserved if not name.startswith("logs/")]
        self.in_the_way = [
            self.folder / name
            for name in dict.fromkeys([*reserved, *recorded])
            if os.path.lexists(self.folder / name)
            and not (name.startswith(RECORDS) or name in freshness.dates or name in self.inherited)
        ]

    def _inherited(self, recorded: list[str]) -> set[str]:
        """Name the results of an earlier version or another study, which are kept whole."""
        if before := self.earlier_owner:
            another = before.study_file != self.owner.study_file and before.data != self.owner.data
            names = recorded if another or before.format < FORMAT else []
            return {name for name in names if os.path.lexists(self.folder / name)}
        logs = (log.read_bytes() for log in self.folder.glob("logs/*.log"))
        if recorded or not any(map(OUR_LOG.match, logs)):
            return set()
        found = (path for pattern in WITHOUT_RECEIPTS for path in self.folder.glob(pattern))
        return {str(path.relative_to(self.folder)) for path in found}

    @property
    def is_tidy(self) -> bool:
        """Whether jobs can write to the folder as it stands."""
        return self.earlier_owner == self.owner and not (self.freshness.stale or self.in_the_way)

    def check(self) -> None:
        """Stop if a run would replace a file of the user's, or the results of another study."""
        before = self.earlier_owner.study_file if self.earlier_owner else self.owner.study_file
        if before != self.owner.study_file and _name_in(before) == self.folder.name:
            raise UserError(
                f"{self.folder} holds the results of {before}, which has the same `name` as "
                f"{self.owner.study_file}. Rename one, or run it in another folder."
            )
        refuse_to_overwrite(self.in_the_way)

    def tidy(self) -> None:
        """Set stale results aside, so that none outlives its inputs even if the run then fails."""
        if self.inherited:
            self._move(self.inherited, free_name(self.folder / "earlier-1"))
        stale = self.freshness.receipts if self.inherited else self.freshness.stale
        names = [name for receipt in stale for name in receipt.intact(self.folder)]
        waiting = _outdated(self.folder)
        for name in {*names} & {*waiting.intact(self.folder / OUTDATED)}:
            remove(self.folder / OUTDATED / name)
        waiting.outputs |= self._move(names, self.folder / OUTDATED)
        waiting.save(self.folder / RECORDS / OUTDATED)
        for receipt in stale:
            receipt.place(self.folder).unlink(missing_ok=True)
        self.sign()

    def sign(self) -> None:
        """Record whose folder this is."""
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
