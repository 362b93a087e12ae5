from pathlib import Path

from causalcog.data.obtain import obtain
from causalcog.workflow.job import logged

with logged(snakemake):
    source = snakemake.params.source
    obtain(source["url"], source["sha256"], Path(snakemake.output[0]))
