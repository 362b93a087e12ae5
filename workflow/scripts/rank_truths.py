from causalcog.calibration.datasets import PROGRAMS
from causalcog.calibration.ranks import rank_truths
from causalcog.stats.stan.runner import Runner
from causalcog.tables import write_table
from causalcog.workflow.job import job

with job(snakemake):
    params, wildcards = snakemake.params, snakemake.wildcards
    datasets = range(int(wildcards.batch), params.calibration.datasets, params.calibration.batches)
    runner = Runner.of(PROGRAMS[wildcards.model], params.sampler, params.seed)
    write_table(rank_truths(runner, wildcards.model, datasets), snakemake.output[0])
