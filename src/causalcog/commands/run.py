"""`causalcog run` runs Snakemake in this process, with its own options and a quiet terminal."""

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
from causalcog.files import DATA, RESULTS, ROOT
from causalcog.study.load import BUNDLED, find_study
from causalcog.validation import read_yaml

TARGETS = ("all", "index", "data", "recovery", "calibration")
# Options whose value may itself be a YAML file, or have the name of a bundled study.
TAKE_A_FILE = ("--configfiles", "--profile", "--workflow-profile", "--directory", "-d")
LOUD = ("dryrun", "verbose", "printshellcmds", "debug_dag", "debug", "show_failed_logs", "logger")
# Left to itself, Snakemake would take any folder named `default` for the workflow's profile.
OWN_OPTIONS = [
    f"--snakefile={ROOT / 'Snakefile'}",
    f"--workflow-profile={ROOT / 'profiles' / 'default' / 'config.yaml'}",
]
SLURM = ROOT / "workflow" / "profiles" / "slurm"


def _is_study(word: str, before: list[str]) -> bool:
    """Return whether a word of the command names a study, given the words before it.

    A study may stand anywhere. After `--forcerun a`, Snakemake would take it for another value.
    """
    is_setting = "=" in word and not Path(word).is_file()
    if is_setting or not (word in BUNDLED or word.lower().endswith((".yaml", ".yml"))):
        return False
    option = next((one for one in reversed(before) if one.startswith("-")), "--")
    if option in ("--", "--config", "--report"):  # each is also the start of a longer name
        return True
    if before[-1] == option:
        return not any(name.startswith(option) for name in (*TAKE_A_FILE, "--report-metadata"))
    if "--configfiles".startswith(option) and Path(word).is_file():  # it takes several
        return isinstance(keys := read_yaml(Path(word)), dict) and "kind" in keys
    return True


def _as_target(word: str, folder: Path) -> str | None:
    """Return a rule or a file to make as the rules spell it, or None if the word is neither."""
    path = Path(os.path.relpath(folder / word, folder))
    is_made = path.is_relative_to(RESULTS) or (path.is_relative_to(DATA) and len(path.parts) == 3)
    return str(path) if word in TARGETS or is_made else None


def parse(words: list[str]) -> tuple[argparse.ArgumentParser, argparse.Namespace]:
    """Return Snakemake's parser and arguments, with the studies and every `--config` added.

    Snakemake alone would keep only the last `--config`.
    """
    is_study = [_is_study(word, words[:at]) for at, word in enumerate(words)]
    studies = [word for word, study in zip(words, is_study) if study]
    rest = [word for word, study in zip(words, is_study) if not study]
    end = rest.index("--") if "--" in rest else len(rest)

    ours = argparse.ArgumentParser(prog="causalcog run", add_help=False, allow_abbrev=False)
    ours.add_argument("--config", "-C", nargs="*", action="extend", default=[])
    ours.add_argument("--profile", "--profil", "--profi", "--prof", action="append", default=[])
    found, options = ours.parse_known_args(rest[:end])
    options += [f"--profile={SLURM if one == 'slurm' else one}" for one in found.profile]
    try:
        with redirect_stderr(said := StringIO()):  # it names its profiles
            parser, args = cli.parse_args([*OWN_OPTIONS, *options])
    except (Exception, SystemExit) as error:
        if isinstance(error, SystemExit) and not error.code:
            raise
        raise UserError((said.getvalue().splitlines() or [str(error)])[-1]) from None

    settings = [*(args.config or []), *found.config]
    args.config = [one for one in settings if "=" in one]
    loose = [*args.targets, *(one for one in settings if "=" not in one), *rest[end + 1 :]]
    targets = {word: _as_target(word, Path(args.directory or os.curdir)) for word in loose}
    args.targets = [target for target in targets.values() if target]
    args.targets += ["tidy"] * any(Path(one).is_relative_to(RESULTS) for one in args.targets)
    if studies := studies + [word for word, target in targets.items() if not target]:
        paths = [str(find_study(word).resolve()) for word in studies]
        args.config.append(f"studies={json.dumps(paths, ensure_ascii=False)}")
    if args.cores is None and args.jobs is None:
        args.cores = cli.parse_cores("all")
    if args.executor in (None, "local"):  # its timers would hold up the exit by a second
        args.max_jobs_per_timespan = args.max_jobs_per_second = None
    return parser, args


def _require_writable(folder: Path, advice: str) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise UserError(
            f"Cannot write to {folder.absolute()}: {error.strerror}. {advice}"
        ) from None


def run(words: list[str]) -> int:
    """Run the workflow with the words that follow `causalcog run`, and return the exit status."""
    parser, args = parse(words)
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
