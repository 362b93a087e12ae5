from causalcog.calibration.datasets import PROGRAMS
from causalcog.calibration.ranks import rank_truths
from causalcog.stats.stan.runner import Runner
from causalcog.tables import write_part
from causalcog.workflow.job import job

with job(snakemake) as this:
    params, wildcards = snakemake.params, snakemake.wildcards
    datasets = range(int(wildcards.batch), params.calibration.datasets, params.calibration.batches)
    runner = Runner.of(PROGRAMS[wildcards.model], params.sampler, params.seed)
    write_part(rank_truths(runner, wildcards.model, datasets), this.drafted(snakemake.output[0]))
