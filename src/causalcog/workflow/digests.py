"""One digest of all that a job depends on, by content: its settings, users' files and our code.

Snakemake alone sees no imported module, and misses data that are replaced by an older file.
"""

import hashlib
import json
import re
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from causalcog.analyses.listing import source_of
from causalcog.files import PACKAGE, ROOT, sha256
from causalcog.user_code import with_imports

SCRIPTS = ROOT / "workflow" / "scripts"
IMPORT = re.compile(r"^ *from causalcog([\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)
BOOKKEEPING = ("workflow", "analyses.listing")  # no result depends on these
PATH_KEYS = ("path", "prepare", "published", "models", "learners")
PROGRAMS = {"fit": ["ratings"], "curves": ["learning"], "rank_truths": ["ratings", "learning"]}


@cache
def content(path: Path) -> str:
    """A missing file counts too. The rule that reads it will say what is wrong."""
    try:
        return sha256(path)
    except OSError:
        return "unreadable"


@cache
def _imported(source: Path) -> list[Path]:
    names = []
    for module, members in IMPORT.findall(source.read_text(encoding="utf-8")):
        names += [module, *(f"{module}.{member}" for member in re.findall(r"\w+", members))]
    ours = (name[1:] for name in names if name and not name[1:].startswith(BOOKKEEPING))
    return [path for name in ours if (path := source_of(name)).is_file()]


def code_files(rule: str, analyses: Iterable[str] = ()) -> list[Path]:
    """A rule's script and analyses, and all that they import of ours, however indirectly."""
    script = SCRIPTS / f"{rule}.py"
    found = [script if script.exists() else SCRIPTS / "analyse.py", *map(source_of, analyses)]
    for source in found:
        found += [path for path in dict.fromkeys(_imported(source)) if path not in found]
    if rule == "report":
        found += sorted((PACKAGE / "report" / "templates").glob("*.html"))
    for program in PROGRAMS.get(rule, []):
        found += [ROOT / "stan" / f"{program}.stan"]
        included = re.findall(r"#include (\S+)", found[-1].read_text(encoding="utf-8"))
        found += [ROOT / "stan" / name for name in included]
    return found


def _by_content(value: Any, is_path: bool = False) -> Any:
    """Settings with each file's content in place of its path, which a move would change."""
    if isinstance(value, BaseModel):
        value = value.model_dump(mode="json")
    if isinstance(value, Mapping):  # as pairs, since order can matter
        return [(k, _by_content(v, is_path or k in PATH_KEYS)) for k, v in value.items()]
    if isinstance(value, list | tuple):
        return [_by_content(one, is_path) for one in value]
    if is_path and isinstance(value, str) and (path := Path(value)).is_absolute():
        return [path.name, *map(content, with_imports(path) if path.suffix == ".py" else [path])]
    return value


def job_digest(rule: str, params: Mapping[str, Any]) -> str:
    settings = {name: params[name] for name in sorted(params) if name != "captions"}
    code = list(map(content, code_files(rule, params.get("analyses", ()))))
    return hashlib.sha256(json.dumps([_by_content(settings), code]).encode()).hexdigest()
