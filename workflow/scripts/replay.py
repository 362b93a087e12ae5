from causalcog.learning.learners.ideal import replay
from causalcog.tables import read_table, write_table
from causalcog.workflow.job import job

with job(snakemake):
    write_table(replay(read_table(snakemake.input[0])), snakemake.output[0])
