"""Which of a folder's results were made from today's data, settings and code. It only reads."""

import time
from collections.abc import Callable
from pathlib import Path

from causalcog.workflow.digests import checksum
from causalcog.workflow.receipts import Receipt

type DigestNow = Callable[[Receipt], str | None]  # what a receipt's job would have, run today


def stale_receipts(folder: Path, receipts: list[Receipt], digest_now: DigestNow) -> list[Receipt]:
    """Return the receipts of jobs that would not run the same today, or whose outputs changed."""

    def holds(receipt: Receipt) -> bool:
        return (
            receipt.intact(folder) == list(receipt.outputs)
            # Snakemake refuses to build on a file that is dated in the future.
            and all((folder / name).stat().st_mtime <= time.time() for name in receipt.outputs)
            and all(checksum(Path(path)) == then for path, then in receipt.read.items())
            and receipt.digest == digest_now(receipt)
        )

    stale = [receipt for receipt in receipts if not holds(receipt)]
    for receipt in stale:  # the list grows, as staleness passes downstream
        made = {str(folder / name) for name in receipt.outputs}
        stale += [one for one in receipts if one not in stale and not made.isdisjoint(one.read)]
    return stale
