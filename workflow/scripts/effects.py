from causalcog.analyses.effects import tables as effects
from causalcog.workflow.analysing import analyse

analyse(snakemake, effects)
