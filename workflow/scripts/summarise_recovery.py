import pandas as pd

from causalcog.plotting import save_figures
from causalcog.ratings.recovery_figure import recovery_figures
from causalcog.tables import read_table, write_table
from causalcog.workflow.job import job

with job(snakemake):
    picks = pd.concat(map(read_table, snakemake.input))
    save_figures(recovery_figures(picks), snakemake.output.figures, simulated=True)
    write_table(picks, snakemake.output.table)
