"""How a rule that samples gets its program and settings."""

import logging
from pathlib import Path
from typing import Any

from causalcog.stats.stan import runner as sampling
from causalcog.study.sampler import Sampler


def runner_for(snakemake: Any, quiet: bool = False) -> sampling.Runner:
    """A rule that makes hundreds of fits is quiet about their chains."""
    sampling.log.setLevel(logging.WARNING if quiet else logging.INFO)
    params, program = snakemake.params, Path(snakemake.input.program)
    return sampling.Runner(program, Sampler(**params.sampler), params.seed, snakemake.threads)


def unconverged_path(snakemake: Any) -> Path:
    """Not an output of the rule, since Snakemake removes those when a job fails."""
    return Path("results", snakemake.wildcards.study, "unconverged.nc")
