rule score_study:
    """Answer one study's questions and the collection's, and compare the theories on it."""
    input:
        stamp("score_study"),
        of_member([TRIALS, DESIGN]),
        PLAN.files_under("models"),
    output:
        scored("asked", "questions", "question_parts", "question_means"),
        scored("means", "effects", "simple_effects", "pairs", "vignette_means"),
        scored("theories", "theory_parameters", "theory_explained", "theory_means"),
        scored("theory_fitted", "theory_effects"),
        outcomes=f"{SCORED}/outcomes/score_study.json",
    log:
        log_of("score_study-{member}"),
    wildcard_constraints:
        study=PLAN.named("collection"),
        member=PLAN.named(),
    resources:
        mem_mb=scaled(1500),
        runtime=scaled(30),
    params:
        member=PLAN.member,
        questions=key("questions"),
        seed=PLAN.config.seed,
    script:
        "../scripts/score_study.py"


MEMBERS = of_members([*of_member(CLEANED), *map(str, rules.score_study.output)])


rule collect:
    """Pool each question's answers, and make the scoreboard."""
    input:
        stamp("collect"),
        MEMBERS,
    output:
        update(tables("studies", "study_questions", "questions", "pooled", "not_asked")),
        update(tables("scoreboard", "theory_effects", "theory_parameters")),
    log:
        log_of("collect"),
    wildcard_constraints:
        study=PLAN.named("collection"),
    localrule: True
    params:
        members=PLAN.members,
    script:
        "../scripts/collect.py"


rule collection_report:
    """A collection's figures, its page, and its answer for the terminal."""
    input:
        stamp("collection_report"),
        MEMBERS,
        PLAN.reports_of_members,
        tables=[*map(str, rules.collect.output)],
    output:
        page=update(REPORT),
        answer=ANSWER,
    log:
        log_of("collection_report"),
    wildcard_constraints:
        study=PLAN.named("collection"),
    localrule: True
    params:
        collection=PLAN.collection,
        members=PLAN.members,
        linked=STAMPS.members_with_reports,
        modules=PLAN.modules("words"),
        seed=PLAN.config.seed,
    script:
        "../scripts/collection_report.py"
