"""Digests of what a rule depends on. As parameters, they rerun it when the content changes.

Snakemake alone sees no imported module or included file, and misses data replaced by an older file.
"""

import ast
import hashlib
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from causalcog.files import PACKAGE, ROOT, sha256

SCRIPTS = ROOT / "workflow" / "scripts"


def file_digest(paths: Iterable[Path | str]) -> str:
    """A missing file counts too. The rule that reads it will say what is wrong."""
    parts = (sha256(Path(path)) if Path(path).is_file() else "missing" for path in paths)
    return hashlib.sha256(" ".join(parts).encode()).hexdigest()[:16]


@cache
def _imported(source: Path) -> list[Path]:
    names = []
    for node in ast.parse(source.read_bytes()).body:
        if isinstance(node, ast.ImportFrom):
            names += [str(node.module), *(f"{node.module}.{alias.name}" for alias in node.names)]
        elif isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
    ours = (name.split(".")[1:] for name in names if name.startswith("causalcog."))
    return [
        path for parts in ours if (path := PACKAGE.joinpath(*parts).with_suffix(".py")).is_file()
    ]


def code_files(script: str) -> list[Path]:
    """A script, and every module of this package that it imports, however indirectly."""
    found = [SCRIPTS / f"{script}.py"]
    for source in found:
        found += [path for path in dict.fromkeys(_imported(source)) if path not in found]
    if PACKAGE / "report" / "pages.py" in found:
        found += sorted((PACKAGE / "report" / "templates").iterdir())
    return found


@cache
def code(script: str) -> str:
    return file_digest(code_files(script))
