from pathlib import Path

from causalcog.analyses.given import Given
from causalcog.report.gallery import draw_figures, read_sections
from causalcog.workflow.job import job

with job(snakemake) as this:
    given, sections = Given.from_files(snakemake.input), read_sections(snakemake.input)
    gallery, public = Path(snakemake.output[0]), this.folder / "figures"
    draw_figures(snakemake.params.analyses, sections, given, gallery, public, this.claim)
