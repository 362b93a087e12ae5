import json
from pathlib import Path

from causalcog.data.obtain import obtain
from causalcog.workflow.job import job

with job(snakemake):
    source = json.loads(snakemake.params.source)
    obtain(source["url"], source["sha256"], Path(snakemake.output[0]))
