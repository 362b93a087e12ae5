"""Each job's receipt: checksums of what it read and wrote, and the digest that it started with.

Receipts stay with a study's results. So they say what is current, and which files are causalcog's
own, wherever the folder goes and whatever became of `.snakemake/`.
"""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from pydantic import BaseModel

from causalcog.errors import UserError
from causalcog.files import RECORDS, content, write_text


class Receipt(BaseModel):
    """What one job did. A job that failed, or whose inputs changed under it, has no digest."""

    rule: str
    wildcards: dict[str, str] = {}
    digest: str = ""
    read: dict[str, str] = {}  # by path from the folder of the run
    outputs: dict[str, str] = {}  # by path from the study's folder

    def place(self, folder: Path) -> Path:
        """Return the file that holds this receipt."""
        return folder / RECORDS / "receipts" / f"{job_name(self.rule, self.wildcards)}.json"

    def save(self, folder: Path) -> None:
        write_text(self.model_dump_json(indent=1), self.place(folder))

    def intact(self, folder: Path) -> list[str]:
        """Name the outputs that are still just as the job left them."""
        return [name for name, made in self.outputs.items() if content(folder / name) == made]


def job_name(rule: str, wildcards: Mapping[str, str]) -> str:
    """Name a job, uniquely among those of its study."""
    return "-".join([rule, *(value for key, value in sorted(wildcards.items()) if key != "study")])


def read_receipts(folder: Path, name: str = "[!.]*") -> list[Receipt]:
    """Read all of a folder's receipts, or the one of the job with that name."""
    receipts = []
    for path in sorted((folder / RECORDS / "receipts").glob(f"{name}.json")):
        with suppress(ValueError, OSError):  # its files then pass for the user's, which is safe
            receipts.append(Receipt.model_validate_json(path.read_bytes()))
    return receipts


def refuse_to_overwrite(paths: Iterable[Path]) -> None:
    """Stop if there are any of these files, which are in the way and are not causalcog's."""
    if paths := list(paths):
        more = f" and {len(paths) - 1} more" * (len(paths) > 1)
        raise UserError(
            f"{paths[0]}{more}: causalcog did not write this, or it has been edited since, and a "
            "run would replace it. Move it, or give the study another `name`."
        )
