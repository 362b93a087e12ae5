from causalcog.ratings.analyses.theories import tables as theories
from causalcog.workflow.analysing import analyse

analyse(snakemake, theories)
