from causalcog.errors import UserError
from causalcog.learning.learners.summary import recovery_table
from causalcog.presentation.plotting import save_figure
from causalcog.report.recovery_figures import recovery_figures
from causalcog.tables import read_parts, write_csv
from causalcog.workflow.job import job

with job(snakemake) as this:
    if (picks := read_parts(snakemake.input.parts)).empty:
        raise UserError("No learner applies to this study, so there is none to recover.")
    table = recovery_table(picks) if "task" in picks else picks
    for name, figure in recovery_figures(table).items():
        save_figure(figure, this.draft / "recovery" / "figures" / name, True)
    write_csv(table, this.drafted(snakemake.output[0]))
