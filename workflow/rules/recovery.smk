rule recovery:
    """For planning a study: how often would the right theory be picked?"""
    input:
        PLAN.recoveries,


rule recover_theory:
    """Simulate and analyse studies of one size from one model."""
    input:
        trials="results/{study}/clean.csv",
        program="results/{study}/stan/ratings",
    output:
        "results/{study}/recovery/parts/{model}-{participants}.csv",
    log:
        "results/{study}/logs/recover-{model}-{participants}.log",
    wildcard_constraints:
        study=PLAN.named("ratings"),
    conda:
        ENVIRONMENT
    resources:
        mem_mb=scaled(1000),
        runtime=scaled(120),
    params:
        study=PLAN.study(
            "structures", "stability", "models", "priors", "repeated_measures", "recovery"
        ),
        models=PLAN.own_models,
        sampler=SAMPLER,
        seed=SEED,
        code=code("recover_theory"),
    script:
        "../scripts/recover_theory.py"


rule summarise_recovery:
    """The confusion matrices, and the curve by sample size."""
    input:
        PLAN.recovery_parts,
    output:
        table="results/{study}/recovery/recovery.csv",
        figures=directory("results/{study}/recovery/figures"),
    log:
        "results/{study}/logs/summarise_recovery.log",
    wildcard_constraints:
        study=PLAN.named("ratings"),
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        mem_mb=scaled(500),
        runtime=scaled(5),
    params:
        code=code("summarise_recovery"),
    script:
        "../scripts/summarise_recovery.py"
