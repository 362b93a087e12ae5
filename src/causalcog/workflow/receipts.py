"""Each job's receipt: what it read, what it wrote, and the digest of what it depended on.

Receipts stay with a study's results. So they say what is current, and which files are causalcog's
own, wherever the folder goes and whatever became of `.snakemake/`.
"""

import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from causalcog.errors import UserError
from causalcog.files import RECORDS, remove, sha256, typed_twin, write_text
from causalcog.validation import Strict

UNDER_WAY = ""  # in place of a digest, until the job ends


class Receipt(Strict):
    rule: str
    wildcards: dict[str, str]
    digest: str = UNDER_WAY
    finished: float = 0
    inputs: list[str] = []  # paths are from the study's folder, which may be renamed
    outputs: dict[str, str] = {}  # with each one's SHA-256

    def place(self, folder: Path) -> Path:
        return folder / RECORDS / "receipts" / f"{receipt_name(self.rule, self.wildcards)}.json"

    def save(self, folder: Path) -> None:
        write_text(self.model_dump_json(indent=1), self.place(folder))

    def claim(self, folder: Path, paths: Iterable[Path | str]) -> None:
        """Before writing, so that what a killed job leaves is still known to be ours."""
        for path in map(Path, paths):
            for own in (path, *[typed_twin(path)] * (path.suffix == ".csv")):
                self.outputs[str(own.relative_to(folder))] = UNDER_WAY
        self.save(folder)

    def finish(self, folder: Path, digest: str) -> None:
        written = {name: folder / name for name in self.outputs if (folder / name).exists()}
        self.outputs = {
            n: sha256(path) if path.is_file() else "folder" for n, path in written.items()
        }
        self.digest, self.finished = digest, time.time()
        self.save(folder)

    def wrote(self, folder: Path, name: str) -> bool:
        """Whether that file is there, just as this job left it."""
        path = folder / name
        if name not in self.outputs or not path.exists():
            return False
        return path.is_dir() or self.outputs[name] in (UNDER_WAY, sha256(path))


def receipt_name(rule: str, wildcards: dict[str, str]) -> str:
    return "-".join([rule, *(wildcards[key] for key in sorted(wildcards) if key != "study")])


def read_receipts(folder: Path) -> list[Receipt]:
    """In the order that their jobs ended."""
    receipts = []
    for path in (folder / RECORDS / "receipts").glob("[!.]*.json"):
        with suppress(ValueError, OSError):  # its files then pass for the user's, which is safe
            receipts.append(Receipt.model_validate_json(path.read_bytes()))
    return sorted(receipts, key=lambda receipt: receipt.finished)


def start_receipt(folder: Path, rule: str, wildcards: dict[str, str]) -> Receipt:
    """Clears away what the same job wrote before, beside its declared outputs."""
    receipt = Receipt(rule=rule, wildcards=wildcards)
    with suppress(ValueError, OSError):
        earlier = Receipt.model_validate_json(receipt.place(folder).read_bytes())
        for name in earlier.outputs:
            if earlier.wrote(folder, name):
                remove(folder / name)
    return receipt


def refuse_to_overwrite(paths: Iterable[Path]) -> None:
    if paths := list(paths):
        more = f" and {len(paths) - 1} more" * (len(paths) > 1)
        raise UserError(
            f"{paths[0]}{more}: causalcog did not write this, or it has been edited since, and a "
            "run would replace it. Move it, or give the study another `name`."
        )
