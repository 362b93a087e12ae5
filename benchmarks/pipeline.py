"""The commands that users type, from raw data to reports, and what each rule costs."""

import json
import tempfile
from functools import partial
from pathlib import Path

import pandas as pd

from benchmarks.timing import output_of, rule_costs, seconds, show
from causalcog.ratings.simulation.simulate import simulate
from causalcog.stats.stan.compile import compile_program, source_of
from causalcog.study.simulations import RatingsSimulation

PAPERS = "the papers"


def _write(folder: Path, name: str, kind: str, file: object, **keys: object) -> str:
    study = {"name": name, "kind": kind, "files": [file], **keys}
    (folder / f"{name}.yaml").write_text(json.dumps(study))
    return f"{name}.yaml"


def _two_by_two(folder: Path, **keys: object) -> list[str]:
    levels = {"p_focal": [0.1, 0.9], "p_alternate": [0.1, 0.9], "structures": ["conjunctive"]}
    settings = RatingsSimulation.model_validate(
        levels | {"seed": 77, "participants": 200, "ratings_each": 1, "confidence": False}
    )
    trials = simulate(settings, {}, {}, 0)
    if keys:
        trials = trials.drop(columns="structure").rename(
            columns={"p_focal": "a", "p_alternate": "b"}
        )
    trials.to_csv(folder / "export.csv", index=False)
    return [_write(folder, "mine", "ratings", "export.csv", **keys)]


def _ten_times(folder: Path) -> list[str]:
    sizes = {"ratings": 30_000, "learning": 1560}
    files = {kind: {"simulate": {"seed": 77, "participants": n}} for kind, n in sizes.items()}
    return [_write(folder, kind, kind, file) for kind, file in files.items()]


# How each case's studies are written, how often it is run, and whether a baseline can run it.
CASES = {
    "2 x 2 of factors": (lambda folder: _two_by_two(folder, factors=["a", "b"]), 3, False),
    "2 x 2, with theories": (_two_by_two, 3, True),
    "its theory recovery": (lambda folder: [*_two_by_two(folder), "recovery"], 1, False),
    PAPERS: (lambda _: ["oneill2021", "nam2023"], 1, True),
    "ten times the papers": (_ten_times, 1, False),
}


def _run(program: str, case: str) -> tuple[dict, list[dict]]:
    write, repeats, _ = CASES[case]
    rows = []
    for _ in range(repeats):
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            command = program, "run", *write(folder), "--cores", 2, "--config", "seed=77"
            run = partial(output_of, *command, folder=folder)
            rows.append({step: seconds(run) for step in ("run", "nothing to do")})
            rules = rule_costs(folder)
    return dict(pd.DataFrame(rows).median()), [{"case": case, **one} for one in rules]


def commands(baseline: str | None) -> None:
    for program in ("ratings", "learning"):
        compile_program(source_of(program))
    rows, rules = [], []
    for case, (*_, comparable) in CASES.items():
        row, own_rules = _run("causalcog", case)
        if baseline and comparable:
            row["baseline"] = _run(baseline, case)[0]["run"]
            row["ratio"] = row["run"] / row["baseline"]
        rows.append({"case": case, **row})
        rules += own_rules
    show("Seconds for `causalcog run --cores 2`, with Stan compiled", rows)
    table = pd.DataFrame(rules).pivot_table(["s", "MB"], "rule", "case", "max")
    show("Each rule, with its start-up: peak MB and CPU seconds", table.reset_index())


def compiling() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder, programs = (
            Path(name),
            [f"results/_stan/{one}-for-me" for one in ("ratings", "learning")],
        )
        command = (
            "env",
            f"CAUSALCOG_CACHE={name}",
            "causalcog",
            "run",
            "--cores",
            2,
            "--",
            *programs,
        )
        elapsed = seconds(lambda: output_of(*command, folder=folder))
        peak = max(one["MB"] for one in rule_costs(folder))
    show("Compiling both programs", [{"seconds": elapsed, "MB": peak}])
