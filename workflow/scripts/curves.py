from causalcog.learning.curves.fit import fit_curves
from causalcog.learning.curves.scores import Scores
from causalcog.stats.stan.runner import Runner, save_if_converged
from causalcog.study.design import read_design
from causalcog.tables import read_table
from causalcog.workflow.job import job

with job(snakemake) as this:
    params, design = snakemake.params, read_design(snakemake.input.design)
    design.require("curves")
    runner = Runner.of("learning", params.sampler, params.seed, snakemake.threads)
    scores = Scores.of(read_table(snakemake.input.trials), design.conditions_in_order)
    save_if_converged(fit_curves(runner, scores, params.priors), this.drafted(snakemake.output[0]))
