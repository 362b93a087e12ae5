"""`causalcog run`: Snakemake, in this process, with its own options and a quiet terminal."""

import argparse
import json
import os
import sys
import tempfile
from contextlib import redirect_stderr
from io import StringIO
from pathlib import Path

from platformdirs import user_cache_path
from snakemake import cli
from snakemake.exceptions import print_exception

from causalcog.commands.terminal import Terminal
from causalcog.errors import UserError
from causalcog.files import ROOT
from causalcog.study.load import BUNDLED, find_study

TARGETS = ("all", "data", "recovery", "calibration")
# Options whose value may itself be a YAML file, or look like a study.
TAKE_A_FILE = (
    "--configfiles",
    "--profile",
    "--workflow-profile",
    "--directory",
    "--report-metadata",
    "-d",
)
LOUD = ("dryrun", "verbose", "printshellcmds", "debug_dag", "debug", "show_failed_logs", "logger")


def _is_study(word: str, before: list[str]) -> bool:
    """Wherever it stands. Snakemake would take one that follows `--config a=1` for another value."""
    option = next((one for one in reversed(before) if one.startswith("-")), "")
    if word.startswith("-") or (
        word.partition("=")[0].isidentifier() and "=" in word and not Path(word).is_file()
    ):
        return False
    if option != "--" and any(
        name.startswith(option) for name in TAKE_A_FILE if option and option != "--config"
    ):
        if before[-1] == option:
            return False
        if "--configfiles".startswith(option) and Path(word).is_file():
            return b"kind" in Path(word).read_bytes()
    if word in BUNDLED or word.lower().endswith((".yaml", ".yml")):
        return True
    return not option and word not in TARGETS and not word.startswith(("results/", "data/"))


def arguments_for(words: list[str]) -> tuple[list[str], list[str]]:
    """Snakemake's arguments, and settings to add to its `--config`, of which it keeps only the last."""
    is_study = [_is_study(word, words[:at]) for at, word in enumerate(words)]
    studies = [str(find_study(word).resolve()) for word, study in zip(words, is_study) if study]
    rest = [word for word, study in zip(words, is_study) if not study]
    options, targets = (
        (rest[: rest.index("--")], rest[rest.index("--") :]) if "--" in rest else (rest, [])
    )

    ours = argparse.ArgumentParser(prog="causalcog run", add_help=False, allow_abbrev=False)
    ours.add_argument("--config", "-C", nargs="*", action="extend", default=[])
    ours.add_argument("--profile", "--profil", "--profi", "--prof", action="append", default=[])
    found, options = ours.parse_known_args(options)
    for profile in found.profile:
        options += [
            "--profile",
            str(ROOT / "workflow" / "profiles" / "slurm") if profile == "slurm" else profile,
        ]
    if studies:
        found.config.append(f"studies={json.dumps(studies, ensure_ascii=False)}")
    return ["--snakefile", str(ROOT / "Snakefile"), *options, *targets], found.config


def _require_writable(folder: Path, advice: str) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise UserError(
            f"Cannot write to {folder.absolute()}: {error.strerror}. {advice}"
        ) from None


def run(words: list[str]) -> int:
    argv, config = arguments_for(words)
    try:
        with redirect_stderr(said := StringIO()):  # it names its profiles
            parser, args = cli.parse_args(argv)
    except (Exception, SystemExit) as error:
        if isinstance(error, SystemExit) and not error.code:
            raise
        raise UserError((said.getvalue().splitlines() or [str(error)])[-1]) from None
    args.config = [*(args.config or []), *config]
    if args.cores is None and args.jobs is None:
        args.cores = cli.parse_cores("all")
    _require_writable(Path(args.directory or os.curdir), "Run it from a folder of your own.")
    _require_writable(
        user_cache_path("snakemake"), "Set XDG_CACHE_HOME to a folder that you can write to."
    )

    def execute() -> bool:
        try:
            return bool(cli.args_to_api(args, parser))
        except BrokenPipeError:
            raise
        except Exception as error:
            print_exception(error)
            return False

    if args.quiet is not None or any(getattr(args, flag) for flag in LOUD):
        succeeded = execute()
        sys.stdout.flush()
        return not succeeded
    return not Terminal(Path(args.directory or os.curdir)).watch(execute)
