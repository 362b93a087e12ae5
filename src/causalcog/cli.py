"""The `causalcog` command. Each subcommand imports only what it needs, so that it starts fast."""

import argparse
import json
import os
import sys
from itertools import pairwise, takewhile
from pathlib import Path

from causalcog.errors import UserError
from causalcog.files import ROOT


def snakemake_command(arguments: list[str]) -> list[str]:
    """Studies come first, and everything from the first option on is Snakemake's."""
    studies = list(takewhile(lambda argument: not argument.startswith("-"), arguments))
    options = arguments[len(studies) :]
    if studies:  # a second --config would replace the first, so join the user's if there is one
        flag = next((option for option in options if option in ("--config", "-C")), "--config")
        if flag not in options:
            options.insert(0, flag)
        options.insert(
            options.index(flag) + 1, f"studies={json.dumps(studies, ensure_ascii=False)}"
        )
    if ("--profile", "slurm") in pairwise(options):
        options[options.index("--profile") + 1] = str(ROOT / "workflow" / "profiles" / "slurm")
    # Snakemake takes the last of a repeated option, so the user's own --cores wins.
    defaults = [] if "--profile" in options else ["--cores", "all"]
    return [
        sys.executable,
        "-m",
        "snakemake",
        *defaults,
        "--snakefile",
        str(ROOT / "Snakefile"),
        *options,
    ]


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="causalcog", description="Analyse experiments on causal cognition."
    )
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser(
        "run",
        help="run the workflow in this folder",
        usage="causalcog run [STUDY ...] [snakemake options]",
        description="Run studies, by path or bundled name, or with none the two papers. Results go "
        "to results/. `--profile slurm` is the bundled cluster profile.",
    )
    check = commands.add_parser("check", help="read and validate a study, and print what it holds")
    check.add_argument("study", help="a study file, or the name of a bundled study")
    new = commands.add_parser("new", help="write a commented study file for a data file")
    new.add_argument("kind", choices=["ratings", "learning"])
    new.add_argument("file", type=Path, help="a CSV, TSV or xlsx file")
    new.add_argument("-o", "--output", type=Path, help="where to write (default: beside the data)")
    return parser


def main(argv: list[str] | None = None) -> None:
    argv = sys.argv[1:] if argv is None else argv
    if argv[:1] == ["run"] and argv[1:] not in (["-h"], ["--help"]):
        command = snakemake_command(argv[1:])
        os.execv(command[0], command)
    arguments = _parser().parse_args(argv)
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    try:
        if arguments.command == "check":
            from causalcog.commands.check import check

            print(check(arguments.study))
        else:
            from causalcog.commands.new import write_template

            path = write_template(arguments.kind, arguments.file, arguments.output)
            print(f"Wrote {path}. Read it through, then run `causalcog check` on it.")
    except UserError as error:
        sys.exit(str(error))
