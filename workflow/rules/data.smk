CLEANED = [
    TRIALS,
    DESIGN,
    *tables(
        "design",
        "exclusions",
        "exclusions_by_condition",
        "sample",
        "demographics",
        "notes",
        "inputs",
    ),
]


rule data:
    """Obtain all data beforehand, so that the rest needs no network."""
    input:
        PLAN.all_data_to_make,


rule tidy:
    """Start a run, and so `onstart`, even if all that is needed is to set stale results aside."""
    input:
        STAMPS.of_folders,
    output:
        touch(TIDIED),
    localrule: True


rule obtain:
    """Download a file, or copy it from the mirror, and verify it. One that is there is kept."""
    output:
        update("data/{study}/{file}"),
    log:
        log_of("obtain-{file}"),
    wildcard_constraints:
        file=PLAN.downloads(),
    retries: 0
    localrule: True
    params:
        source=PLAN.download,
    script:
        "../scripts/obtain.py"


rule simulate_ratings:
    """Write the raw data of a simulated study."""
    input:
        stamp("simulate_ratings"),
        PLAN.files_under("models"),
    output:
        update("results/{study}/simulated-{number}.csv"),
    log:
        log_of("simulate-{number}"),
    wildcard_constraints:
        study=PLAN.named("ratings"),
        number=r"\d+",
    localrule: True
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
        stamp("simulate_learning"),
    output:
        update("results/{study}/simulated-{number}.csv"),
    log:
        log_of("simulate-{number}"),
    wildcard_constraints:
        study=PLAN.named("learning"),
        number=r"\d+",
    localrule: True
    params:
        simulate=PLAN.simulation,
    script:
        "../scripts/simulate_learning.py"


rule clean_ratings:
    """Read, screen and check the data, and settle the design."""
    input:
        stamp("clean_ratings"),
        PLAN.files_under("files"),
        PLAN.data_to_make,
    output:
        update(CLEANED),
    log:
        log_of("clean_ratings"),
    wildcard_constraints:
        study=PLAN.named("ratings"),
    retries: 0
    localrule: True
    resources:
        mem_mb=PLAN.memory_to_clean,
    params:
        study=PLAN.data_keys,
    script:
        "../scripts/clean_ratings.py"


rule clean_learning:
    """Read, screen and check the data, and settle the design."""
    input:
        stamp("clean_learning"),
        PLAN.files_under("files"),
        PLAN.data_to_make,
    output:
        update(CLEANED),
    log:
        log_of("clean_learning"),
    wildcard_constraints:
        study=PLAN.named("learning"),
    retries: 0
    localrule: True
    resources:
        mem_mb=PLAN.memory_to_clean,
    params:
        study=PLAN.data_keys,
    script:
        "../scripts/clean_learning.py"


checkpoint design:
    """Once the data are cleaned, plan the stages that the study file did not declare."""
    input:
        DESIGN,
    output:
        touch(DESIGN_READ),
    localrule: True
