from causalcog.collection.members import read_members
from causalcog.collection.tables import collection_tables
from causalcog.tables import write_tables
from causalcog.workflow.job import job

with job(snakemake) as this:
    members = read_members(snakemake.input, snakemake.params.members)
    write_tables(collection_tables(members), map(this.drafted, snakemake.output))
