import shutil

from causalcog.files import ROOT, atomic
from causalcog.stats.stan.compile import compile_program
from causalcog.workflow.job import job

with job(snakemake):
    executable = compile_program(ROOT / "stan" / f"{snakemake.wildcards.program}.stan")
    with atomic(snakemake.output[0]) as scratch:
        shutil.copy(executable, scratch)
