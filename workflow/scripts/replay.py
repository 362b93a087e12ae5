from causalcog.learning.analyses.replay import tables as replay
from causalcog.workflow.analysing import analyse

analyse(snakemake, replay)
