import json

from causalcog.ratings.simulate import simulate_file
from causalcog.study.load import study_from_json
from causalcog.study.simulations import RatingsSimulation
from causalcog.tables import write_table
from causalcog.workflow.job import job

with job(snakemake):
    settings = RatingsSimulation(**json.loads(snakemake.params.source)["simulate"])
    study = study_from_json(snakemake.params.study)
    write_table(simulate_file(settings, study), snakemake.output[0])
