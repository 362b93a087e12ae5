# The tables of every stage that a study has: those that figures may read, and then all.
DRAWN = [
    *CLEANED,
    *map(str, rules.effects.output),
    when("questions", rules.questions.output),
    when("theories", rules.theories.output),
    when("theories predictions", rules.predictions.output, rules.correlations.output),
    when("surfaces", rules.surfaces.output),
    when("learning", rules.replay.output, rules.analyses.output),
    when("replay", rules.learners.output),
    when("curves", rules.curve_tables.output),
    when("learning as_published", rules.as_published.output),
]
ANALYSED = [*DRAWN, when("theories", rules.theory_effects.output)]
FIGURE_NAMES = """
    means means_confidence means_final_accuracy question_[0-9]+ vignettes theories theory_means judgment
    confidence_sd confidence_variance confidence_cv confidence_entropy
    correlations correlations_cell_means correlations_by_measure
    accuracy_by_trial accuracy_by_device accuracy_by_device_and_trial
    learners information switches evidence
    named_edge third_node predictive_checks curve_checks ranks
""".split()


rule audit:
    """Recompute and judge the published numbers that a study lists."""
    input:
        stamp("audit"),
        ANALYSED,
        PLAN.files_under("published"),
    output:
        update(tables("claims", "conclusions")),
        outcomes=outcomes("audit"),
    log:
        log_of("audit"),
    localrule: True
    params:
        published=key("published"),
    script:
        "../scripts/audit.py"


rule figures:
    """Draw every figure that the data allow, as PDF and PNG, into figures/."""
    input:
        stamp("figures"),
        DRAWN,
    output:
        captions=CAPTIONS,
        gallery=report(
            directory(GALLERY),
            patterns=["{name}.png"],
            caption="../report/figure.rst",
            category="{study}",
            labels={"figure": "{name}"},
        ),
    log:
        log_of("figures"),
    localrule: True
    params:
        modules=PLAN.modules("figures"),
        questions=key("questions"),
        models=key("models"),
        captions=PLAN.captions,
    script:
        "../scripts/figures.py"


rule figure:
    """Make one figure a target. `figures` cannot declare it, since the data may not allow it."""
    input:
        captions=CAPTIONS,
    output:
        update("results/{study}/figures/{figure}.{format}"),
    log:
        log_of("figure-{figure}-{format}"),
    wildcard_constraints:
        figure="|".join(FIGURE_NAMES),
        format="png|pdf",
    retries: 0
    localrule: True
    script:
        "../scripts/figure.py"


rule report:
    """The study's one page, and its answer for the terminal."""
    input:
        stamp("report"),
        ANALYSED,
        when("audit", rules.audit.output),
        captions=CAPTIONS,
    output:
        page=update(REPORT),
        answer=ANSWER,
        left_out=update("results/{study}/tables/left_out.csv"),
    log:
        log_of("report"),
    localrule: True
    params:
        modules=PLAN.modules("words"),
        questions=key("questions"),
        title=key("title"),
        credit=key("credit"),
        published=key("published"),
        priors=key("priors"),
        repeated_measures=key("repeated_measures"),
        stability=key("stability"),
        structures=key("structures"),
        models=key("models"),
        learners=key("learners"),
        fit_learners=key("fit_learners"),
        resamples=PLAN.config.resamples,
        seed=PLAN.config.seed,
    script:
        "../scripts/report.py"


rule index:
    """Link the reports. A page that the user wrote or edited is left as it is."""
    input:
        PLAN.each(REPORT),
    output:
        update(INDEX),
    log:
        "results/_all/logs/index.log",
    localrule: True
    script:
        "../scripts/index.py"
