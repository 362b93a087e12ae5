import pandas as pd

from causalcog.calibration.figures import calibration_figures
from causalcog.calibration.ranks import summarise_ranks, verdict
from causalcog.presentation.plotting import save_figure
from causalcog.tables import read_table, write_table
from causalcog.workflow.job import job

with job(snakemake) as this:
    ranks = pd.concat(map(read_table, snakemake.input.parts))
    summary = summarise_ranks(ranks)
    for name, figure in calibration_figures(ranks, summary).items():
        save_figure(figure, this.folder / "figures" / name, True, this.claim)
    write_table(summary, snakemake.output[0])
    print(verdict(summary))
