import pandas as pd

from causalcog.calibration.figures import calibration_figures
from causalcog.calibration.ranks import summarise_ranks, verdict
from causalcog.plotting import save_figures
from causalcog.tables import read_table, write_table
from causalcog.workflow.job import job

with job(snakemake):
    ranks = pd.concat(map(read_table, snakemake.input))
    summary = summarise_ranks(ranks)
    save_figures(calibration_figures(ranks, summary), snakemake.output.figures, simulated=True)
    write_table(summary, snakemake.output.table)
    print(verdict(summary))
