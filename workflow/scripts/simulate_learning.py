from causalcog.learning.simulate import simulate
from causalcog.tables import write_csv
from causalcog.workflow.job import job

with job(snakemake) as this:
    write_csv(simulate(snakemake.params.simulate), this.drafted(snakemake.output[0]))
