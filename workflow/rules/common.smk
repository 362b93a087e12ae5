from causalcog.workflow.paths import ANSWER, CALIBRATION, DESIGN, INDEX, REPORT
from causalcog.workflow.paths import RECOVERY, RECOVERY_ANSWER, RECOVERY_REPORT

# Rules mark their results with update(), so that Snakemake does not delete them before the job.
# The job replaces each itself, once it has seen that the file is its own.
TRIALS = "results/{study}/clean.csv"
POSTERIOR = "results/{study}/posterior.nc"

# What passes between rules, and is not for readers.
CAPTIONS = "results/{study}/.causalcog/captions.json"
GALLERY = "results/{study}/.causalcog/figures"
SCORED = "results/{study}/.causalcog/studies/{member}"
LEARNER_FITS = "results/{study}/.causalcog/parts/fits-{part}-of-{parts}.feather"
LEARNER_PICKS = "results/{study}/.causalcog/parts/learner-picks-{part}-of-{parts}.feather"
THEORY_PICKS = "results/{study}/.causalcog/parts/theory-picks-{participants}.feather"
RANKS = "results/_calibration/.causalcog/parts/{model}-{batch}.feather"

# Empty files that say that a step has been taken.
TIDIED = ".snakemake/stamps/_tidied"
DESIGN_READ = "results/{study}/.causalcog/design-read"
COMPILED = "results/_stan/{program}-for-{user}"


def tables(*names):
    """Return the files of the tables with these names."""
    return [f"results/{{study}}/tables/{name}.csv" for name in names]


def outcomes(rule):
    """Return the file in which a rule says which of its analyses ran, and why any did not."""
    return f"results/{{study}}/.causalcog/outcomes/{rule}.json"


def log_of(job):
    """Return the log file of one of a study's jobs."""
    return f"results/{{study}}/logs/{job}.log"


def compiled(program, stage):
    """Return an input function for a Stan program, which only a study with `stage` compiles."""
    mark = when(stage, [COMPILED.format(program=program, user="{study}")])
    return lambda wildcards: ancient(mark(wildcards))


def recovery_parts(wildcards):
    """Return the files of the jobs that share the recovery of theories or of learners."""
    study = PLAN.studies[wildcards.study]
    if study.kind == "learning":
        return STAGES.parts(LEARNER_PICKS, times=3)(wildcards)
    sizes = sorted(set(study.recovery.participants))
    return expand(THEORY_PICKS, study=study.name, participants=sizes)


def of_member(files):
    """Return a study's own files, for a rule whose wildcard `member` names it."""
    return [file.replace("{study}", "{member}") for file in files]


def of_members(files):
    """Return an input function for those files of each of a collection's studies."""
    return lambda wildcards: expand(
        files, study=wildcards.study, member=PLAN.collections[wildcards.study].studies
    )


def scored(*names):
    """Return the files of the tables that a collection makes for one of its studies."""
    return [f"{SCORED}/tables/{name}.csv" for name in names]
