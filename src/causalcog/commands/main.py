"""The `causalcog` command. A subcommand imports only what it needs, so it starts fast."""

import argparse
import os
import sys
from pathlib import Path

from causalcog.errors import UserError, in_plain_words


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
        "to results/. `--profile slurm` is the bundled cluster profile, and `-p` or `--verbose` "
        "shows Snakemake's own log.",
    )
    check = commands.add_parser("check", help="read and validate a study, and print what it holds")
    check.add_argument("study", help="a study file, or the name of a bundled study")
    new = commands.add_parser("new", help="write a commented study file for a data file")
    new.add_argument("kind", choices=["ratings", "learning"])
    new.add_argument("file", help="a data file, or a pattern in quotes such as 'people/*.csv'")
    new.add_argument("-o", "--output", type=Path, help="where to write (default: beside the data)")
    new.add_argument("--table", help="the sheet or table to read, if the file has several")
    return parser


def _dispatch(argv: list[str]) -> int:
    if argv[:1] == ["run"] and argv[1:] not in (["-h"], ["--help"]):
        from causalcog.commands.run import run

        return run(argv[1:])
    arguments = _parser().parse_args(argv)
    if arguments.command == "check":
        from causalcog.commands.check import check

        print(check(arguments.study), flush=True)
    else:
        from causalcog.commands.new import write_template

        path = write_template(arguments.kind, arguments.file, arguments.output, arguments.table)
        print(f"Wrote {path}. Read it through, then run `causalcog check` on it.", flush=True)
    return 0


def main(argv: list[str] | None = None) -> int:
    """Run the command and return its exit status. A user's error exits with one message."""
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    try:
        return _dispatch(sys.argv[1:] if argv is None else argv)
    except UserError as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        print("Interrupted. Run the same command again to carry on.", file=sys.stderr)
        return 130
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Python flushes it at exit
        sys.exit("The output was cut short, since the pipe was closed.")
    except OSError as error:
        if words := in_plain_words(error):
            sys.exit(words)
        raise
