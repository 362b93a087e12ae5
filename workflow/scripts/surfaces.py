from causalcog.ratings.analyses.fit_checks import tables as fit_checks
from causalcog.ratings.analyses.surfaces import tables as surfaces
from causalcog.workflow.analysing import analyse

analyse(snakemake, surfaces, fit_checks)
