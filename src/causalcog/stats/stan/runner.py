"""Running a Stan program behind a convergence gate."""

import logging
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import cmdstanpy
import numpy as np
import xarray as xr
from arviz_base import from_dict

from causalcog.errors import UserError
from causalcog.progress import Progress
from causalcog.stats.stan.compile import compile_program, source_of
from causalcog.stats.stan.convergence import Diagnostics, diagnose
from causalcog.stats.stan.draws import save_draws
from causalcog.study.sampler import Sampler

type StanData = dict[str, Any]
type Dims = Mapping[str, list[str]]

SAMPLE_STATS = {
    "lp": "lp__",
    "diverging": "divergent__",
    "energy": "energy__",
    "n_steps": "n_leapfrog__",
    "step_size": "stepsize__",
}
log = logging.getLogger(__name__)
# Given no handler, CmdStanPy prints a line for every process that it starts.
logging.getLogger("cmdstanpy").addHandler(logging.NullHandler())


@dataclass(frozen=True)
class Setup:
    """A program's data and, optionally, a function that draws a chain's starting values. An
    ordinary program needs only the data."""

    data: StanData
    inits: Callable[[np.random.Generator], StanData] | None = None
    scaled: bool = False  # its parameters are about standard normal, as after a pilot


@dataclass(frozen=True)
class Attempt:
    """The sampler's settings for one try at a fit."""

    metric: str
    adapt_delta: float
    warmup: int  # times the configured number


# A scaled program need not adapt its metric. Later attempts trust that less, and step shorter.
SCALED = (Attempt("unit_e", 0.8, 1), Attempt("unit_e", 0.95, 2), Attempt("diag_e", 0.99, 8))
ORDINARY = (Attempt("diag_e", 0.8, 7), Attempt("diag_e", 0.99, 8))
# Among thousands of values, one R-hat is high by chance. So chains that have not diverged are
# carried on, by these shares of the configured draws, before an attempt is given up.
STRETCHES = (1, 0.25, 0.5, 1.25)
GLIMPSE = 60  # draws


@dataclass(frozen=True)
class Fit:
    """A fit's draws, in ArviZ's layout, and their diagnostics. It may not have converged."""

    draws: xr.DataTree
    diagnostics: Diagnostics


@dataclass(frozen=True)
class Runner:
    """A compiled program and how to run it. The number of threads never changes a result."""

    executable: Path
    sampler: Sampler
    seed: int
    threads: int = 1

    @classmethod
    def of(cls, program: str, sampler: Sampler, seed: int, threads: int = 1) -> Runner:
        """Return a runner for the named Stan program, compiling that if need be."""
        return cls(compile_program(source_of(program)), sampler, seed, threads)

    @property
    def model(self) -> cmdstanpy.CmdStanModel:
        """A new CmdStanPy model for the executable."""
        return cmdstanpy.CmdStanModel(exe_file=self.executable)

    def sample(self, name: str, setup: Setup, dims: Dims, coords: Mapping[str, list]) -> Fit:
        """Return the first attempt that converges, or else the last.

        `name` labels the diagnostics. `dims` lists the variables to keep, each with the names of
        its axes, and `coords` gives the labels along each axis.
        """
        version = "{stan_version_major}.{stan_version_minor}.{stan_version_patch}"
        for number, attempt in enumerate(SCALED if setup.scaled else ORDINARY, 1):
            chains = [Chain(self, n + 1, setup, attempt) for n in range(self.sampler.chains)]
            for stretch in STRETCHES:
                count = max(1, round(stretch * self.sampler.draws))
                draws = self._draw(chains, count, dims, coords)
                settings = {
                    "attempt": number,
                    "chains": len(chains),
                    "warmup": self.sampler.warmup * attempt.warmup,
                    "draws": draws["posterior"].sizes["draw"],
                    "adapt_delta": attempt.adapt_delta,
                    "cmdstan": version.format(**self.model.exe_info()),
                }
                fit = Fit(draws, diagnose(name, draws, settings))
                if fit.diagnostics.converged:
                    fit.draws["posterior"].attrs["diagnostics"] = fit.diagnostics.as_json()
                    return fit
                log.info("attempt %d is short so far: %s", number, fit.diagnostics.misses)
                if not fit.diagnostics.promising:
                    break
        return fit

    def glimpse(self, setup: Setup, shapes: Mapping[str, list[int]]) -> dict[str, np.ndarray]:
        """Return a few draws of some variables, each as (draws, *shape). They pass no convergence
        gate, so they are for planning and never a result."""
        chain = Chain(self, 1, setup, (SCALED if setup.scaled else ORDINARY)[0])
        chain.start["iter_warmup"] = GLIMPSE // 3
        chain.advance(GLIMPSE, shapes)
        return chain.kept

    def _draw(
        self, chains: list[Chain], count: int, dims: Dims, coords: Mapping[str, list]
    ) -> xr.DataTree:
        """Advance every chain by `count` draws, and return all the draws so far."""
        shapes = {name: [len(coords[axis]) for axis in axes] for name, axes in dims.items()}
        progress = Progress("sampling", len(chains))
        with ThreadPoolExecutor(self.threads) as pool:
            for _ in pool.map(lambda chain: chain.advance(count, shapes), chains):
                progress.advance()
        stacked = {
            group: {name: np.stack([chain.kept[name] for chain in chains]) for name in names}
            for group, names in {"posterior": dims, "sample_stats": SAMPLE_STATS}.items()
        }
        return from_dict(stacked, coords=dict(coords), dims=dict(dims))


class Chain:
    """One chain, which can be carried on from where it stopped."""

    def __init__(self, runner: Runner, number: int, setup: Setup, attempt: Attempt) -> None:
        self.model, self.seed = runner.model, runner.seed
        self.kept: dict[str, np.ndarray] = {}
        self.options: dict[str, Any] = {
            "data": setup.data,
            "chain_ids": [number],
            "metric": attempt.metric,
        }
        self.start: dict[str, Any] = {
            "inits": setup.inits and setup.inits(np.random.default_rng([runner.seed, number])),
            "adapt_delta": attempt.adapt_delta,
            "iter_warmup": runner.sampler.warmup * attempt.warmup,
        }

    def advance(self, draws: int, shapes: Mapping[str, list[int]]) -> None:
        """Add so many draws to `kept`, for each variable in `shapes`. Only the first call warms
        up."""
        run = self.model.sample(
            **self.options,
            **self.start,
            chains=1,
            seed=self.seed,
            iter_sampling=draws,
            sig_figs=9,  # slopes amplify rounding in f by up to 10,000
            show_progress=False,
        )
        values, stats = run.stan_variables(), run.method_variables()
        new = {ours: stats[theirs][:, 0] for ours, theirs in SAMPLE_STATS.items()}
        new["diverging"] = new["diverging"].astype(bool)
        new |= {name: values[name].reshape(-1, *shape) for name, shape in shapes.items()}
        self.kept = {
            name: np.concatenate([self.kept.get(name, one[:0]), one]) for name, one in new.items()
        }
        self.seed = int(np.random.default_rng(self.seed).integers(2**31))
        adapted = run.inv_metric
        self.start = {
            "inv_metric": self.start.get("inv_metric") if adapted is None else adapted[0],
            "inits": {name: one[-1].copy() for name, one in values.items()},
            "step_size": float(new["step_size"][-1]),
            "adapt_engaged": False,
            "iter_warmup": 0,
        }
        for path in run.csv_files:
            Path(path).unlink()


def save_if_converged(fit: Fit, path: Path) -> None:
    """Save a fit's draws. If it did not converge, save them under another name and stop."""
    if fit.diagnostics.converged:
        return save_draws(fit.draws, path)
    save_draws(fit.draws, path.with_name("unconverged.nc"))
    raise UserError(
        f"The fit did not converge in {fit.diagnostics.settings['attempt']} attempts: "
        f"{fit.diagnostics.misses}. No result is made from it; its draws are in the study's "
        "unconverged.nc. Look at them, then try more draws (--config 'sampler={draws: 4000}') or "
        "narrower `priors`."
    )
