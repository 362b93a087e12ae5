from causalcog.ratings.surface.fit import fit_ratings
from causalcog.stats.stan.draws import save_draws
from causalcog.stats.stan.runner import require_convergence
from causalcog.study.load import study_from_json
from causalcog.tables import read_table, write_table
from causalcog.workflow.job import job
from causalcog.workflow.stan import runner_for, unconverged_path

with job(snakemake):
    study = study_from_json(snakemake.params.study)
    trials = read_table(snakemake.input.trials)
    fit = fit_ratings(runner_for(snakemake), trials, study.priors, study.repeated_measures)
    require_convergence(fit, unconverged_path(snakemake))
    save_draws(fit.draws, snakemake.output.posterior)
    write_table(fit.diagnostics.table(), snakemake.output.diagnostics)
