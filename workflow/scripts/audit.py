from causalcog.report.audit import audit
from causalcog.report.published import load_published
from causalcog.studies.load import study_from_json
from causalcog.tables import read_tables, write_tables
from causalcog.workflow.job import job

with job(snakemake):
    published = load_published(study_from_json(snakemake.params.study).published)
    write_tables(audit(published, read_tables(snakemake.input)), snakemake.output)
