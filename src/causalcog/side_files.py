"""Noting the files that users' own code reads, since results depend on them too."""

import ast
import os
import sys
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from importlib.util import source_from_cache
from pathlib import Path

from causalcog.files import PACKAGE, content, shortened, with_journals

# What libraries read for themselves is no input of a study.
SYSTEM = (sys.prefix, sys.base_prefix, str(PACKAGE), "/proc", "/sys", "/dev", "/etc", "/usr")
LIBRARIES = {"site-packages", ".cache", ".config"}
LISTINGS = ("os.listdir", "os.scandir")

_opened: defaultdict[Path, dict[Path, str | None]] = defaultdict(dict)  # by script; None if written
_running: list[Path] = []


def _note(script: Path, path: Path, written: bool = False) -> None:
    if path.parent.name == "__pycache__":
        path = Path(source_from_cache(str(path))) if path.suffix == ".pyc" else Path(os.devnull)
    if LIBRARIES.isdisjoint(path.parts) and not any(map(path.resolve().is_relative_to, SYSTEM)):
        for one in with_journals(shortened(path)):
            is_new = one not in _opened[script]
            if is_new or written:
                _opened[script][one] = None  # first, since taking its checksum opens it again
                _opened[script][one] = None if written else content(one)


def _hear(event: str, arguments: tuple) -> None:
    if _running and event in ("open", "sqlite3.connect", *LISTINGS):
        by_import = event in LISTINGS and "importlib" in sys._getframe(1).f_code.co_filename
        if not by_import and not isinstance(arguments[0], int):
            written = event == "open" and bool(arguments[2] & os.O_WRONLY)
            _note(_running[-1], Path(os.fsdecode(arguments[0] or os.curdir)), written)


@cache
def _listen() -> None:
    sys.addaudithook(_hear)


@contextmanager
def noting_files(script: Path) -> Iterator[None]:
    """Note each file that Python opens, and each folder that it lists, as an input of `script`."""
    _listen()
    _running.append(script)
    try:
        yield
    finally:
        _running.pop()


def note_named_files(script: Path) -> None:
    """Note the files that a script names in quotes, which a C library may open unseen."""
    sources = (path for path in files_opened(script) if path.suffix == ".py" and path.is_file())
    nodes = (node for source in sources for node in ast.walk(ast.parse(source.read_bytes())))
    for text in [one.value for one in nodes if isinstance(one, ast.Constant)]:
        for folder in (Path(), script.parent) if isinstance(text, str) else ():
            if os.path.isfile(path := folder / str(text)):  # noqa: PTH113 (any text is safe here)
                _note(script, path)


def files_opened(script: Path | None = None) -> dict[Path, str]:
    """Return the checksum, when first read, of each file that one script or any has read."""
    records = [_opened[script]] if script else _opened.values()
    return {path: then for record in records for path, then in record.items() if then}
