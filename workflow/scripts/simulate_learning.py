from causalcog.learning.simulate import simulate
from causalcog.tables import write_csv
from causalcog.workflow.job import job

with job(snakemake):
    write_csv(simulate(snakemake.params.simulate), snakemake.output[0])
