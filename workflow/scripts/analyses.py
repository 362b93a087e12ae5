from causalcog.learning.analyses import AS_PUBLISHED, RIGHT, analyse
from causalcog.tables import read_tables, write_tables
from causalcog.workflow.job import job

with job(snakemake):
    params = snakemake.params
    method, prefix = (AS_PUBLISHED, "as_published_") if params.as_published else (RIGHT, "")
    tables = analyse(read_tables(snakemake.input), params.seed, params.resamples, method)
    write_tables({prefix + name: table for name, table in tables.items()}, snakemake.output)
