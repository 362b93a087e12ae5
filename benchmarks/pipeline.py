"""The commands that users type, from raw data to reports, and what each rule costs."""

import json
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import pandas as pd

from benchmarks.questions import ASKED_KEYS, trials_to_ask
from benchmarks.timing import cpu_seconds, output_of, rule_costs, seconds, show
from causalcog.ratings.simulation.simulate import simulate
from causalcog.stats.stan.compile import compile_program, source_of
from causalcog.study.simulations import RatingsSimulation

PAPERS = "the papers"
THEORY = """from causalcog.api import theory

@theory(weight=(0, 1))
def blend(worlds, weight):
    return worlds.on - weight * worlds.off - (1 - weight) * worlds.effect
"""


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


def _scoreboard(folder: Path) -> list[str]:
    (folder / "theory.py").write_text(THEORY)
    return [_collection(folder, ["public_judgments"], models={"blend": "theory.py"})]


def _collection(folder: Path, studies: list[str], **keys: object) -> str:
    collection = {"name": "all", "kind": "collection", "studies": studies, **keys}
    (folder / "all.yaml").write_text(json.dumps(collection))
    return "all.yaml"


def _asked(
    people: int, folder: Path, name: str = "asked", seed: int = 77, **keys: object
) -> list[str]:
    trials_to_ask(people, seed).to_csv(folder / f"{name}.csv", index=False)
    return [_write(folder, name, "ratings", f"{name}.csv", **ASKED_KEYS | keys)]


def _collected(count: int, folder: Path) -> list[str]:
    studies = [_asked(200, folder, f"s{n}", 77 + n, questions=[])[0] for n in range(count)]
    return [_collection(folder, studies, questions=ASKED_KEYS["questions"][:2])]


# How each case's studies are written, how often it is run, and whether a baseline can run it.
CASES: dict[str, tuple[Callable[[Path], list[str]], int, bool]] = {
    "2 x 2 of factors": (lambda folder: _two_by_two(folder, factors=["a", "b"]), 5, True),
    "2 x 2, with theories": (_two_by_two, 5, True),
    "its theory recovery": (lambda folder: [*_two_by_two(folder), "recovery"], 1, False),
    PAPERS: (lambda _: ["oneill2021", "nam2023"], 2, True),
    "ten times the papers": (_ten_times, 1, False),
    "a theory on public_judgments": (_scoreboard, 1, False),
    "five questions, 600 trials": (partial(_asked, 100), 1, False),
    "five questions, 120,000 trials": (partial(_asked, 20_000), 1, False),
    "two questions of 2 studies": (partial(_collected, 2), 1, False),
    "two questions of 20 studies": (partial(_collected, 20), 1, False),
}


def _run(program: str, case: str) -> tuple[dict, list[dict]]:
    """Run a case once in a new folder, and then again with nothing to do."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        command = program, "run", *CASES[case][0](folder), "--cores", 2, "--config", "seed=77"
        run, start = partial(output_of, *command, folder=folder), cpu_seconds()
        row = {"run": seconds(run), "CPU": cpu_seconds() - start, "nothing to do": seconds(run)}
        return row, [{"case": case, **one} for one in rule_costs(folder)]


def commands(baseline: str | None) -> None:
    for program in ("ratings", "learning"):
        compile_program(source_of(program))
    rows, rules = [], []
    for case, (_, repeats, comparable) in CASES.items():
        for _ in range(repeats):  # in turns, so that a slow spell falls on both versions
            row, own_rules = _run("causalcog", case)
            if baseline and comparable:
                row["baseline"] = _run(baseline, case)[0]["run"]
                row["ratio"] = row["run"] / row["baseline"]
            rows.append({"case": case, **row})
            rules += own_rules if "papers" in case else []
    medians = pd.DataFrame(rows).groupby("case", sort=False).median().reset_index()
    show("Seconds for `causalcog run --cores 2`, with Stan compiled", medians)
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
