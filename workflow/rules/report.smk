rule effects:
    """Means of the conditions, main effects and interactions."""
    input:
        PLAN.needs("effects"),
        changed("effects"),
    output:
        outputs("effects"),
    log:
        log_of("effects"),
    params:
        analyses=PLAN.analyses("effects"),
        settings=PLAN.settings("effects"),
    script:
        "../scripts/analyse.py"


rule audit:
    """Recompute and judge the published numbers that a study lists."""
    input:
        PLAN.needs("audit"),
        changed("audit"),
    output:
        outputs("audit"),
    log:
        log_of("audit"),
    params:
        analyses=PLAN.analyses("audit"),
        settings=PLAN.settings("audit"),
    script:
        "../scripts/analyse.py"


rule figures:
    """Draw every figure that applies, as PDF and PNG."""
    input:
        PLAN.results,
        changed("figures"),
    output:
        report(
            directory(FIGURES),
            patterns=["{name}.png"],
            caption="../report/figure.rst",
            category="{study}",
            labels={"figure": "{name}"},
        ),
    log:
        log_of("figures"),
    params:
        analyses=PLAN.analyses(),
        captions=PLAN.captions,
    script:
        "../scripts/figures.py"


rule report:
    """The study's one page."""
    input:
        PLAN.results,
        changed("report"),
        figures=FIGURES,
    output:
        page=REPORT,
        answer=ANSWER,
        left_out=tables("left_out")[0],
    log:
        log_of("report"),
    params:
        analyses=PLAN.analyses(),
        title=key("title"),
        credit=key("credit"),
        seed=SEED,
    script:
        "../scripts/report.py"


rule index:
    """Link the reports."""
    input:
        PLAN.each(REPORT),
        CURRENCY.any_changed,
    output:
        INDEX,
    log:
        "results/_all/logs/index.log",
    script:
        "../scripts/index.py"
