from causalcog.causal.theories import with_own_models
from causalcog.ratings.stability import stability_tables
from causalcog.study.load import study_from_json
from causalcog.tables import read_tables, write_tables
from causalcog.workflow.job import job

with job(snakemake):
    study, given = study_from_json(snakemake.params.study), read_tables(snakemake.input)
    tables = {}
    if "stability" not in set(given["left_out"]["analysis"]):
        models = with_own_models(study.models)
        tables = stability_tables(
            given["clean"], study.all_structures, models, snakemake.params.seed
        )
    write_tables(tables, snakemake.output)
