import json

from causalcog.analyses.inputs import Inputs
from causalcog.causal.declaration import own_labels
from causalcog.files import write_text
from causalcog.report.gallery import draw_figures
from causalcog.report.sections import modules_that_ran, read_outcomes
from causalcog.workflow.job import job

with job(snakemake) as this:
    params, gallery = snakemake.params, this.drafted(snakemake.output.gallery)
    inputs = Inputs.from_files(snakemake.input, params, own_labels(params.models))
    modules = dict(modules_that_ran(params.modules, read_outcomes(snakemake.input)))
    captions = draw_figures(modules, inputs, this.draft / "figures", gallery)
    write_text(json.dumps(captions), this.drafted(snakemake.output.captions))
    (this.folder / gallery.relative_to(this.draft)).mkdir(exist_ok=True)  # even with no figure
