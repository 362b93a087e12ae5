from causalcog.stats.stan.compile import compile_program, source_of
from causalcog.workflow.job import logged

with logged(snakemake):
    compile_program(source_of(snakemake.wildcards.program))
