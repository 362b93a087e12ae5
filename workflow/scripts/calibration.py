from causalcog.calibration.figures import calibration_figures
from causalcog.calibration.ranks import summarise_ranks, verdict
from causalcog.presentation.plotting import save_figure
from causalcog.tables import read_parts, write_csv
from causalcog.workflow.job import job

with job(snakemake) as this:
    ranks = read_parts(snakemake.input.parts)
    summary = summarise_ranks(ranks)
    for name, figure in calibration_figures(ranks, summary).items():
        save_figure(figure, this.draft / "figures" / name, True)
    write_csv(summary, this.drafted(snakemake.output[0]))
    print(verdict(summary))
