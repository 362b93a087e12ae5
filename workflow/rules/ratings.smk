rule predictions:
    """Every theory's predictions for the study's conditions."""
    input:
        PLAN.needs("predictions"),
        changed("predictions"),
    output:
        outputs("predictions"),
    log:
        log_of("predictions"),
    wildcard_constraints:
        study=PLAN.named("ratings"),
    priority: 1
    params:
        analyses=PLAN.analyses("predictions"),
        settings=PLAN.settings("predictions"),
    script:
        "../scripts/analyse.py"


rule fit:
    """Sample the Gaussian process, behind the convergence gate."""
    input:
        changed("fit"),
        program=lambda wildcards: ancient(PLAN.program(wildcards)),
        trials=TRIALS,
        design=DESIGN,
    output:
        POSTERIOR,
    log:
        log_of("fit"),
    wildcard_constraints:
        study=PLAN.named("ratings"),
    priority: 1
    threads: SAMPLER.chains
    resources:
        mem_mb=scaled(1500),
        runtime=scaled(30),
    params:
        priors=key("priors"),
        repeated_measures=key("repeated_measures"),
        sampler=SAMPLER,
        seed=SEED,
    script:
        "../scripts/fit.py"


rule surfaces:
    """Mean ratings and slopes in every cell, and the checks of the fit."""
    input:
        PLAN.needs("surfaces"),
        changed("surfaces"),
    output:
        outputs("surfaces"),
    log:
        log_of("surfaces"),
    wildcard_constraints:
        study=PLAN.named("ratings"),
    params:
        analyses=PLAN.analyses("surfaces"),
        settings=PLAN.settings("surfaces"),
    script:
        "../scripts/analyse.py"


rule correlations:
    """Correlate the theories' predictions with the ratings."""
    input:
        PLAN.needs("correlations"),
        changed("correlations"),
    output:
        outputs("correlations"),
    log:
        log_of("correlations"),
    wildcard_constraints:
        study=PLAN.named("ratings"),
    params:
        analyses=PLAN.analyses("correlations"),
        settings=PLAN.settings("correlations"),
    script:
        "../scripts/analyse.py"


rule theories:
    """Fit every theory, and compare them on held-out participants."""
    input:
        PLAN.needs("theories"),
        changed("theories"),
    output:
        outputs("theories"),
    log:
        log_of("theories"),
    wildcard_constraints:
        study=PLAN.named("ratings"),
    priority: 1
    resources:
        mem_mb=scaled(1500),
        runtime=scaled(30),
    params:
        analyses=PLAN.analyses("theories"),
        settings=PLAN.settings("theories"),
    script:
        "../scripts/analyse.py"
