rule audit:
    """Recompute and judge every published number."""
    input:
        PLAN.result_tables("as_published"),
    output:
        report(
            "results/{study}/tables/claims.csv",
            caption="../report/claims.rst",
            category="{study}",
            labels={"table": "claims"},
        ),
        tables("conclusions"),
    log:
        "results/{study}/logs/audit.log",
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        mem_mb=scaled(300),
        runtime=scaled(5),
    params:
        study=PLAN.study("published"),
        published=PLAN.published,
        code=code("audit"),
    script:
        "../scripts/audit.py"


rule report:
    """The study's one page."""
    input:
        tables=PLAN.result_tables("verdicts"),
        figures="results/{study}/figures",
    output:
        "results/{study}/report.html",
    log:
        "results/{study}/logs/report.log",
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        mem_mb=scaled(300),
        runtime=scaled(5),
    params:
        study=PLAN.study(without={"recovery"}),
        published=PLAN.published,
        seed=SEED,
        resamples=PLAN.config.resamples,
        code=code("report"),
    script:
        "../scripts/report.py"


rule index:
    """Link the reports."""
    input:
        PLAN.reports,
    output:
        "results/index.html",
    log:
        "results/_all/logs/index.log",
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        mem_mb=scaled(300),
        runtime=scaled(5),
    params:
        code=code("index"),
    script:
        "../scripts/index.py"
