from causalcog.audit import nam2023
from causalcog.workflow.analysing import analyse

analyse(snakemake, nam2023)
