"""The Gaussian process beside the yardstick, and beside the plain dense model."""

import json
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import cmdstanpy
import pandas as pd

from benchmarks import appendix
from benchmarks.timing import cpu_seconds, output_of, show
from causalcog.commands.check import clean_study
from causalcog.files import ROOT
from causalcog.ratings.surface.fit import fit_ratings, stan_data
from causalcog.stats.stan.compile import compile_program
from causalcog.stats.stan.runner import Runner
from causalcog.study.load import load_study
from causalcog.study.schema import RatingsStudy
from causalcog.tables import write_table
from causalcog.workflow.config import default_config

SEEDS = (101, 102, 103)


def _runner(seed: int) -> Runner:
    return Runner(compile_program(ROOT / "stan" / "ratings.stan"), default_config().sampler, seed)


def _load(name: str) -> tuple[RatingsStudy, pd.DataFrame]:
    study = load_study(name)
    assert isinstance(study, RatingsStudy)
    return study, clean_study(study)["clean"]


def beside_yardstick(name: str, peer: Path) -> float:
    """Returns the yardstick's median CPU seconds for one fit.

    Our time has everything from the table of trials on: pilot, warm-up, retries, reading Stan's
    output and the diagnostics. The yardstick's has warm-up and sampling only.
    """
    study, trials = _load(name)
    rows = []
    for seed in SEEDS:
        runner = _runner(seed)
        start = cpu_seconds()
        found = fit_ratings(runner, trials, study.priors, study.repeated_measures).diagnostics
        cost = {"cpu_seconds": cpu_seconds() - start, "ess": found.min_ess_bulk}
        rows.append({"sampler": "causalcog", **cost, "divergences": found.divergences})

    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(2) as pool:
        write_table(trials, path := Path(folder, "clean.csv"))
        script, priors = Path(__file__).with_name("yardstick.py"), study.priors.model_dump_json()
        for output in pool.map(lambda seed: output_of(peer, script, path, seed, priors), SEEDS):
            rows.append({"sampler": "yardstick", **json.loads(output.splitlines()[-1])})

    table = pd.DataFrame(rows).eval("ess_per_second = ess / cpu_seconds")
    medians = table.groupby("sampler").median()
    ratio = medians.at["causalcog", "ess_per_second"] / medians.at["yardstick", "ess_per_second"]
    show(f"{name}: {ratio:.0f} times the yardstick's ESS per CPU second, by medians", table)
    return float(medians.at["yardstick", "cpu_seconds"])


def beside_dense_model(name: str) -> None:
    study, trials = _load(name)
    runner = _runner(SEEDS[0])
    fast = stan_data(runner, trials, study.priors, study.repeated_measures)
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
        milliseconds(dense, appendix.appendix_data(trials, fast | jitters)),
    )
    show(
        f"{name}: milliseconds a gradient",
        [{"causalcog": ours, "dense": plain, "ratio": plain / ours}],
    )
