"""Where the bundled files are, and writing files so that none is ever half done."""

import hashlib
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain, count
from pathlib import Path

PACKAGE = Path(__file__).resolve().parent
# A wheel carries the workflow inside the package; a checkout has it at the top.
ROOT = PACKAGE / "bundle" if (PACKAGE / "bundle").is_dir() else PACKAGE.parents[1]
# In the folder of a run. Each study's results hold what causalcog knows of them in RECORDS.
DATA, RESULTS, RECORDS = Path("data"), Path("results"), ".causalcog"
SQLITE = (".db", ".sqlite", ".sqlite3")


def source_of(module: str) -> Path:
    """Return the file of one of our modules, given its full name."""
    return PACKAGE.parent.joinpath(*module.split(".")).with_suffix(".py")


def shortened(path: Path) -> Path:
    """Return a path from the folder of the run if it is inside, so that the folder can move."""
    path = path.resolve()
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path


def with_journals(path: Path) -> list[Path]:
    """Return a data file and, for SQLite, those beside it that may hold its latest rows."""
    journals = [Path(f"{path}{ending}") for ending in ("-wal", "-journal")]
    # A database with another suffix gets its format from the study file's `name`.
    return [path, *(one for one in journals if path.suffix.lower() in SQLITE or one.is_file())]


def sha256(path: Path) -> str:
    """Return the checksum of a file."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def content(path: Path) -> str:
    """Return the checksum of a file or of a folder's list of names, or say that it has none."""
    try:
        if path.is_dir():
            names = sorted(one.name for one in path.iterdir() if not one.name.startswith("."))
            return hashlib.sha256(ascii(names).encode()).hexdigest()
        return sha256(path)
    except OSError:
        return "unreadable"


def free_name(path: Path) -> Path:
    """Return `path` or, if that is taken, the first free one that ends in -2, -3 and so on."""
    numbered = (path.with_stem(f"{path.stem.removesuffix('-1')}-{n}") for n in count(2))
    return next(one for one in chain([path], numbered) if not os.path.lexists(one))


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
    """Delete a file or a whole folder, if there is one."""
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    path.unlink(missing_ok=True)


def write_text(text: str, path: Path | str) -> None:
    """Write a text file in UTF-8, whole or not at all."""
    with atomic(path) as scratch:
        scratch.write_text(text, encoding="utf-8")
