"""Taking a table of trials through cleaning, a Stan fit and its analyses, as a run would."""

import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path
from types import ModuleType

import pandas as pd

from causalcog.analyses.inputs import Inputs, Results
from causalcog.analyses.running import run_analyses
from causalcog.api.fitting import clean_table
from causalcog.stats.stan.draws import save_draws
from causalcog.stats.stan.runner import Fit, Runner
from causalcog.workflow.config import default_config


def runner(program: str, seed: int) -> Runner:
    """Return a runner with the default settings."""
    return Runner.of(program, default_config().sampler, seed)


def analysed(
    data: pd.DataFrame, kind: str, fit: Callable[..., Fit], analyses: Iterable[ModuleType]
) -> Results:
    """Return the analyses' tables, or none if the fit did not converge.

    `fit` takes the study, its trials and its design.
    """
    study, cleaned = clean_table(data, kind, {})
    fitted = fit(study, cleaned.tables["clean"], cleaned.design)
    if not fitted.diagnostics.converged:
        return {}
    with tempfile.TemporaryDirectory() as folder:
        save_draws(fitted.draws, posterior := Path(folder, "posterior.nc"))
        settings = dict(study) | {"seed": 1, "resamples": 200}
        inputs = Inputs(cleaned.design, cleaned.tables, settings, posterior=posterior)
        return run_analyses(analyses, inputs)[0]
