from causalcog.learning.analyses.learners import tables as learners
from causalcog.workflow.analysing import analyse

analyse(snakemake, learners)
