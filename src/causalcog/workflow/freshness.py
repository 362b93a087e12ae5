"""Which of a folder's results were made from today's data, settings and code. It only reads."""

import time
from collections.abc import Callable
from pathlib import Path

from causalcog.workflow.digests import checksum
from causalcog.workflow.receipts import Receipt, job_name, read_receipts


class Freshness:
    """The receipts of one results folder, parted into the current and the stale.

    `digest_now` gives the digest that a receipt's job would have if it ran today.
    """

    def __init__(self, folder: Path, digest_now: Callable[[Receipt], str | None]) -> None:
        self.folder, self.digest_now, self.receipts = folder, digest_now, read_receipts(folder)
        intact = (name for receipt in self.receipts for name in receipt.intact(folder))
        self.dates = {name: (folder / name).stat().st_mtime for name in intact}
        self.stale = [receipt for receipt in self.receipts if not self._holds(receipt)]
        for receipt in self.stale:  # the list grows, as staleness passes downstream
            made = {str(folder / name) for name in receipt.outputs}
            readers = (one for one in self.receipts if not made.isdisjoint(one.read))
            self.stale += [one for one in readers if one not in self.stale]

    def _holds(self, receipt: Receipt) -> bool:
        # Snakemake refuses to build on a file that is dated in the future.
        whole = all(self.dates.get(name, float("inf")) <= time.time() for name in receipt.outputs)
        same = all(checksum(Path(path)) == then for path, then in receipt.read.items())
        return whole and same and receipt.digest == self.digest_now(receipt)

    def is_current(self, job: str) -> bool:
        """Say whether the job with that name has run, and need not run again."""
        current = (one for one in self.receipts if one not in self.stale)
        return any(job_name(one.rule, one.wildcards) == job for one in current)

    def accept_touched(self, since: float) -> None:
        """Record as current the jobs whose outputs `--touch` has dated after `since`."""
        for receipt in self.stale:
            outputs = (self.folder / name for name in receipt.outputs if name in self.dates)
            if any(path.stat().st_mtime >= since for path in outputs):
                receipt.digest = self.digest_now(receipt) or ""
                receipt.read = {path: checksum(Path(path)) for path in receipt.read}
                receipt.save(self.folder)
