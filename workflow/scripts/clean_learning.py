from causalcog.learning.clean import clean
from causalcog.study.load import data_paths, study_from_json
from causalcog.tables import write_tables
from causalcog.workflow.job import job

with job(snakemake):
    study = study_from_json(snakemake.params.study)
    write_tables(clean(study, data_paths(study)), snakemake.output)
