from causalcog.audit.claims import audit
from causalcog.audit.published import load_published
from causalcog.study.load import study_from_json
from causalcog.tables import read_tables, write_tables
from causalcog.workflow.job import job

with job(snakemake):
    published = load_published(study_from_json(snakemake.params.study).published)
    write_tables(audit(published, read_tables(snakemake.input)), snakemake.output)
