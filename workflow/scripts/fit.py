from causalcog.ratings.fit import fit_study
from causalcog.stats.draws import save_draws
from causalcog.stats.sampling import require_convergence
from causalcog.studies.load import study_from_json
from causalcog.tables import read_table, write_tables
from causalcog.workflow.job import job
from causalcog.workflow.stan import runner_for, unconverged_path

with job(snakemake):
    study = study_from_json(snakemake.params.study)
    trials = read_table(snakemake.input.trials)
    fit, repeats = fit_study(runner_for(snakemake), trials, study.priors, study.repeated_measures)
    require_convergence(fit, unconverged_path(snakemake))
    save_draws(fit.draws, snakemake.output.posterior)
    write_tables(
        {"diagnostics": fit.diagnostics.table(), "repeats": repeats}, snakemake.output.tables
    )
