rule recovery:
    """Were each theory or learner true, how often would it be named?"""
    input:
        PLAN.each(RECOVERY, with_collections=False),


rule recover_theories:
    """Simulate and compare studies of one size."""
    input:
        stamp("recover_theories"),
        PLAN.files_under("models"),
        trials=TRIALS,
        design=DESIGN,
    output:
        THEORY_PICKS,
    log:
        log_of("recover_theories-{participants}"),
    resources:
        mem_mb=scaled(2000),
        runtime=scaled(60),
    params:
        models=key("models"),
        structures=key("structures"),
        probability_words=key("probability_words"),
        stability=key("stability"),
        fit_stability=key("fit_stability"),
        theory_fit=key("theory_fit"),
        recovery=key("recovery"),
        seed=PLAN.config.seed,
    script:
        "../scripts/recover_theories.py"


rule recover_learners:
    """Simulate a share of the people from each fitted learner, and refit."""
    input:
        stamp("recover_learners"),
        PLAN.files_under("learners"),
        trials=TRIALS,
        fits=STAGES.parts(LEARNER_FITS),
    output:
        LEARNER_PICKS,
    log:
        log_of("recover_learners-{part}-of-{parts}"),
    resources:
        mem_mb=scaled(2000),
        runtime=scaled(60),
    params:
        learners=key("learners"),
        fit_learners=key("fit_learners"),
        recovery=key("recovery"),
        seed=PLAN.config.seed,
    script:
        "../scripts/recover_learners.py"


rule summarise_recovery:
    """The confusion matrices, and the curve by sample size."""
    input:
        stamp("summarise_recovery"),
        parts=recovery_parts,
    output:
        table=update(RECOVERY),
        page=update(RECOVERY_REPORT),
        answer=RECOVERY_ANSWER,
    log:
        log_of("summarise_recovery"),
    localrule: True
    params:
        recovery=key("recovery"),
        models=key("models"),
    script:
        "../scripts/summarise_recovery.py"
