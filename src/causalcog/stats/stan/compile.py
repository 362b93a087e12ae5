"""Compiling Stan programs once, into a cache that concurrent runs share."""

import hashlib
import logging
import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

import cmdstanpy
from filelock import FileLock
from platformdirs import user_cache_path

from causalcog.errors import UserError
from causalcog.files import ROOT, atomic

INCLUDE = re.compile(r"^\s*#include (\S+)$", re.MULTILINE)
INSTALL = (
    "Install CmdStan with its compiler, and activate that environment:\n"
    "  conda install -c conda-forge cmdstan\n"
    "In a checkout, `make env` does so, in .conda/. For a CmdStan of your own (2.37 or later), "
    "set CMDSTAN to its folder; it needs make and a C++ compiler."
)
# These come last, where they overrule the -O2 of conda's compilers. None ties a program to a CPU.
FLAGS = "-O3 -DSTAN_NO_RANGE_CHECKS -fno-math-errno --param=inline-unit-growth=100"
log = logging.getLogger(__name__)


def source_of(program: str) -> Path:
    """Return the path of the named Stan program."""
    return ROOT / "stan" / f"{program}.stan"


def program_text(source: Path) -> str:
    """Return a program with its included files pasted in: all that its executable depends on."""
    text = source.read_text(encoding="utf-8")
    return INCLUDE.sub(lambda found: program_text(source.parent / found[1]), text)


def compile_program(source: Path) -> Path:
    """Return the path of the cached executable, compiling it first if no run has done so."""
    try:
        cmdstan = Path(cmdstanpy.cmdstan_path()).resolve()
    except ValueError:
        raise UserError(f"CmdStan was not found. {INSTALL}") from None

    text = program_text(source)
    stanc = subprocess.run([cmdstan / "bin" / "stanc", "--version"], capture_output=True, text=True)
    # An executable loads libraries from its CmdStan, so the place counts as well as the version.
    key = hashlib.sha256(f"{text}{FLAGS}{stanc.stdout}{cmdstan}".encode()).hexdigest()[:16]
    cache = Path(os.environ.get("CAUSALCOG_CACHE") or user_cache_path("causalcog"))
    executable = cache / key / source.stem
    if executable.exists():  # with no lock, so that a cache that is read-only will do
        return executable
    try:
        executable.parent.mkdir(parents=True, exist_ok=True)
        lock = FileLock(executable.with_suffix(".lock")).acquire()
    except OSError as error:
        raise UserError(
            f"Cannot write to the cache {cache}: {error.strerror}. Set CAUSALCOG_CACHE to a folder "
            "that you can write to."
        ) from None
    with lock:
        if not executable.exists():
            _compile(text, executable)
    return executable


def _compile(text: str, executable: Path) -> None:
    """Compile in a temporary folder, so that the executable appears whole or not at all."""
    _require_compiler()
    if " " in tempfile.gettempdir():
        raise UserError(
            f"Stan cannot compile in {tempfile.gettempdir()!r}, which has a space. Set TMPDIR to "
            "a folder with none."
        )
    log.info("compiling the %s model (about a minute, the first time only)", executable.name)
    with tempfile.TemporaryDirectory() as folder, atomic(executable) as scratch:
        copy = Path(folder, f"{executable.name}.stan")
        copy.write_text(text, encoding="utf-8")
        shutil.copy(
            cmdstanpy.compile_stan_file(copy, cpp_options={"CPPFLAGS_OPTIM": FLAGS}), scratch
        )


def _require_compiler() -> None:
    """Raise a `UserError` unless both make and a C++ compiler can be found."""
    for variable, default in (("MAKE", "make"), ("CXX", "g++")):
        program = (os.environ.get(variable) or default).split()[0]
        if not shutil.which(program):
            raise UserError(f"Stan needs {program!r} to compile, and it was not found. {INSTALL}")
