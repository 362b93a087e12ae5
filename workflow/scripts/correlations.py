from causalcog.ratings.comparison import correlation_tables
from causalcog.ratings.surface.posterior import rating_distribution
from causalcog.stats.stan.draws import load_posterior
from causalcog.tables import read_tables, write_tables
from causalcog.workflow.job import job

with job(snakemake):
    means = rating_distribution(load_posterior(snakemake.input.posterior)).mean
    given, params = read_tables(snakemake.input.tables), snakemake.params
    tables = correlation_tables(
        means, given["clean"], given["predictions"], params.resamples, params.seed
    )
    write_tables(tables, snakemake.output)
