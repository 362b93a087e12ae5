from causalcog.causal.predict import predict_grid
from causalcog.causal.theories import with_own_models
from causalcog.ratings.surface.grid import Grid
from causalcog.study.load import study_from_json
from causalcog.tables import read_table, write_table
from causalcog.workflow.job import job

with job(snakemake):
    study = study_from_json(snakemake.params.study)
    grid = Grid.of(read_table(snakemake.input[0]))
    structures = study.structures_named(grid.structures)
    table = predict_grid(structures, grid.p_focal, grid.p_alternate, with_own_models(study.models))
    write_table(table, snakemake.output[0])
