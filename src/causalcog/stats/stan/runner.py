"""Running a Stan program behind a convergence gate."""

import logging
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path

import cmdstanpy
import numpy as np
import xarray as xr
from arviz_base import from_dict

from causalcog.errors import UserError
from causalcog.stats.stan.convergence import Diagnostics, diagnose
from causalcog.stats.stan.draws import save_draws
from causalcog.stats.stan.pilot import StanData
from causalcog.study.sampler import Sampler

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
class Attempt:
    metric: str
    adapt_delta: float
    warmup: int  # times the configured number
    draws: int


# The pilot stands in for adapting the metric. Later attempts trust it less, and step shorter.
ATTEMPTS = (
    Attempt("unit_e", 0.8, warmup=1, draws=1),
    Attempt("unit_e", 0.95, warmup=2, draws=2),
    Attempt("diag_e", 0.99, warmup=8, draws=3),
)


@dataclass(frozen=True)
class Fit:
    draws: xr.DataTree
    diagnostics: Diagnostics


@dataclass(frozen=True)
class Runner:
    """A compiled program and how to run it. The number of threads never changes a result."""

    executable: Path
    sampler: Sampler
    seed: int
    threads: int = 1

    @property
    def model(self) -> cmdstanpy.CmdStanModel:
        return cmdstanpy.CmdStanModel(exe_file=self.executable)

    def sample(
        self, name: str, data: StanData, dims: Mapping[str, list[str]], coords: Mapping[str, list]
    ) -> Fit:
        """The first attempt that converges, or else the last. `dims` names what to keep."""
        diverged = False
        for number, attempt in enumerate(ATTEMPTS, 1):
            if number == 2 and not diverged:
                # Among thousands of values one R-hat is high by chance. More draws cure that.
                attempt = replace(ATTEMPTS[0], draws=attempt.draws)
            draws = self._attempt(data, attempt, dims, coords)
            settings = {
                "attempt": number,
                "chains": self.sampler.chains,
                "warmup": self.sampler.warmup * attempt.warmup,
                "draws": self.sampler.draws * attempt.draws,
                "adapt_delta": attempt.adapt_delta,
                "cmdstan": "{stan_version_major}.{stan_version_minor}.{stan_version_patch}".format(
                    **self.model.exe_info()
                ),
            }
            diagnostics = diagnose(name, draws, settings)
            if diagnostics.converged:
                break
            diverged = diagnostics.divergences > 0
            log.info("attempt %d of %d missed: %s", number, len(ATTEMPTS), diagnostics.misses)
        return Fit(draws, diagnostics)

    def _attempt(
        self,
        data: StanData,
        attempt: Attempt,
        dims: Mapping[str, list[str]],
        coords: Mapping[str, list],
    ) -> xr.DataTree:
        model, chains = self.model, self.sampler.chains
        latent, shared = data["coupling"].shape

        def run_chain(chain: int) -> dict[str, np.ndarray]:
            rng = np.random.default_rng([self.seed, chain])
            run = model.sample(
                data,
                chains=1,
                chain_ids=[chain],
                seed=self.seed,
                inits={"u": rng.standard_normal(shared), "z": rng.standard_normal(latent)},
                metric=attempt.metric,
                adapt_delta=attempt.adapt_delta,
                iter_warmup=self.sampler.warmup * attempt.warmup,
                iter_sampling=self.sampler.draws * attempt.draws,
                sig_figs=9,  # slopes amplify rounding in f by up to 10,000
                show_progress=False,
            )
            stats = run.method_variables()
            kept = {ours: stats[theirs][:, 0] for ours, theirs in SAMPLE_STATS.items()}
            for name, axes in dims.items():
                shape = (-1, *(len(coords[axis]) for axis in axes))
                kept[name] = run.stan_variable(name).reshape(shape).copy()
            for path in run.csv_files:
                Path(path).unlink()
            log.info("sampled chain %d of %d", chain, chains)
            return kept

        log.info("sampling %d chains", chains)
        with ThreadPoolExecutor(self.threads) as pool:
            runs = list(pool.map(run_chain, range(1, chains + 1)))
        stacked = {name: np.stack([run.pop(name) for run in runs]) for name in list(runs[0])}
        stacked["diverging"] = stacked["diverging"].astype(bool)
        groups = {"posterior": dims, "sample_stats": SAMPLE_STATS}
        return from_dict(
            {group: {name: stacked[name] for name in names} for group, names in groups.items()},
            coords=dict(coords),
            dims=dict(dims),
        )


def require_convergence(fit: Fit, keep_at: Path) -> None:
    """Stop unless the fit converged. Its draws are then kept, apart from the results."""
    keep_at.unlink(missing_ok=True)
    if not fit.diagnostics.converged:
        save_draws(fit.draws, keep_at)
        raise UserError(
            f"The fit did not converge in {len(ATTEMPTS)} attempts: {fit.diagnostics.misses}. "
            f"No result is made from it; its draws are in {keep_at}. Look at them, then try more "
            "draws (--config 'sampler={draws: 4000}') or narrower `priors`."
        )
