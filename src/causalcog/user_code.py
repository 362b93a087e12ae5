"""Users' own Python files: loading their functions, and pointing at their lines."""

import runpy
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from pathlib import Path
from typing import Any

from causalcog.errors import UserError
from causalcog.side_files import files_opened, noting_files


def load_function(file: str, name: str) -> Callable:
    """Return the function of that name in a file. Whatever it raises becomes a plain error."""
    path = Path(file)
    if not path.is_file():
        raise UserError(f"There is no file {path}, which should hold the function {name!r}.")
    # Two users' files may each have a `helper` of their own, which must be imported afresh.
    theirs = {str(one.resolve()) for one in files_opened()}
    for module_name, module in list(sys.modules.items()):
        if getattr(module, "__dict__", {}).get("__file__") in theirs:
            del sys.modules[module_name]
    with _running(path):
        function = runpy.run_path(file).get(name)
    if not callable(function):
        raise UserError(f"{path} has no function named {name!r}.")

    @wraps(function, updated=())
    def guarded(*arguments: Any, **named: Any) -> Any:
        with _running(path):
            return function(*arguments, **named)

    return guarded


@contextmanager
def _running(path: Path) -> Iterator[None]:
    """Let a file import its neighbours, note what it reads, and say where it fails."""
    search, caching = sys.path.copy(), sys.dont_write_bytecode
    sys.path.insert(0, str(path.resolve().parent))
    sys.dont_write_bytecode = True  # Python's cache would miss an edit of the same size and second
    try:
        with noting_files(path):
            yield
    except SyntaxError as error:
        raise UserError(f"{error.filename}, line {error.lineno}: {error.msg}") from None
    except (Exception, SystemExit) as error:
        own = {one.resolve() for one in (path, *files_opened(path))}
        frames = traceback.extract_tb(error.__traceback__)
        last = next((one for one in frames[::-1] if Path(one.filename).resolve() in own), None)
        where = f"{last.filename}, line {last.lineno}" if last else path
        line = f", in `{last.line}`" if last else ""
        raise UserError(f"{where}: {type(error).__name__}: {str(error)[:300]}{line}") from None
    finally:
        sys.path[:], sys.dont_write_bytecode = search, caching
