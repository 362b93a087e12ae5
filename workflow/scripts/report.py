import json
from pathlib import Path

from causalcog.analyses.inputs import Inputs
from causalcog.causal.declaration import own_labels
from causalcog.files import write_text
from causalcog.report.page import Report
from causalcog.report.sections import read_outcomes
from causalcog.tables import write_table
from causalcog.workflow.guard import clear_outdated
from causalcog.workflow.job import job

with job(snakemake) as this:
    params, output = snakemake.params, snakemake.output
    inputs = Inputs.from_files(snakemake.input, params, own_labels(params.models))
    outcomes = read_outcomes(snakemake.input)
    report = Report(params.title or this.folder.name, inputs, params.modules, outcomes)
    captions = json.loads(Path(snakemake.input.captions).read_bytes())
    write_text(report.page(captions, this.folder / "figures"), this.drafted(output.page))
    write_text(report.in_short(), this.drafted(output.answer))
    write_table(report.left_out, this.drafted(output.left_out))
clear_outdated(this.folder)
