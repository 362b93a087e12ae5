rule data:
    """Obtain all data beforehand, so that the rest needs no network."""
    input:
        PLAN.all_data_to_make,


rule obtain:
    """Download a file, or copy it from the mirror, and verify it."""
    output:
        "data/{study}/{file}",
    log:
        log_of("obtain-{file}"),
    wildcard_constraints:
        file=PLAN.downloads(),
    retries: 0
    params:
        source=PLAN.download,
    script:
        "../scripts/obtain.py"


rule simulate_ratings:
    """Write the raw data of a simulated study."""
    input:
        changed("simulate_ratings"),
    output:
        "results/{study}/simulated-{number}.csv",
    log:
        log_of("simulate-{number}"),
    wildcard_constraints:
        study=PLAN.named("ratings"),
    params:
        simulate=PLAN.simulation,
        structures=key("structures"),
        stability=key("stability"),
        models=key("models"),
    script:
        "../scripts/simulate_ratings.py"


rule simulate_learning:
    """Write the raw data of a simulated study."""
    input:
        changed("simulate_learning"),
    output:
        "results/{study}/simulated-{number}.csv",
    log:
        log_of("simulate-{number}"),
    wildcard_constraints:
        study=PLAN.named("learning"),
    params:
        simulate=PLAN.simulation,
    script:
        "../scripts/simulate_learning.py"


checkpoint clean_ratings:
    """Read, screen and check the data, and settle the design, which decides what else runs."""
    input:
        PLAN.data_to_make,
        changed("clean_ratings"),
    output:
        tables("clean", *FROM_CLEANING),
        design=DESIGN,
    log:
        log_of("clean_ratings"),
    wildcard_constraints:
        study=PLAN.named("ratings"),
    retries: 0
    resources:
        mem_mb=PLAN.memory_to_clean,
    params:
        study=PLAN.data_keys,
    script:
        "../scripts/clean_ratings.py"


checkpoint clean_learning:
    """Read, screen and check the data, and settle the design, which decides what else runs."""
    input:
        PLAN.data_to_make,
        changed("clean_learning"),
    output:
        tables("clean", *FROM_CLEANING),
        design=DESIGN,
    log:
        log_of("clean_learning"),
    wildcard_constraints:
        study=PLAN.named("learning"),
    retries: 0
    resources:
        mem_mb=PLAN.memory_to_clean,
    params:
        study=PLAN.data_keys,
    script:
        "../scripts/clean_learning.py"
