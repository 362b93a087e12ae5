"""One digest of a job's settings, of the user's files that they name, and of our own code.

Snakemake alone sees no imported module, and misses data that are replaced by an older file.
"""

import hashlib
import json
import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any

from pydantic_core import to_jsonable_python

from causalcog.files import PACKAGE, ROOT, content, source_of, with_journals

SCRIPTS = ROOT / "workflow" / "scripts"
IMPORT = re.compile(r"^ *from (causalcog[\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)
BOOKKEEPING = ("causalcog.workflow.job", "causalcog.workflow.paths")  # no result depends on these
PATH_KEYS = ("path", "prepare", "published", "models", "learners")  # their values name files

checksum = cache(content)  # many jobs share a file, which a process need read only once


@cache
def _imported(source: Path) -> list[Path]:
    names = []
    for module, members in IMPORT.findall(source.read_text(encoding="utf-8")):
        names += [module, *(f"{module}.{member}" for member in re.findall(r"\w+", members))]
    science = (name for name in names if not name.startswith(BOOKKEEPING))
    return [path for path in map(source_of, science) if path.is_file()]


def stan_files(program: str) -> list[Path]:
    """Return a Stan program's source file, and those that it includes."""
    source = ROOT / "stan" / f"{program}.stan"
    included = re.findall(r"#include (\S+)", source.read_text(encoding="utf-8"))
    return [source, *(source.parent / name for name in included)]


def code_files(rule: str, params: Mapping[str, Any]) -> list[Path]:
    """Return all our code that a rule runs: its script, and what that imports, however indirectly.

    The params `modules` and `programs` name what it loads by other means.
    """
    found = [SCRIPTS / f"{rule}.py", *map(source_of, params.get("modules", ()))]
    for source in found:
        found += [path for path in dict.fromkeys(_imported(source)) if path not in found]
    if PACKAGE / "report" / "templating.py" in found:
        found += sorted((PACKAGE / "report" / "templates").glob("*.html"))
    return found + [path for name in params.get("programs", ()) for path in stan_files(name)]


def named_files(settings: Any, are_paths: bool = False) -> Iterator[Path]:
    """Yield the user's files that some settings name. Receipts hold those that they open."""
    if isinstance(settings, Mapping):
        for key, value in settings.items():
            if key not in ("columns", "labels", "constants", "rows", "describe"):  # users' own keys
                yield from named_files(value, are_paths or key in PATH_KEYS)
    elif isinstance(settings, list):
        for value in settings:
            yield from named_files(value, are_paths)
    elif are_paths and isinstance(settings, str):
        yield from with_journals(Path(settings))


def job_digest(rule: str, params: Iterable[tuple[str, Any]]) -> tuple[str, list[Path]]:
    """Return the digest for a rule with these params, and the files whose content went into it."""
    settings = to_jsonable_python({name: one for name, one in params if name != "captions"})
    files = [*code_files(rule, settings), *named_files(settings)]
    text = json.dumps([settings, list(map(checksum, files))])
    return hashlib.sha256(text.encode()).hexdigest(), files
