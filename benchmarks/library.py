"""The library's own calls: replay, cleaning and the notebook interface."""

import json
import tempfile
import tracemalloc
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.questions import ASKED_KEYS, trials_to_ask
from benchmarks.timing import output_of, rule_costs, seconds, show
from causalcog import api
from causalcog.learning.devices import events
from causalcog.learning.learners.ideal import replay
from causalcog.learning.simulate import simulate
from causalcog.study.simulations import LearningSimulation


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

    for people in (100, 20_000):
        asking = partial(api.ask, trials_to_ask(people), **ASKED_KEYS)
        rows.append(_measure(f"ask, five questions of {6 * people:,} trials", asking))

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
    """Through the command, so that start-up counts and the peak memory is its own."""
    rng, rows = np.random.default_rng(77), []
    cells = [f"{v}_{p}_{q}" for v in "ab" for p in range(10, 101, 10) for q in range(10, 101, 10)]
    study = {
        "name": "wide",
        "kind": "ratings",
        "files": [{"path": "wide.csv", "constants": {"structure": "conjunctive"}}],
        "columns": {"judgment": "{vignette}_{p_focal}_{p_alternate}"},
        "scales": {name: [0, 100] for name in ("judgment", "p_focal", "p_alternate")},
    }
    for people in (500, 5_000, 50_000):
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            wide = pd.DataFrame(rng.integers(0, 101, (people, len(cells))), columns=cells)
            wide.to_csv(folder / "wide.csv", index_label="participant")
            (folder / "wide.yaml").write_text(json.dumps(study))
            command = "causalcog", "run", "wide.yaml", "--", "results/wide/clean.csv"
            elapsed = seconds(partial(output_of, *command, folder=folder))
            (rule,) = rule_costs(folder)
        rows.append({"people": people, "seconds": elapsed, "MB": rule["MB"]})
    show("Cleaning a wide file of 200 rating columns, all filled", rows)
