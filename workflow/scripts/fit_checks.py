from causalcog.ratings.checks import check_tables
from causalcog.stats.stan.draws import load_posterior
from causalcog.study.load import study_from_json
from causalcog.tables import read_table, write_tables
from causalcog.workflow.job import job

with job(snakemake):
    posterior = load_posterior(snakemake.input.posterior)
    trials = read_table(snakemake.input.trials)
    priors = study_from_json(snakemake.params.study).priors
    write_tables(check_tables(posterior, trials, priors, snakemake.params.seed), snakemake.output)
