from pathlib import Path

from causalcog.files import write_text
from causalcog.report.index import index_page
from causalcog.workflow.job import logged

with logged(snakemake):
    index = Path(snakemake.output[0])
    write_text(index_page(index.parent), index)
