from causalcog.learning.curves import Scores, curve_tables, fit_curves
from causalcog.stats.stan.runner import require_convergence
from causalcog.study.load import study_from_json
from causalcog.tables import read_tables, write_tables
from causalcog.workflow.job import job
from causalcog.workflow.stan import runner_for, unconverged_path

with job(snakemake):
    priors = study_from_json(snakemake.params.study).priors
    given, tables = read_tables(snakemake.input.tables), {}
    if "curves" not in set(given["left_out"]["analysis"]):
        scores = Scores.of(given["clean"], list(given["design"]["condition"]))
        fit = fit_curves(runner_for(snakemake), scores, priors)
        require_convergence(fit, unconverged_path(snakemake))
        tables = curve_tables(fit, scores, priors, snakemake.params.seed)
    write_tables(tables, snakemake.output)
