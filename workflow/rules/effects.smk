rule effects:
    """Means of the conditions, main effects and interactions."""
    input:
        stamp("effects"),
        TRIALS,
        DESIGN,
    output:
        update(tables("means", "effects", "simple_effects", "pairs", "vignette_means")),
        outcomes=outcomes("effects"),
    log:
        log_of("effects"),
    localrule: True
    script:
        "../scripts/effects.py"


rule questions:
    """Answer the study's own questions."""
    input:
        stamp("questions"),
        TRIALS,
        DESIGN,
        when("parameters replay", tables("learners_by_participant")),
    output:
        update(tables("questions", "question_parts", "question_means")),
        outcomes=outcomes("questions"),
    log:
        log_of("questions"),
    priority: 3
    localrule: True
    params:
        questions=key("questions"),
    script:
        "../scripts/questions.py"
