from causalcog.ratings.fitting.comparison import ComparisonSettings
from causalcog.ratings.simulation.recovery import recover
from causalcog.study.design import read_design
from causalcog.tables import read_table, write_part
from causalcog.workflow.job import job

with job(snakemake) as this:
    params, people = snakemake.params, int(snakemake.wildcards.participants)
    trials, design = read_table(snakemake.input.trials), read_design(snakemake.input.design)
    picks = recover(
        trials, design, ComparisonSettings.of(params), params.recovery, people, params.seed
    )
    write_part(picks, this.drafted(snakemake.output[0]))
