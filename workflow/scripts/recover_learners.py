from causalcog.learning.learners.comparison import LearnerComparison, with_own_learners
from causalcog.tables import read_parts, read_table, write_part
from causalcog.workflow.job import job

with job(snakemake) as this:
    params, share = snakemake.params, (int(snakemake.wildcards[n]) for n in ("part", "parts"))
    learners = with_own_learners(params.learners)
    comparison = LearnerComparison.of(
        read_table(snakemake.input.trials), learners, params.fit_learners
    )
    fits, datasets = read_parts(snakemake.input.fits), params.recovery.datasets
    write_part(
        comparison.recover(fits, datasets, params.seed, *share), this.drafted(snakemake.output[0])
    )
