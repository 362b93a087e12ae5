rule predictions:
    """Every theory's predictions for the study's conditions."""
    input:
        stamp("predictions"),
        TRIALS,
        DESIGN,
        PLAN.files_under("models"),
    output:
        update(tables("predictions")),
        outcomes=outcomes("predictions"),
    log:
        log_of("predictions"),
    wildcard_constraints:
        study=PLAN.named("ratings"),
    priority: 1
    localrule: True
    params:
        structures=key("structures"),
        stability=key("stability"),
        models=key("models"),
    script:
        "../scripts/predictions.py"


rule fit:
    """Sample the Gaussian process, behind the convergence gate."""
    input:
        stamp("fit"),
        stan_files("ratings"),
        compiled("ratings", "surfaces"),
        trials=TRIALS,
        design=DESIGN,
    output:
        update(POSTERIOR),
    log:
        log_of("fit"),
    wildcard_constraints:
        study=PLAN.named("ratings"),
    priority: 2
    threads: PLAN.sampling_threads
    resources:
        mem_mb=scaled(1500),
        runtime=scaled(30),
    params:
        programs=["ratings"],
        priors=key("priors"),
        repeated_measures=key("repeated_measures"),
        sampler=PLAN.config.sampler,
        seed=PLAN.config.seed,
    script:
        "../scripts/fit.py"


rule surfaces:
    """Mean ratings and slopes in every cell, and the checks of the fit."""
    input:
        stamp("surfaces"),
        TRIALS,
        DESIGN,
        POSTERIOR,
    output:
        update(tables("surfaces", "trends")),
        update(tables("diagnostics", "parameters", "ranks")),
        update(tables("predictive_checks", "distribution", "rating_values", "repeats")),
        outcomes=outcomes("surfaces"),
    log:
        log_of("surfaces"),
    wildcard_constraints:
        study=PLAN.named("ratings"),
    localrule: True
    params:
        priors=key("priors"),
        repeated_measures=key("repeated_measures"),
        seed=PLAN.config.seed,
    script:
        "../scripts/surfaces.py"


rule correlations:
    """Correlate the theories' predictions with the ratings, with HDIs where there is a fit."""
    input:
        stamp("correlations"),
        TRIALS,
        DESIGN,
        tables("design", "predictions"),
        when("surfaces", [POSTERIOR]),
    output:
        update(tables("correlations", "ranking", "comparisons", "noise_ceiling", "consistency")),
        outcomes=outcomes("correlations"),
    log:
        log_of("correlations"),
    wildcard_constraints:
        study=PLAN.named("ratings"),
    localrule: True
    params:
        repeated_measures=key("repeated_measures"),
        resamples=PLAN.config.resamples,
        seed=PLAN.config.seed,
    script:
        "../scripts/correlations.py"


rule theories:
    """Fit every theory, and compare them on held-out participants."""
    input:
        stamp("theories"),
        TRIALS,
        DESIGN,
        PLAN.files_under("models"),
    output:
        update(tables("theories", "theory_parameters", "theory_explained", "theory_means")),
        update(tables("theory_fitted")),
        outcomes=outcomes("theories"),
    log:
        log_of("theories"),
    wildcard_constraints:
        study=PLAN.named("ratings"),
    priority: 1
    resources:
        mem_mb=scaled(1500),
        runtime=scaled(30),
    params:
        models=key("models"),
        structures=key("structures"),
        probability_words=key("probability_words"),
        stability=key("stability"),
        fit_stability=key("fit_stability"),
        theory_fit=key("theory_fit"),
        seed=PLAN.config.seed,
    script:
        "../scripts/theories.py"


rule theory_effects:
    """Which of the study's effects each fitted theory gets right."""
    input:
        stamp("theory_effects"),
        TRIALS,
        DESIGN,
        tables("theory_fitted", "effects"),
    output:
        update(tables("theory_effects")),
        outcomes=outcomes("theory_effects"),
    log:
        log_of("theory_effects"),
    wildcard_constraints:
        study=PLAN.named("ratings"),
    localrule: True
    params:
        questions=key("questions"),
    script:
        "../scripts/theory_effects.py"
