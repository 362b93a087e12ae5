SIMULATED = r"simulated-\d+\.csv"


rule data:
    """Obtain all data beforehand, so that the rest needs no network."""
    input:
        PLAN.all_stored_data,


rule obtain:
    """Download a file, or copy it from the mirror, and verify it."""
    output:
        "data/{study}/{file}",
    log:
        "results/{study}/logs/obtain-{file}.log",
    wildcard_constraints:
        file=f"(?!{SIMULATED})[\\w.-]+",
    priority: 2
    retries: 0
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        mem_mb=scaled(200),
        runtime=scaled(30),
    params:
        source=PLAN.source,
    script:
        "../scripts/obtain.py"


rule simulate_ratings:
    """Write the raw data of a simulated study."""
    output:
        "data/{study}/{file}",
    log:
        "results/{study}/logs/simulate-{file}.log",
    wildcard_constraints:
        study=PLAN.named("ratings"),
        file=SIMULATED,
    retries: 0
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        mem_mb=scaled(500),
        runtime=scaled(10),
    params:
        source=PLAN.source,
        study=PLAN.study("structures", "stability", "models"),
        models=PLAN.own_models,
        code=code("simulate_ratings"),
    script:
        "../scripts/simulate_ratings.py"


rule simulate_learning:
    """Write the raw data of a simulated study."""
    output:
        "data/{study}/{file}",
    log:
        "results/{study}/logs/simulate-{file}.log",
    wildcard_constraints:
        study=PLAN.named("learning"),
        file=SIMULATED,
    retries: 0
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        mem_mb=scaled(500),
        runtime=scaled(10),
    params:
        source=PLAN.source,
        code=code("simulate_learning"),
    script:
        "../scripts/simulate_learning.py"


rule clean_ratings:
    """Read, screen and check the data."""
    input:
        PLAN.stored_data,
    output:
        "results/{study}/clean.csv",
        tables(*outputs.CLEANING),
    log:
        "results/{study}/logs/clean_ratings.log",
    wildcard_constraints:
        study=PLAN.named("ratings"),
    priority: 2
    retries: 0
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        mem_mb=scaled(500),
        runtime=scaled(10),
    params:
        study=PLAN.study(without=AFTER_CLEANING),
        data=PLAN.own_data,
        code=code("clean_ratings"),
    script:
        "../scripts/clean_ratings.py"


rule clean_learning:
    """Read, screen and check the data."""
    input:
        PLAN.stored_data,
    output:
        "results/{study}/clean.csv",
        tables(*outputs.CLEANING),
    log:
        "results/{study}/logs/clean_learning.log",
    wildcard_constraints:
        study=PLAN.named("learning"),
    priority: 2
    retries: 0
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        mem_mb=scaled(500),
        runtime=scaled(10),
    params:
        study=PLAN.study(without=AFTER_CLEANING),
        data=PLAN.own_data,
        code=code("clean_learning"),
    script:
        "../scripts/clean_learning.py"
