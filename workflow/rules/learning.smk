rule replay:
    """The ideal learner's beliefs after every trial."""
    input:
        PLAN.needs("replay"),
        changed("replay"),
    output:
        outputs("replay"),
    log:
        log_of("replay"),
    wildcard_constraints:
        study=PLAN.named("learning"),
    params:
        analyses=PLAN.analyses("replay"),
        settings=PLAN.settings("replay"),
    script:
        "../scripts/analyse.py"


rule analyses:
    """Accuracy, contrasts, switches and the rest."""
    input:
        PLAN.needs("analyses"),
        changed("analyses"),
    output:
        outputs("analyses"),
    log:
        log_of("analyses"),
    wildcard_constraints:
        study=PLAN.named("learning"),
    params:
        analyses=PLAN.analyses("analyses"),
        settings=PLAN.settings("analyses"),
    script:
        "../scripts/analyse.py"


rule fit_learners:
    """Fit every bounded learner to a share of the people."""
    input:
        changed("fit_learners"),
        trials=TRIALS,
    output:
        LEARNER_FITS,
    log:
        log_of("fit_learners-{part}-of-{parts}"),
    resources:
        mem_mb=scaled(2000),
        runtime=scaled(60),
    params:
        learners=key("learners"),
        fit_learners=key("fit_learners"),
    script:
        "../scripts/fit_learners.py"


rule learners:
    """Count whom each learner describes best."""
    input:
        PLAN.needs("learners"),
        changed("learners"),
    output:
        outputs("learners"),
    log:
        log_of("learners"),
    wildcard_constraints:
        study=PLAN.named("learning"),
    params:
        analyses=PLAN.analyses("learners"),
        settings=PLAN.settings("learners"),
    script:
        "../scripts/analyse.py"


rule curves:
    """Sample the learning curves, behind the convergence gate."""
    input:
        changed("curves"),
        program=lambda wildcards: ancient(PLAN.program(wildcards)),
        trials=TRIALS,
        design=DESIGN,
    output:
        POSTERIOR,
    log:
        log_of("curves"),
    wildcard_constraints:
        study=PLAN.named("learning"),
    priority: 1
    threads: SAMPLER.chains
    resources:
        mem_mb=scaled(1500),
        runtime=scaled(30),
    params:
        priors=key("priors"),
        sampler=SAMPLER,
        seed=SEED,
    script:
        "../scripts/curves.py"


rule curve_tables:
    """The fitted curves, and their checks."""
    input:
        PLAN.needs("curve_tables"),
        changed("curve_tables"),
    output:
        outputs("curve_tables"),
    log:
        log_of("curve_tables"),
    wildcard_constraints:
        study=PLAN.named("learning"),
    params:
        analyses=PLAN.analyses("curve_tables"),
        settings=PLAN.settings("curve_tables"),
    script:
        "../scripts/analyse.py"


rule as_published:
    """The analyses with a paper's own choices, for its audit only."""
    input:
        PLAN.needs("as_published"),
        changed("as_published"),
    output:
        outputs("as_published"),
    log:
        log_of("as_published"),
    wildcard_constraints:
        study=PLAN.named("learning"),
    params:
        analyses=PLAN.analyses("as_published"),
        settings=PLAN.settings("as_published"),
    script:
        "../scripts/analyse.py"
