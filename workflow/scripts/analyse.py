from causalcog.analyses.declaration import Sections
from causalcog.analyses.given import Given, run_analyses
from causalcog.files import write_text
from causalcog.tables import write_tables
from causalcog.workflow.job import job

with job(snakemake):
    given = Given.from_files(snakemake.input, snakemake.params.settings)
    tables, sections = run_analyses(snakemake.params.analyses, given)
    write_tables(tables, snakemake.output)
    write_text(Sections(sections=sections).model_dump_json(), snakemake.output[-1])
