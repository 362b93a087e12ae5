"""The body of every script that only runs analyses."""

import json
from types import ModuleType
from typing import Any

from causalcog.analyses.inputs import Inputs
from causalcog.analyses.running import run_analyses
from causalcog.files import write_text
from causalcog.tables import write_tables
from causalcog.workflow.job import job


def analyse(snakemake: Any, *modules: ModuleType) -> None:
    """Run analyses on a rule's inputs and params, and write the tables that the rule declares."""
    with job(snakemake) as this:
        tables, outcomes = run_analyses(
            modules, Inputs.from_files(snakemake.input, snakemake.params)
        )
        write_tables(tables, map(this.drafted, snakemake.output))
        write_text(json.dumps(outcomes), this.drafted(snakemake.output.outcomes))
