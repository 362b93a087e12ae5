from pathlib import Path

from causalcog.files import write_text
from causalcog.report.pages import report_page
from causalcog.study.load import study_from_json
from causalcog.tables import read_tables
from causalcog.workflow.job import job

with job(snakemake):
    params, tables = snakemake.params, read_tables(snakemake.input.tables)
    study, figures = study_from_json(params.study), Path(snakemake.input.figures)
    write_text(
        report_page(study, tables, figures, params.seed, params.resamples), snakemake.output[0]
    )
