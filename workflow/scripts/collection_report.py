from causalcog.causal.declaration import own_labels
from causalcog.collection.members import read_members
from causalcog.collection.page import collection_report
from causalcog.files import write_text
from causalcog.tables import StoredTables
from causalcog.workflow.guard import clear_outdated
from causalcog.workflow.job import job

with job(snakemake) as this:
    params = snakemake.params
    models = [study.get("models", {}) for study in params.members]
    labels = own_labels({name: file for own in models for name, file in own.items()})
    members = read_members(snakemake.input, params.members, labels)
    tables = StoredTables(snakemake.input.tables, labels)
    page, answer = collection_report(
        params.collection,
        members,
        tables,
        labels,
        params.linked,
        params.seed,
        this.draft / "figures",
    )
    write_text(page, this.drafted(snakemake.output.page))
    write_text(answer, this.drafted(snakemake.output.answer))
clear_outdated(this.folder)
