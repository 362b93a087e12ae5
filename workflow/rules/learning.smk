rule replay:
    """The ideal learner's beliefs after every trial."""
    input:
        "results/{study}/clean.csv",
    output:
        tables("replay"),
    log:
        "results/{study}/logs/replay.log",
    wildcard_constraints:
        study=PLAN.named("learning"),
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        mem_mb=scaled(500),
        runtime=scaled(10),
    params:
        code=code("replay"),
    script:
        "../scripts/replay.py"


rule analyses:
    """Accuracy, contrasts, switches and the rest."""
    input:
        "results/{study}/clean.csv",
        tables("replay", "design", "left_out"),
    output:
        tables(*outputs.ANALYSES),
    log:
        "results/{study}/logs/analyses.log",
    wildcard_constraints:
        study=PLAN.named("learning"),
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        mem_mb=scaled(800),
        runtime=scaled(15),
    params:
        seed=SEED,
        resamples=PLAN.config.resamples,
        as_published=False,
        code=code("analyses"),
    script:
        "../scripts/analyses.py"


# The same analyses with the paper's choices, for the audit only.
use rule analyses as analyses_as_published with:
    output:
        tables(*outputs.AS_PUBLISHED),
    log:
        "results/{study}/logs/analyses_as_published.log",
    params:
        seed=SEED,
        resamples=PLAN.config.resamples,
        as_published=True,
        code=code("analyses"),


rule curves:
    """Sample the learning curves, behind the convergence gate."""
    input:
        tables=["results/{study}/clean.csv", *tables("design", "left_out")],
        program="results/{study}/stan/learning",
    output:
        tables(*outputs.CURVES),
    log:
        "results/{study}/logs/curves.log",
    wildcard_constraints:
        study=PLAN.named("learning"),
    priority: 1
    conda:
        ENVIRONMENT
    threads: PLAN.config.sampler.chains
    resources:
        mem_mb=scaled(1000),
        runtime=scaled(30),
    params:
        study=PLAN.study("priors"),
        sampler=SAMPLER,
        seed=SEED,
        code=code("curves"),
    script:
        "../scripts/curves.py"


rule figures_learning:
    """Draw every figure that applies, as PDF and PNG."""
    input:
        PLAN.result_tables(),
    output:
        report(
            directory("results/{study}/figures"),
            patterns=["{name}.png"],
            caption="../report/figure.rst",
            category="{study}",
            labels={"figure": "{name}"},
        ),
    log:
        "results/{study}/logs/figures_learning.log",
    wildcard_constraints:
        study=PLAN.named("learning"),
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        mem_mb=scaled(800),
        runtime=scaled(10),
    params:
        simulated=PLAN.simulated,
        captions=CAPTIONS,
        code=code("figures_learning"),
    script:
        "../scripts/figures_learning.py"
