from causalcog.ratings.surface.fit import fit_ratings
from causalcog.stats.stan.runner import Runner, save_if_converged
from causalcog.study.design import read_design
from causalcog.tables import read_table
from causalcog.workflow.job import job

with job(snakemake) as this:
    params, design = snakemake.params, read_design(snakemake.input.design)
    design.require("surfaces")
    runner = Runner.of("ratings", params.sampler, params.seed, snakemake.threads)
    trials = read_table(snakemake.input.trials)
    fit = fit_ratings(runner, trials, design, params.priors, params.repeated_measures)
    save_if_converged(fit, this.drafted(snakemake.output[0]))
