"""Where the bundled files are, and writing files so that none is ever half done."""

import hashlib
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

PACKAGE = Path(__file__).resolve().parent
# A wheel carries the workflow inside the package; a checkout has it at the top.
ROOT = PACKAGE / "bundle" if (PACKAGE / "bundle").is_dir() else PACKAGE.parents[1]
# In the folder of a run. Each study's results hold what causalcog knows of them in RECORDS.
DATA, RESULTS, RECORDS = Path("data"), Path("results"), ".causalcog"


def typed_twin(table: Path | str) -> Path:
    """Where the typed copy of a CSV under results/<name>/ is kept."""
    parts = Path(table).with_suffix(".feather").parts
    # Rules give paths from results/ on, where the study may itself be named `results`.
    top = 2 if parts[0] == RESULTS.name else len(parts) - parts[::-1].index(RESULTS.name) + 1
    return Path(*parts[:top], RECORDS, *parts[top:])


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@contextmanager
def atomic(path: Path | str) -> Iterator[Path]:
    """Give a scratch path for a file or folder, and move it to `path` once it is complete."""
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".partial-{os.getpid()}-{path.name}")
    for sibling in path.parent.glob(".partial-*"):
        if sibling.name.split("-", 2)[-1] == path.name:  # left by a run that was killed
            remove(sibling)
    try:
        yield scratch
        scratch.replace(path)
    finally:
        remove(scratch)


def remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    path.unlink(missing_ok=True)


def write_text(text: str, path: Path | str) -> None:
    with atomic(path) as scratch:
        scratch.write_text(text, encoding="utf-8")
