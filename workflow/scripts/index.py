from pathlib import Path

from causalcog.report.index import write_index
from causalcog.workflow.job import logged

with logged(snakemake):
    write_index(Path(snakemake.output[0]))
