"""Noting the files that users' own code reads, since results depend on them too."""

import ast
import os
import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from importlib.util import source_from_cache
from pathlib import Path

from causalcog.files import PACKAGE, content, shortened, with_journals

# What libraries read for themselves is no input of a study.
SYSTEM = (sys.prefix, sys.base_prefix, str(PACKAGE), "/proc", "/sys", "/dev", "/etc", "/usr")
LIBRARIES = {"site-packages", ".cache", ".config"}
LISTINGS = ("os.listdir", "os.scandir")
FILE_NAME = re.compile(r"[^\n\0]{1,200}\.[A-Za-z]\w{0,7}")
# In place of the checksum that a file had when it was opened.
OUTPUT, AS_LEFT = "only written", "whatever it holds at the end"

_opened: defaultdict[Path, dict[Path, str]] = defaultdict(dict)  # by the user's script
_running: list[Path] = []


def _inputs_at(path: Path) -> list[Path]:
    """Return the files that a path stands for, or none if it is a library's."""
    if path.parent.name == "__pycache__":
        path = Path(source_from_cache(str(path))) if path.suffix == ".pyc" else Path(os.devnull)
    is_ours = LIBRARIES.isdisjoint(path.parts) and not any(
        map(path.resolve().is_relative_to, SYSTEM)
    )
    return with_journals(shortened(path)) if is_ours else []


def _hear(event: str, arguments: tuple) -> None:
    if not _running or event not in ("open", "sqlite3.connect", *LISTINGS):
        return
    by_import = event in LISTINGS and "importlib" in sys._getframe(1).f_code.co_filename
    if by_import or isinstance(arguments[0], int):
        return
    flags = arguments[2] if event == "open" else os.O_RDONLY if event in LISTINGS else os.O_RDWR
    record = _opened[_running[-1]]
    for path in _inputs_at(Path(os.fsdecode(arguments[0] or os.curdir))):
        if path not in record:
            # Entered first, since taking its checksum opens it again.
            record[path] = OUTPUT if flags & (os.O_TRUNC | os.O_WRONLY) else AS_LEFT
            record[path] = record[path] if flags & os.O_ACCMODE else content(path)
        elif flags & os.O_ACCMODE and record[path] != OUTPUT:
            record[path] = AS_LEFT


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


def _named(script: Path) -> Iterator[Path]:
    """Yield the files that a script names in quotes. It may look for them, or open them from C."""
    for source in [path for path in _opened[script] if path.suffix == ".py"]:
        with suppress(OSError, SyntaxError, ValueError):
            nodes = ast.walk(ast.parse(source.read_bytes()))
            texts = (str(one.value) for one in nodes if isinstance(one, ast.Constant))
            for name in filter(FILE_NAME.fullmatch, texts):
                yield from (*_inputs_at(Path(name)), *_inputs_at(script.parent / name))


def files_opened(script: Path | None = None) -> dict[Path, str]:
    """Return the checksum of each file that one script, or any, has depended on so far."""
    found: dict[Path, str] = {}
    for one in [script] if script else list(_opened):
        found |= _opened[one] | {path: AS_LEFT for path in _named(one) if path not in _opened[one]}
    return {
        path: content(path) if was == AS_LEFT else was
        for path, was in found.items()
        if was != OUTPUT
    }
