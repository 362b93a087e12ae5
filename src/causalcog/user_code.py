"""Users' own Python files: loading their functions, and pointing at their lines."""

import ast
import runpy
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import wraps
from pathlib import Path
from typing import Any

from causalcog.errors import UserError


def with_imports(path: Path) -> list[Path]:
    """A file, and those beside it or in folders there that it imports, however indirectly."""
    found = [path]
    for source in found:
        with suppress(OSError, SyntaxError, ValueError):  # loading it will say what is wrong
            for node in ast.walk(ast.parse(source.read_bytes())):
                found += [one for one in _imported(node, source, path.parent) if one not in found]
    return found


def _imported(node: ast.AST, source: Path, top: Path) -> Iterator[Path]:
    if isinstance(node, ast.Import):
        names = [alias.name for alias in node.names]
    elif isinstance(node, ast.ImportFrom):
        names = [f"{node.module or ''}.{alias.name}".strip(".") for alias in node.names]
        top = source.parents[node.level - 1] if node.level else top
    else:
        return
    for name in names:
        place = top
        for part in name.split("."):
            place /= part
            yield from filter(Path.is_file, [place.with_suffix(".py"), place / "__init__.py"])


@contextmanager
def _beside(path: Path) -> Iterator[None]:
    """Let a file import its neighbours."""
    search, caching = sys.path.copy(), sys.dont_write_bytecode
    sys.path.insert(0, str(path.parent))
    sys.dont_write_bytecode = True  # Python's cache would miss an edit of the same size and second
    try:
        yield
    finally:
        sys.path[:], sys.dont_write_bytecode = search, caching


def load_function(file: str, name: str) -> Callable:
    """The function of that name in a file. Whatever it raises becomes a plain error."""
    path = Path(file)
    if not path.is_file():
        raise UserError(f"There is no file {path}, which should hold the function {name!r}.")
    # Two users' files may each have a `helper` of their own.
    for neighbour in with_imports(path)[1:]:
        module = ".".join(neighbour.relative_to(path.parent).with_suffix("").parts)
        sys.modules.pop(module.removesuffix(".__init__"), None)
    with _own_errors(path), _beside(path):
        function = runpy.run_path(file).get(name)
    if not callable(function):
        raise UserError(f"{path} has no function named {name!r}.")

    @wraps(function, updated=())
    def guarded(*arguments: Any, **named: Any) -> Any:
        with _own_errors(path), _beside(path):
            return function(*arguments, **named)

    return guarded


@contextmanager
def _own_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except SyntaxError as error:
        raise UserError(f"{error.filename}, line {error.lineno}: {error.msg}") from None
    except (Exception, SystemExit) as error:
        own = set(map(str, with_imports(path)))
        frames = [one for one in traceback.extract_tb(error.__traceback__) if one.filename in own]
        where = f"{frames[-1].filename}, line {frames[-1].lineno}" if frames else path
        line = f", in `{frames[-1].line}`" if frames else ""
        raise UserError(f"{where}: {type(error).__name__}: {str(error)[:300]}{line}") from None
