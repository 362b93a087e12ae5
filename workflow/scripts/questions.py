from causalcog.analyses.questions import tables as questions
from causalcog.workflow.analysing import analyse

analyse(snakemake, questions)
