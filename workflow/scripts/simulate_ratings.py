from causalcog.ratings.simulation.simulate import simulate_file
from causalcog.tables import write_csv
from causalcog.workflow.job import job

with job(snakemake):
    params = snakemake.params
    data = simulate_file(params.simulate, params.structures, params.models, params.stability)
    write_csv(data, snakemake.output[0])
