rule predictions:
    """Every model's predictions on the study's grid."""
    input:
        "results/{study}/clean.csv",
    output:
        tables("predictions"),
    log:
        "results/{study}/logs/predictions.log",
    wildcard_constraints:
        study=PLAN.named("ratings"),
    priority: 2
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        mem_mb=scaled(500),
        runtime=scaled(10),
    params:
        study=PLAN.study("structures", "stability", "models"),
        models=PLAN.own_models,
        code=code("predictions"),
    script:
        "../scripts/predictions.py"


rule fit:
    """Sample the Gaussian process, behind the convergence gate."""
    input:
        trials="results/{study}/clean.csv",
        program="results/{study}/stan/ratings",
    output:
        posterior="results/{study}/posterior.nc",
        diagnostics="results/{study}/tables/diagnostics.csv",
    log:
        "results/{study}/logs/fit.log",
    wildcard_constraints:
        study=PLAN.named("ratings"),
    priority: 1
    conda:
        ENVIRONMENT
    threads: PLAN.config.sampler.chains
    resources:
        mem_mb=scaled(1000),
        runtime=scaled(30),
    params:
        study=PLAN.study("priors", "repeated_measures"),
        sampler=SAMPLER,
        seed=SEED,
        code=code("fit"),
    script:
        "../scripts/fit.py"


rule surfaces:
    """Mean ratings and slopes in every cell."""
    input:
        trials="results/{study}/clean.csv",
        posterior="results/{study}/posterior.nc",
    output:
        tables("surfaces"),
    log:
        "results/{study}/logs/surfaces.log",
    wildcard_constraints:
        study=PLAN.named("ratings"),
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        mem_mb=scaled(800),
        runtime=scaled(10),
    params:
        study=PLAN.study("repeated_measures"),
        seed=SEED,
        code=code("surfaces"),
    script:
        "../scripts/surfaces.py"


rule correlations:
    """Correlate, compare and rank the models."""
    input:
        posterior="results/{study}/posterior.nc",
        tables=["results/{study}/clean.csv", *tables("predictions")],
    output:
        tables(*outputs.CORRELATIONS),
    log:
        "results/{study}/logs/correlations.log",
    wildcard_constraints:
        study=PLAN.named("ratings"),
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        mem_mb=scaled(800),
        runtime=scaled(10),
    params:
        seed=SEED,
        resamples=PLAN.config.resamples,
        code=code("correlations"),
    script:
        "../scripts/correlations.py"


rule fit_checks:
    """Posterior predictive checks, prior conflict and noise ceilings."""
    input:
        trials="results/{study}/clean.csv",
        posterior="results/{study}/posterior.nc",
    output:
        tables(*outputs.CHECKS),
    log:
        "results/{study}/logs/fit_checks.log",
    wildcard_constraints:
        study=PLAN.named("ratings"),
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        mem_mb=scaled(800),
        runtime=scaled(10),
    params:
        study=PLAN.study("priors"),
        seed=SEED,
        code=code("fit_checks"),
    script:
        "../scripts/fit_checks.py"


rule stability:
    """The stability that fits each model best."""
    input:
        "results/{study}/clean.csv",
        tables("left_out"),
    output:
        tables(*outputs.STABILITY),
    log:
        "results/{study}/logs/stability.log",
    wildcard_constraints:
        study=PLAN.named("ratings"),
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        mem_mb=scaled(500),
        runtime=scaled(30),
    params:
        study=PLAN.study("structures", "stability", "models"),
        models=PLAN.own_models,
        seed=SEED,
        code=code("stability"),
    script:
        "../scripts/stability.py"


rule figures_ratings:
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
        "results/{study}/logs/figures_ratings.log",
    wildcard_constraints:
        study=PLAN.named("ratings"),
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        mem_mb=scaled(800),
        runtime=scaled(10),
    params:
        simulated=PLAN.simulated,
        captions=CAPTIONS,
        code=code("figures_ratings"),
    script:
        "../scripts/figures_ratings.py"
