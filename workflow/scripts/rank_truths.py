from causalcog.calibration.ranks import rank_truths
from causalcog.tables import write_table
from causalcog.workflow.job import job
from causalcog.workflow.stan import runner_for

with job(snakemake):
    settings, wildcards = snakemake.params.calibration, snakemake.wildcards
    datasets = range(int(wildcards.batch), settings["datasets"], settings["batches"])
    ranks = rank_truths(runner_for(snakemake, quiet=True), wildcards.program, datasets)
    write_table(ranks, snakemake.output[0])
