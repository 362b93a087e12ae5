from causalcog.files import write_text
from causalcog.learning.cleaning.clean import clean
from causalcog.study.load import data_paths
from causalcog.study.schema import LearningData
from causalcog.tables import write_tables
from causalcog.workflow.job import job
from causalcog.workflow.paths import DESIGN

with job(snakemake) as this:
    study = LearningData(**snakemake.params.study)
    cleaned = clean(study, data_paths(study))
    write_tables(cleaned.tables, map(this.drafted, snakemake.output))
    write_text(cleaned.design.model_dump_json(), this.drafted(DESIGN.format(study=study.name)))
