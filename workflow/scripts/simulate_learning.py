import json

from causalcog.learning.simulate import simulate
from causalcog.study.simulations import LearningSimulation
from causalcog.tables import write_table
from causalcog.workflow.job import job

with job(snakemake):
    settings = LearningSimulation(**json.loads(snakemake.params.source)["simulate"])
    write_table(simulate(settings), snakemake.output[0])
