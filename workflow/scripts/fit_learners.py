from causalcog.learning.learners.comparison import LearnerComparison, with_own_learners
from causalcog.tables import read_table, write_part
from causalcog.workflow.job import job

with job(snakemake):
    params, wildcards = snakemake.params, snakemake.wildcards
    learners = with_own_learners(params.learners)
    comparison = LearnerComparison.of(
        read_table(snakemake.input.trials), learners, params.fit_learners
    )
    write_part(comparison.fit(int(wildcards.part), int(wildcards.parts)), snakemake.output[0])
