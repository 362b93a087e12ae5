from causalcog.ratings.recovery import recover
from causalcog.study.load import study_from_json
from causalcog.tables import read_table, write_table
from causalcog.workflow.job import job
from causalcog.workflow.stan import runner_for

with job(snakemake):
    study, trials = study_from_json(snakemake.params.study), read_table(snakemake.input.trials)
    truth, participants = snakemake.wildcards.model, int(snakemake.wildcards.participants)
    picks = recover(runner_for(snakemake, quiet=True), study, trials, truth, participants)
    write_table(picks, snakemake.output[0])
