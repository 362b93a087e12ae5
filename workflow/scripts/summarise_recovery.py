from causalcog.causal.declaration import own_labels
from causalcog.errors import UserError
from causalcog.files import write_text
from causalcog.learning.learners.summary import recovery_table
from causalcog.report.recovery import recovery_report
from causalcog.tables import read_parts, write_csv
from causalcog.workflow.job import job

with job(snakemake) as this:
    if (picks := read_parts(snakemake.input.parts)).empty:
        raise UserError("No learner applies to this study, so there is none to recover.")
    table, output = recovery_table(picks) if "task" in picks else picks, snakemake.output
    shown = table.replace(dict.fromkeys(["truth", "picked"], own_labels(snakemake.params.models)))
    page, answer = recovery_report(this.folder.name, shown, this.draft / "recovery" / "figures")
    write_csv(table, this.drafted(output.table))
    write_text(page, this.drafted(output.page))
    write_text(answer, this.drafted(output.answer))
