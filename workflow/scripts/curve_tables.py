from causalcog.learning.analyses.curves import tables as curves
from causalcog.workflow.analysing import analyse

analyse(snakemake, curves)
