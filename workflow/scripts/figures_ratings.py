from causalcog.plotting import save_figures
from causalcog.ratings.figures import all_figures
from causalcog.tables import read_tables
from causalcog.workflow.job import job

with job(snakemake):
    figures = all_figures(read_tables(snakemake.input))
    save_figures(figures, snakemake.output[0], snakemake.params.simulated)
