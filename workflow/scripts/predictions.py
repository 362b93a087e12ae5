from causalcog.ratings.analyses.predictions import tables as predictions
from causalcog.workflow.analysing import analyse

analyse(snakemake, predictions)
