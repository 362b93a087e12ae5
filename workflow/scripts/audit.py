from causalcog.audit.claims import tables as claims
from causalcog.workflow.analysing import analyse

analyse(snakemake, claims)
