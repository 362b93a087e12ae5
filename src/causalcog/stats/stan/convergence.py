"""The convergence gate (Vehtari et al. 2021), over every quantity that results are made from."""

import json
from dataclasses import dataclass

import numpy as np
import xarray as xr
from arviz_stats.base import array_stats

MAX_RHAT = 1.01
MIN_ESS = 400


@dataclass(frozen=True)
class Diagnostics:
    """The worst convergence diagnostics of the fit named `fit`, and its sampler's settings."""

    fit: str
    max_rhat: float
    min_ess_bulk: float
    min_ess_tail: float
    divergences: int
    settings: dict[str, object]

    @property
    def misses(self) -> str:
        """The checks that failed, in words, or "" if none did. A diagnostic that is NaN fails."""
        checks = {
            f"R-hat is {self.max_rhat:.3f}, not under {MAX_RHAT}": self.max_rhat < MAX_RHAT,
            f"bulk ESS is {self.min_ess_bulk:.0f}, under {MIN_ESS}": self.min_ess_bulk >= MIN_ESS,
            f"tail ESS is {self.min_ess_tail:.0f}, under {MIN_ESS}": self.min_ess_tail >= MIN_ESS,
            f"{self.divergences} transitions diverged": self.divergences == 0,
        }
        return "; ".join(words for words, passed in checks.items() if not passed)

    @property
    def converged(self) -> bool:
        """Whether every check passed."""
        return not self.misses

    @property
    def promising(self) -> bool:
        """Whether three times the draws might well pass."""
        enough = min(self.min_ess_bulk, self.min_ess_tail) > MIN_ESS / 4
        return self.divergences == 0 and enough and self.max_rhat < 1.05

    def as_json(self) -> str:
        """Return the row of the table `diagnostics` as JSON, to be stored with the draws."""
        row = {name: value for name, value in vars(self).items() if name != "settings"}
        return json.dumps(row | self.settings)


def diagnose(name: str, draws: xr.DataTree, settings: dict[str, object]) -> Diagnostics:
    """Compute the diagnostics over every value of every variable in the posterior."""
    variables = [one.to_numpy() for one in draws["posterior"].data_vars.values()]
    flat = np.concatenate([one.reshape(*one.shape[:2], -1) for one in variables], axis=2)
    flat = np.ascontiguousarray(np.moveaxis(flat, 2, 0))
    return Diagnostics(
        fit=name,
        max_rhat=float(np.max(array_stats.rhat(flat))),
        min_ess_bulk=float(np.min(array_stats.ess(flat, method="bulk"))),
        min_ess_tail=float(np.min(array_stats.ess(flat, method="tail", prob=0.05))),
        divergences=int(draws["sample_stats"]["diverging"].sum()),
        settings=settings,
    )
