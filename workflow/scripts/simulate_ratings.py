from causalcog.ratings.simulation.simulate import simulate_file
from causalcog.tables import write_csv
from causalcog.workflow.job import job

with job(snakemake) as this:
    params = snakemake.params
    data = simulate_file(params.simulate, params.structures, params.models, params.stability)
    write_csv(data, this.drafted(snakemake.output[0]))
