"""The commands that users type, and every rule, at three sizes."""

import json
import re
import tempfile
from pathlib import Path

import pandas as pd

from benchmarks.timing import output_of, seconds, show
from causalcog.files import ROOT
from causalcog.stats.stan.compile import compile_program

FINISHED = re.compile(r"rule (\w+) took ([\d.]+) CPU s and (\d+) MB")
# Designs and seeds that nothing was tuned on.
ODD_GRID = {"p_focal": [0.05, 0.2, 0.35, 0.6, 0.75, 0.95], "p_alternate": [0.1, 0.25, 0.5, 0.9]}
SIMULATED: dict[str, dict[str, dict]] = {
    "small": {
        "ratings": {"participants": 60, "theory": "crediting", **ODD_GRID},
        "learning": {"participants": 18, "trials": 7},
    },
    "ten times": {
        "ratings": {"participants": 30_000, "theory": "effect_size"},
        "learning": {"participants": 1560},
    },
}


def _run_size(size: str, folder: Path) -> tuple[dict, list[dict]]:
    studies = [] if size in SIMULATED else ["oneill2021", "nam2023"]
    for kind, settings in SIMULATED.get(size, {}).items():
        study = {"name": kind, "kind": kind, "files": [{"simulate": {"seed": 77, **settings}}]}
        (folder / f"{kind}.yaml").write_text(json.dumps(study))
        studies.append(f"{kind}.yaml")

    def run() -> None:
        output_of("causalcog", "run", *studies, "--cores", 2, "--config", "seed=77", folder=folder)

    commands = {
        "size": size,
        "run": seconds(run),
        "nothing to do": seconds(run, repeats=3),
        "check ratings": seconds(
            lambda: output_of("causalcog", "check", studies[0], folder=folder), 3
        ),
        "check learning": seconds(
            lambda: output_of("causalcog", "check", studies[1], folder=folder), 3
        ),
    }
    logs = (FINISHED.search(log.read_text()) for log in folder.glob("results/*/logs/*.log"))
    rules = [{"size": size, "rule": f[1], "s": float(f[2]), "MB": int(f[3])} for f in logs if f]
    return commands, rules


def commands(yardstick_seconds: float | None) -> None:
    for program in ("ratings", "learning"):
        compile_program(ROOT / "stan" / f"{program}.stan")
    rows, rules = [], []
    for size in ("small", "papers", "ten times"):
        with tempfile.TemporaryDirectory() as folder:
            row, own_rules = _run_size(size, Path(folder))
        rows.append(
            row
            | (
                {"run / yardstick": row["run"] / yardstick_seconds}
                if size == "papers" and yardstick_seconds
                else {}
            )
        )
        rules += own_rules
    show("Seconds for each command, on 2 cores, with Stan compiled", rows)
    table = pd.DataFrame(rules).pivot_table(["s", "MB"], "rule", "size", "max")
    show("Each rule, with its start-up: peak MB and CPU seconds", table.reset_index())


def compiling() -> None:
    with tempfile.TemporaryDirectory() as folder:
        programs = [f"results/_calibration/stan/{name}" for name in ("ratings", "learning")]
        command = [
            "env",
            f"CAUSALCOG_CACHE={folder}",
            "causalcog",
            "run",
            "--cores",
            "2",
            "--",
            *programs,
        ]
        elapsed = seconds(lambda: output_of(*command, folder=Path(folder)))
        logs = (
            FINISHED.search(log.read_text()) for log in Path(folder).glob("results/*/logs/*.log")
        )
        show(
            "Compiling both programs",
            [{"seconds": elapsed, "MB": max(int(f[3]) for f in logs if f)}],
        )
