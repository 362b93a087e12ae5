"""The library's own calls: replay, the mixed logit, cleaning and the notebook interface."""

import tempfile
import tracemalloc
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from causalcog.learning.contrasts import contrasts

from benchmarks.timing import output_of, seconds, show
from causalcog import api
from causalcog.commands.check import clean_study
from causalcog.learning import events
from causalcog.learning.learners.ideal import replay
from causalcog.learning.responses import edge_responses
from causalcog.learning.simulate import simulate
from causalcog.ratings.simulate import simulate_file
from causalcog.study.load import load_study, parse_study
from causalcog.study.schema import RatingsStudy
from causalcog.study.simulations import LearningSimulation, RatingsSimulation
from causalcog.tables import write_table

GLMER = """
suppressMessages(library(lme4)); rows <- read.csv(commandArgs(TRUE))
cat(system.time(glmer(people ~ condition + (1 | participant), rows, binomial))[["elapsed"]])
"""


def _measure(name: str, action: Callable[[], object]) -> dict:
    """From empty caches. Memory is traced in a second run, since tracing is slow."""

    def cold() -> None:
        events.log_likelihood.cache_clear()
        events.joint_table.cache_clear()
        action()

    elapsed = seconds(cold)
    tracemalloc.start()
    cold()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return {"call": name, "seconds": elapsed, "MB allocated": round(peak / 2**20)}


def calls() -> None:
    both, tests = (
        {"conditions": {"a": "both"}},
        {"conditions": {"a": "observations"}, "interventions": True},
    )
    designs: dict[str, dict] = {
        "9,360 trials, three kinds of evidence": {"participants": 156, **both},
        "1,000,000 trials, three kinds of evidence": {"participants": 20_000, "sets": 5, **both},
        "10,000 five-node trials with interventions": {
            "participants": 200,
            "sets": 5,
            "nodes": 5,
            **tests,
        },
    }
    rows = []
    for name, design in designs.items():
        trials = simulate(LearningSimulation(seed=77, **design))
        rows.append(_measure(f"replay, {name}", partial(replay, trials)))

    others = [f"V{number}" for number in range(10)]
    structure = {
        "equations": f"E = {' + '.join(['C', 'A', *others])} >= 7",
        "cause": "C",
        "p_alternate": "A",
        "probabilities": dict.fromkeys(others, 0.6),
    }
    levels = list(np.linspace(0, 1, 20))
    history = [{"active": "AB"}, {"active": ""}] * 5
    rows += [
        _measure(
            "predict, 20 x 20, 2 variables", lambda: api.predict("conjunctive", levels, levels)
        ),
        _measure("predict, 20 x 20, 12 variables", lambda: api.predict(structure, levels, levels)),
        _measure("posterior, 10 trials, 3 nodes", lambda: api.posterior(history)),
        _measure("posterior, 10 trials, 5 nodes", lambda: api.posterior(history, nodes=5)),
    ]
    show("Python calls", rows)


def cleaning() -> None:
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "data.csv")
        keep = [{"column": "attention", "is": "yes"}]
        study = parse_study({"name": "a", "kind": "ratings", "files": str(path), "keep": keep})
        assert isinstance(study, RatingsStudy)
        for people in (3_000, 30_000, 300_000):
            settings = RatingsSimulation(seed=77, participants=people, inattentive=0.04)
            write_table(simulate_file(settings, study), path)
            rows.append({"participants": people, "seconds": seconds(lambda: clean_study(study))})
    show("Cleaning ratings", rows)


def mixed_logit(rscript: str | None) -> None:
    trials = clean_study(load_study("nam2023"))["clean"]
    edges = edge_responses(trials, replay(trials))
    conditions, correct = list(edges["condition"].unique()), edges["people"].to_numpy()
    row = {"causalcog": seconds(lambda: contrasts(edges, correct, conditions), repeats=21)}
    if rscript:
        with tempfile.TemporaryDirectory() as folder:
            edges[["participant", "condition", "people"]].to_csv(path := Path(folder, "rows.csv"))
            times = [float(output_of(rscript, "-e", GLMER.strip(), path)) for _ in range(3)]
        row |= {
            "glmer": pd.Series(times).median(),
            "ratio": pd.Series(times).median() / row["causalcog"],
        }
    show("Seconds for the overall contrasts, from the rows (glmer needs --rscript)", [row])
