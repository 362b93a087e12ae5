from causalcog.audit import contrasts, nam2023
from causalcog.workflow.analysing import analyse

analyse(snakemake, contrasts, nam2023)
