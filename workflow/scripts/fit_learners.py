from causalcog.learning.learners.comparison import LearnerComparison, with_own_learners
from causalcog.tables import read_table, write_part
from causalcog.workflow.job import job

with job(snakemake) as this:
    params, wildcards = snakemake.params, snakemake.wildcards
    learners = with_own_learners(params.learners)
    comparison = LearnerComparison.of(
        read_table(snakemake.input.trials), learners, params.fit_learners
    )
    write_part(
        comparison.fit(int(wildcards.part), int(wildcards.parts)), this.drafted(snakemake.output[0])
    )
