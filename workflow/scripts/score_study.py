import json

from causalcog.analyses.inputs import Inputs
from causalcog.collection.scoring import score_study
from causalcog.files import write_text
from causalcog.study.load import parse_study
from causalcog.tables import write_tables
from causalcog.workflow.job import job

with job(snakemake) as this:
    params = snakemake.params
    cleaned = Inputs.from_files(snakemake.input, params)
    tables, outcomes = score_study(parse_study(params.member), cleaned, params.questions)
    write_tables(tables, map(this.drafted, snakemake.output))
    write_text(json.dumps(outcomes), this.drafted(snakemake.output.outcomes))
