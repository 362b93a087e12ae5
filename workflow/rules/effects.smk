rule effects:
    """Means of the conditions, main effects and interactions."""
    input:
        stamp("effects"),
        TRIALS,
        DESIGN,
    output:
        tables("means", "effects", "simple_effects", "vignette_means"),
        outcomes=outcomes("effects"),
    log:
        log_of("effects"),
    localrule: True
    script:
        "../scripts/effects.py"
