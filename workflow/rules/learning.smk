rule replay:
    """The ideal learner's beliefs after every trial."""
    input:
        stamp("replay"),
        TRIALS,
        DESIGN,
    output:
        update(tables("replay")),
        outcomes=outcomes("replay"),
    log:
        log_of("replay"),
    wildcard_constraints:
        study=PLAN.named("learning"),
    localrule: True
    script:
        "../scripts/replay.py"


rule analyses:
    """Accuracy, contrasts, switches and the rest. They share a job, since each is quick."""
    input:
        stamp("analyses"),
        TRIALS,
        DESIGN,
        tables("design", "replay"),
    output:
        update(tables("accuracy", "graph_accuracy", "final_accuracy")),
        update(
            tables("accuracy_by_trial", "accuracy_by_device_and_trial", "accuracy_by_participant")
        ),
        update(tables("information", "information_by_trial", "test_kinds")),
        update(tables("evidence", "evidence_by_participant", "evidence_recovery")),
        update(tables("switches", "switch_differences")),
        update(tables("named_edge", "named_edge_differences")),
        update(tables("third_node", "third_node_differences")),
        update(tables("asymptotes")),
        outcomes=outcomes("analyses"),
    log:
        log_of("analyses"),
    wildcard_constraints:
        study=PLAN.named("learning"),
    localrule: True
    params:
        resamples=PLAN.config.resamples,
        seed=PLAN.config.seed,
    script:
        "../scripts/analyses.py"


rule fit_learners:
    """Fit every bounded learner to a share of the people."""
    input:
        stamp("fit_learners"),
        PLAN.files_under("learners"),
        trials=TRIALS,
    output:
        LEARNER_FITS,
    log:
        log_of("fit_learners-{part}-of-{parts}"),
    priority: 1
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
        stamp("learners"),
        TRIALS,
        DESIGN,
        PLAN.files_under("learners"),
        STAGES.parts(LEARNER_FITS),
    output:
        update(tables("learners", "learners_by_condition", "learners_by_participant")),
        update(tables("learner_parameters", "learners_left_out")),
        outcomes=outcomes("learners"),
    log:
        log_of("learners"),
    wildcard_constraints:
        study=PLAN.named("learning"),
    localrule: True
    params:
        learners=key("learners"),
        fit_learners=key("fit_learners"),
    script:
        "../scripts/learners.py"


rule curves:
    """Sample the learning curves, behind the convergence gate."""
    input:
        stamp("curves"),
        stan_files("learning"),
        compiled("learning", "curves"),
        trials=TRIALS,
        design=DESIGN,
    output:
        update(POSTERIOR),
    log:
        log_of("curves"),
    wildcard_constraints:
        study=PLAN.named("learning"),
    priority: 1
    threads: PLAN.sampling_threads
    resources:
        mem_mb=scaled(1500),
        runtime=scaled(30),
    params:
        programs=["learning"],
        priors=key("priors"),
        sampler=PLAN.config.sampler,
        seed=PLAN.config.seed,
    script:
        "../scripts/curves.py"


rule curve_tables:
    """The fitted curves, and their checks."""
    input:
        stamp("curve_tables"),
        TRIALS,
        DESIGN,
        POSTERIOR,
    output:
        update(tables("curves", "slope_differences", "curve_checks")),
        update(tables("diagnostics", "parameters", "ranks")),
        outcomes=outcomes("curve_tables"),
    log:
        log_of("curve_tables"),
    wildcard_constraints:
        study=PLAN.named("learning"),
    localrule: True
    params:
        priors=key("priors"),
        repeated_measures=key("repeated_measures"),
        seed=PLAN.config.seed,
    script:
        "../scripts/curve_tables.py"


rule as_published:
    """The analyses with a paper's own choices, for its audit only."""
    input:
        stamp("as_published"),
        TRIALS,
        DESIGN,
        tables("replay"),
    output:
        update(tables("contrasts")),
        update(tables("as_published_accuracy", "as_published_contrasts", "as_published_switches")),
        update(tables("as_published_evidence", "as_published_evidence_recovery")),
        update(tables("as_published_named_edge", "as_published_third_node")),
        outcomes=outcomes("as_published"),
    log:
        log_of("as_published"),
    wildcard_constraints:
        study=PLAN.named("learning"),
    localrule: True
    params:
        resamples=PLAN.config.resamples,
        seed=PLAN.config.seed,
    script:
        "../scripts/as_published.py"
