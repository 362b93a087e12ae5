from pathlib import Path

from causalcog.analyses.given import Given
from causalcog.files import write_text
from causalcog.report.gallery import read_sections
from causalcog.report.page import Report
from causalcog.tables import write_table
from causalcog.workflow.folders import clear_outdated
from causalcog.workflow.job import job

with job(snakemake) as this:
    params, output = snakemake.params, snakemake.output
    sections = read_sections(snakemake.input, params.analyses)
    report = Report(params.title or this.folder.name, Given.from_files(snakemake.input), sections)
    write_text(report.page(Path(snakemake.input.figures), params.credit, params.seed), output.page)
    write_text(report.in_short(), output.answer)
    write_table(report.left_out, output.left_out)
    clear_outdated(this.folder)
