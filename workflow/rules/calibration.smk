CALIBRATION = PLAN.config.calibration


use rule compile as compile_for_calibration with:
    input:
        [],
    output:
        "results/_calibration/stan/{program}",
    log:
        "results/_calibration/logs/compile-{program}.log",


rule rank_truths:
    """Simulate a batch of datasets from the prior, and fit each."""
    input:
        program="results/_calibration/stan/{program}",
    output:
        "results/_calibration/parts/{program}-{batch}.csv",
    log:
        "results/_calibration/logs/{program}-{batch}.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=scaled(500),
        runtime=scaled(60),
    params:
        calibration=CALIBRATION.model_dump(),
        sampler=SAMPLER,
        seed=SEED,
        code=code("rank_truths"),
    script:
        "../scripts/rank_truths.py"


rule calibration:
    """Simulation-based calibration of both Stan programs."""
    input:
        expand(
            "results/_calibration/parts/{program}-{batch}.csv",
            program=["ratings", "learning"],
            batch=range(CALIBRATION.batches),
        ),
    output:
        table="results/_calibration/calibration.csv",
        figures=directory("results/_calibration/figures"),
    log:
        "results/_calibration/logs/calibration.log",
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        mem_mb=scaled(500),
        runtime=scaled(5),
    params:
        code=code("calibration"),
    script:
        "../scripts/calibration.py"
