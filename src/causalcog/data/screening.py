"""The steps of cleaning that both kinds of study share."""

import hashlib
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from causalcog.data.assemble import assemble
from causalcog.data.describe import describe
from causalcog.data.exclusions import exclude
from causalcog.data.raw import Raw
from causalcog.files import sha256
from causalcog.study.schema import Study


@dataclass
class Screened:
    raw: Raw  # the trials that remain
    inputs: pd.DataFrame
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
        return {
            "clean": clean,
            "design": design,
            "exclusions": self.exclusions,
            "demographics": self.demographics,
            "sample": pd.DataFrame({**self.totals, **facts}.items(), columns=["quantity", "value"]),
            "left_out": pd.DataFrame(left_out.items(), columns=["analysis", "reason"]),
            "notes": pd.DataFrame({"note": self.raw.notes}, dtype=object),
            "inputs": self.inputs,
        }


def _checksums(study: Study, paths: list[Path]) -> pd.DataFrame:
    """Files that a pattern matched share one line, since their names are often people's ids."""
    entries: dict[object, dict[Path, str]] = {}
    for (_, file), path in zip(study.numbered_files, paths):
        entries.setdefault(file.pattern or path, {})[path] = sha256(path)
    rows = [
        (entry.name, sums[entry])
        if isinstance(entry, Path)
        else (
            f"{entry} ({len(sums)} files)",
            hashlib.sha256("".join(sums.values()).encode()).hexdigest(),
        )
        for entry, sums in entries.items()
    ]
    return pd.DataFrame(rows, columns=["file", "sha256"])


def screen(study: Study, paths: list[Path], supplied: Collection[str] = ()) -> Screened:
    raw = assemble(study, paths, supplied)
    exclusions, totals, people = exclude(raw, study)
    return Screened(raw, _checksums(study, paths), exclusions, totals, describe(people, study))
