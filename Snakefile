# Every study takes the same rules. docs/architecture.md has the graph, and how to add a rule.

from causalcog.workflow.config import DEFAULTS
from causalcog.workflow.digests import stan_files
from causalcog.workflow.ending import ENDING, plain_errors
from causalcog.workflow.plan import Plan, scaled
from causalcog.workflow.stages import Stages
from causalcog.workflow.stamps import Stamps


configfile: DEFAULTS


report: "workflow/report/workflow.rst"


with plain_errors():
    PLAN = Plan(config, workflow)

STAMPS = Stamps(PLAN, workflow)
STAGES = Stages(STAMPS, checkpoints)
ENDING.follow(PLAN.asked, STAMPS)

# As an input, stamp("fit") is new whenever that rule's params, code or files differ in content
# from what its results were made with. A rule of your own takes none.
stamp = STAMPS.of
# As an input, when("surfaces", ...) gives those files only if the study has that stage.
when = STAGES.when
# As a param, key("priors") is that key of the study file.
key = PLAN.key


include: "workflow/rules/common.smk"


wildcard_constraints:
    study=PLAN.named(),


rule all:
    default_target: True
    input:
        INDEX,
        TIDIED,


include: "workflow/rules/data.smk"
include: "workflow/rules/stan.smk"
include: "workflow/rules/effects.smk"
include: "workflow/rules/ratings.smk"
include: "workflow/rules/learning.smk"
include: "workflow/rules/report.smk"
include: "workflow/rules/collection.smk"
include: "workflow/rules/recovery.smk"
include: "workflow/rules/calibration.smk"


with plain_errors():
    PLAN.check_audits(workflow.rules)


onstart:
    STAMPS.on_start()


onsuccess:
    STAMPS.on_success()
    ENDING.note_results()


onerror:
    ENDING.note_failures()
