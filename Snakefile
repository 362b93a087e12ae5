# Every study takes the same rules. docs/architecture.md has the graph.

from causalcog.files import ROOT
from causalcog.workflow.config import DEFAULTS
from causalcog.workflow.currency import Currency
from causalcog.workflow.ending import ENDING, plain_errors
from causalcog.workflow.paths import *
from causalcog.workflow.plan import Plan, outputs, scaled


configfile: DEFAULTS


report: "workflow/report/workflow.rst"


with plain_errors():
    PLAN = Plan(config, checkpoints)

CURRENCY = Currency(PLAN)
# As an input, changed("fit") reruns that rule when its params, or any file or module that they or
# its script name, differ in content from its receipt's.
changed = CURRENCY.changed
key = PLAN.key
SEED = PLAN.config.seed
SAMPLER = PLAN.config.sampler


wildcard_constraints:
    study=PLAN.named(),
    program="ratings|learning",


# The rest take seconds, and a cluster's queue would only hold them up.
localrules:
    obtain,
    simulate_ratings,
    simulate_learning,
    clean_ratings,
    clean_learning,
    effects,
    predictions,
    surfaces,
    correlations,
    replay,
    analyses,
    learners,
    curve_tables,
    as_published,
    audit,
    figures,
    report,
    index,
    summarise_recovery,
    calibration,


rule all:
    input:
        INDEX if CURRENCY.index_is_ours() else PLAN.each(REPORT),
        PLAN.stopping_points(workflow),


include: "workflow/rules/data.smk"
include: "workflow/rules/stan.smk"
include: "workflow/rules/ratings.smk"
include: "workflow/rules/learning.smk"
include: "workflow/rules/report.smk"
include: "workflow/rules/recovery.smk"
include: "workflow/rules/calibration.smk"


# Jobs run in the environment that runs Snakemake. It is named for the record, and never deployed.
if not workflow.deployment_settings.deployment_method:
    for defined in workflow.rules:
        defined.conda_env = str(ROOT / "environment.yml")

if workflow.is_main_process:
    ENDING.studies, ENDING.tidy = PLAN.studies, CURRENCY.tidy
    ENDING.targets = lambda: workflow.dag_settings.targets  # not yet known
    with plain_errors():
        CURRENCY.survey(workflow.rules)


onstart:
    with plain_errors():
        CURRENCY.tidy()


onsuccess:
    ENDING.note_results()


onerror:
    ENDING.note_failures()
