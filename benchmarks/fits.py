"""The Gaussian process beside the yardstick and the plain dense model, and other fits beside it."""

import json
import tempfile
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path

import cmdstanpy
import numpy as np
import pandas as pd

from benchmarks import appendix
from benchmarks.timing import cpu_seconds, output_of, show
from causalcog import api
from causalcog.cleaning import clean_study
from causalcog.learning import simulate as learning
from causalcog.learning.curves.fit import fit_curves
from causalcog.learning.curves.scores import Scores
from causalcog.ratings.simulation import simulate as ratings
from causalcog.ratings.surface.fit import cell_sums, fit_ratings, set_up
from causalcog.ratings.surface.grid import Grid
from causalcog.ratings.surface.unseen import without_unseen
from causalcog.stats.stan.compile import compile_program
from causalcog.stats.stan.runner import Runner
from causalcog.study.design import Design
from causalcog.study.load import load_study
from causalcog.study.priors import LearningPriors
from causalcog.study.schema import RatingsStudy
from causalcog.study.simulations import LearningSimulation, RatingsSimulation
from causalcog.workflow.config import default_config

SEEDS = (101, 102, 103)
# Idle BLAS threads spin, which would count against the yardstick.
ONE_THREAD = ("env", "OMP_NUM_THREADS=1", "OPENBLAS_NUM_THREADS=1", "MKL_NUM_THREADS=1")


def _runner(seed: int, program: str = "ratings") -> Runner:
    return Runner.of(program, default_config().sampler, seed)


@cache
def _paper() -> tuple[RatingsStudy, pd.DataFrame, Design]:
    study = load_study("oneill2021")
    assert isinstance(study, RatingsStudy)
    cleaned = clean_study(study)
    return study, cleaned.tables["clean"], cleaned.design


def _cost(action: Callable[[], object]) -> float:
    start = cpu_seconds()
    action()
    return cpu_seconds() - start


@cache
def _paper_fits() -> list[dict]:
    """Everything from the table of trials on: pilot, warm-up, reading the draws and diagnostics."""
    study, trials, design = _paper()
    rows = []
    for runner in map(_runner, SEEDS):
        start = cpu_seconds()
        found = fit_ratings(
            runner, trials, design, study.priors, study.repeated_measures
        ).diagnostics
        cost = {"cpu_seconds": cpu_seconds() - start, "ess": found.min_ess_bulk}
        rows.append({"sampler": "causalcog", **cost, "divergences": found.divergences})
    return rows


def beside_yardstick(peer: Path) -> None:
    """The yardstick's time has warm-up and sampling only."""
    (study, trials, _), rows = _paper(), list(_paper_fits())
    with tempfile.TemporaryDirectory() as folder:
        trials.to_csv(path := Path(folder, "clean.csv"), index=False)
        command = *ONE_THREAD, peer, Path(__file__).with_name("yardstick.py"), path
        priors = study.priors.model_dump_json()
        for seed in SEEDS:  # one at a time, as ours were, since sharing a core costs CPU time
            output = output_of(*command, seed, priors)
            rows.append({"sampler": "yardstick", **json.loads(output.splitlines()[-1])})

    table = pd.DataFrame(rows).eval("ess_per_second = ess / cpu_seconds")
    medians = table.groupby("sampler").median()
    ratio = medians.at["causalcog", "ess_per_second"] / medians.at["yardstick", "ess_per_second"]
    show(f"{ratio:.0f} times the yardstick's ESS per CPU second, by medians", table)


def others(bramley: Path | None) -> None:
    study, trials, design = _paper()
    keys: dict = {"theory_fit": study.theory_fit, "stability": study.stability, "factors": []}
    copies = pd.concat(
        trials.assign(participant=trials["participant"].astype(str) + f"_{n}") for n in range(10)
    )
    actions: dict[str, Callable[[], object]] = {
        "the paper's twenty theories": partial(api.compare_theories, trials, **keys),
        "the same, ten times the people": partial(api.compare_theories, copies, **keys),
    }
    for count in (20, 50):
        levels = np.linspace(1 / count, 1, count).tolist()
        settings = RatingsSimulation(seed=77, participants=3000, p_focal=levels, p_alternate=levels)
        actions[f"a grid of {count} x {count}"] = partial(
            fit_ratings,
            _runner(77),
            ratings.simulate(settings, {}, {}, 0),
            design,
            study.priors,
            "weight",
        )
    for people in (156, 1560):
        data = learning.simulate(LearningSimulation(seed=77, participants=people))
        actions[f"learning curves, {people} people"] = partial(_curves, data)
        actions[f"learners, {people} people"] = partial(api.fit_learners, data)
    if bramley:
        actions["learners, Bramley et al."] = partial(api.fit_learners, pd.read_csv(bramley))

    paper = pd.DataFrame(_paper_fits())["cpu_seconds"].median()
    table = pd.DataFrame({"fit": name, "cpu_seconds": _cost(one)} for name, one in actions.items())
    show(
        f"Beside the paper's Gaussian process, which took {paper:.1f} CPU s",
        table.assign(ratio=table["cpu_seconds"] / paper),
    )


def _curves(trials: pd.DataFrame) -> None:
    scores = Scores.of(trials, list(trials["condition"].unique()))
    assert fit_curves(_runner(77, "learning"), scores, LearningPriors()).diagnostics.converged


def beside_dense_model() -> None:
    (study, trials, design), runner = _paper(), _runner(SEEDS[0])
    grid = Grid.of(trials, design)
    sums = cell_sums(trials, design, grid, weighted=False)
    setup = set_up(runner, sums, grid.levels, design, study.priors)
    fast = without_unseen(
        setup, runner.glimpse(setup, {"rho": [2, 2], "alpha": [2, 2]}), np.random.default_rng(1)
    ).data
    dense = cmdstanpy.CmdStanModel(exe_file=compile_program(appendix.SOURCE))

    # Its full 100 x 100 kernel needs more jitter to factor. That does not change the cost.
    jitters = {name: 1e4 * fast[name] for name in ("jitter_focal", "jitter_alternate")}

    def milliseconds(model: cmdstanpy.CmdStanModel, data: dict) -> float:
        """Steps so short that every draw takes the full tree of gradients."""
        start = cpu_seconds()
        run = model.sample(
            data, chains=1, inits=0.1, seed=1, iter_warmup=0, iter_sampling=10, adapt_engaged=False,
            step_size=1e-8, max_treedepth=9, show_progress=False,
        )  # fmt: skip
        return 1000 * (cpu_seconds() - start) / run.method_variables()["n_leapfrog__"].sum()

    ours, plain = (
        milliseconds(runner.model, fast),
        milliseconds(dense, appendix.appendix_data(trials, design, fast | jitters)),
    )
    show(
        "Milliseconds a gradient",
        [{"causalcog": ours, "dense": plain, "ratio": plain / ours}],
    )
