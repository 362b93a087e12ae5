rule rank_truths:
    """Simulate a batch of datasets from the prior, and fit each."""
    input:
        changed("rank_truths"),
        programs=ancient(expand("results/_stan/{program}", program=["ratings", "learning"])),
    output:
        "results/_calibration/parts/{model}-{batch}.csv",
    log:
        "results/_calibration/logs/{model}-{batch}.log",
    resources:
        runtime=scaled(60),
    params:
        calibration=PLAN.config.calibration,
        sampler=SAMPLER,
        seed=SEED,
    script:
        "../scripts/rank_truths.py"


rule calibration:
    """Simulation-based calibration of the Stan programs."""
    input:
        changed("calibration"),
        parts=expand(
            rules.rank_truths.output,
            model=["ratings", "ordinal", "learning"],
            batch=range(PLAN.config.calibration.batches),
        ),
    output:
        "results/_calibration/calibration.csv",
    log:
        "results/_calibration/logs/calibration.log",
    script:
        "../scripts/calibration.py"
