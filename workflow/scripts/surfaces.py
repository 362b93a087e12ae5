from causalcog.ratings.surface.posterior import surface_table
from causalcog.stats.stan.draws import load_posterior
from causalcog.study.load import study_from_json
from causalcog.tables import read_table, write_table
from causalcog.workflow.job import job

with job(snakemake):
    posterior = load_posterior(snakemake.input.posterior)
    trials = read_table(snakemake.input.trials)
    repeats = study_from_json(snakemake.params.study).repeated_measures
    write_table(
        surface_table(posterior, trials, repeats, snakemake.params.seed), snakemake.output[0]
    )
