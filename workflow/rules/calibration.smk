rule rank_truths:
    """Simulate a batch of datasets from the prior, and fit each."""
    input:
        stamp("rank_truths"),
        ancient(expand(COMPILED, program=["ratings", "learning"], user=CALIBRATION)),
    output:
        RANKS,
    log:
        "results/_calibration/logs/{model}-{batch}.log",
    resources:
        mem_mb=scaled(1000),
        runtime=scaled(60),
    params:
        programs=["ratings", "learning"],
        calibration=PLAN.config.calibration,
        sampler=PLAN.config.sampler,
        seed=PLAN.config.seed,
    script:
        "../scripts/rank_truths.py"


rule calibration:
    """Simulation-based calibration of the Stan programs."""
    input:
        stamp("calibration"),
        parts=expand(
            RANKS,
            model=["ratings", "ordinal", "learning"],
            batch=range(PLAN.config.calibration.batches),
        ),
    output:
        update("results/_calibration/calibration.csv"),
    log:
        "results/_calibration/logs/calibration.log",
    localrule: True
    params:
        calibration=PLAN.config.calibration,
    script:
        "../scripts/calibration.py"
