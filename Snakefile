# Every study takes the same rules. docs/architecture.md has the graph.

import sys

from causalcog.errors import UserError
from causalcog.files import ROOT
from causalcog.report.captions import CAPTIONS
from causalcog.workflow import ending, outputs
from causalcog.workflow.config import DEFAULTS
from causalcog.workflow.digests import code
from causalcog.workflow.outputs import tables
from causalcog.workflow.plan import AFTER_CLEANING, Plan, program_digest, scaled


configfile: DEFAULTS


report: "workflow/report/workflow.rst"


try:
    PLAN = Plan(config)
except UserError as error:
    sys.exit(str(error))

SEED = PLAN.config.seed
SAMPLER = PLAN.config.sampler.model_dump()
# For the record. Jobs run in the environment that runs Snakemake, which this file defines.
ENVIRONMENT = str(ROOT / "environment.yml")


wildcard_constraints:
    study=PLAN.named(),
    program="ratings|learning",


rule all:
    input:
        "results/index.html",


include: "workflow/rules/data.smk"
include: "workflow/rules/stan.smk"
include: "workflow/rules/ratings.smk"
include: "workflow/rules/learning.smk"
include: "workflow/rules/report.smk"
include: "workflow/rules/recovery.smk"
include: "workflow/rules/calibration.smk"


onsuccess:
    ending.announce_results(PLAN.reports)


onerror:
    ending.announce_failures()
