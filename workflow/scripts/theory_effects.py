from causalcog.ratings.analyses.theory_effects import tables as theory_effects
from causalcog.workflow.analysing import analyse

analyse(snakemake, theory_effects)
