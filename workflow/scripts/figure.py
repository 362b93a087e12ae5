import json
from pathlib import Path

from causalcog.errors import UserError
from causalcog.workflow.job import logged

with logged(snakemake):
    drawn = [figure["name"] for figure in json.loads(Path(snakemake.input.captions).read_bytes())]
    if (name := snakemake.wildcards.figure) not in drawn:
        raise UserError(f"These data allow no figure {name!r}. They have: {', '.join(drawn)}.")
