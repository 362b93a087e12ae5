from causalcog.ratings.analyses.correlations import tables as correlations
from causalcog.workflow.analysing import analyse

analyse(snakemake, correlations)
