"""The steps of cleaning that both kinds of study share."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from causalcog.files import sha256
from causalcog.studies.assemble import assemble
from causalcog.studies.describe import describe
from causalcog.studies.exclusions import exclude
from causalcog.studies.raw import Raw
from causalcog.studies.schema import Study


@dataclass
class Screened:
    raw: Raw  # the trials that remain
    paths: list[Path]
    exclusions: pd.DataFrame
    totals: dict[str, int]
    demographics: pd.DataFrame

    def tables(
        self,
        clean: pd.DataFrame,
        design: pd.DataFrame,
        left_out: Mapping[str, str],
        facts: Mapping[str, float],
    ) -> dict[str, pd.DataFrame]:
        """All that cleaning writes, by file name."""
        checksums = [(path.name, sha256(path)) for path in dict.fromkeys(self.paths)]
        return {
            "clean": clean,
            "design": design,
            "exclusions": self.exclusions,
            "demographics": self.demographics,
            "sample": pd.DataFrame({**self.totals, **facts}.items(), columns=["quantity", "value"]),
            "left_out": pd.DataFrame(left_out.items(), columns=["analysis", "reason"]),
            "notes": pd.DataFrame({"note": self.raw.notes}, dtype=object),
            "inputs": pd.DataFrame(checksums, columns=["file", "sha256"]),
        }


def screen(study: Study, paths: list[Path], supplied: Collection[str] = ()) -> Screened:
    raw = assemble(study, paths, supplied)
    exclusions, totals = exclude(raw, study)
    return Screened(raw, paths, exclusions, totals, describe(raw, study))
