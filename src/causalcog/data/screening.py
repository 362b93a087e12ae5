"""The steps of cleaning that both kinds of study share."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from causalcog.data.assemble import assemble
from causalcog.data.attrition import exclusions_by_condition
from causalcog.data.covariates import read_covariate
from causalcog.data.describe import describe
from causalcog.data.exclusions import exclude
from causalcog.data.factors import tied_columns, within_people
from causalcog.data.identity import refuse_pasted_rows, refuse_two_ages
from causalcog.data.raw import Raw, alias
from causalcog.data.responses import flag_null_options
from causalcog.files import sha256, with_journals
from causalcog.side_files import files_opened
from causalcog.study.design import Design
from causalcog.study.sources import Sources


@dataclass(frozen=True)
class Cleaned:
    """The result of cleaning: a study's design, and its tables by name."""

    design: Design
    tables: dict[str, pd.DataFrame]
    braces: dict[str, list[str]]  # what each one matched


@dataclass
class Screened:
    """A study's data after exclusions, with the trials still as text."""

    study: Sources
    raw: Raw  # the trials that remain
    inputs: pd.DataFrame
    exclusions: pd.DataFrame
    totals: dict[str, int]
    people: Raw  # every row of those who remain, trial or not
    responders: Raw  # a row for each person who answered, excluded or not

    def cleaned(
        self, trials: pd.DataFrame, design: Design, counts: pd.DataFrame, facts: Mapping[str, float]
    ) -> Cleaned:
        """Gather the results of cleaning, once the design is known to allow what is required.

        `counts` becomes the table `design`, and `facts` join the totals in the table `sample`.
        """
        study, raw = self.study, self.raw
        for stage in study.requires:
            design.require(stage)
        numbers = (name for name in study.covariates if name not in trials)
        trials = trials.assign(**{name: read_covariate(raw, self.people, name) for name in numbers})
        raw.stop_if_problems()
        design.covariates = study.covariates
        design.codes = {
            name: dict(zip(raw.text(alias(name)), trials[name].astype(str)))
            for name in design.factors
            if alias(name) in raw
        }
        design.within = within_people(trials, design.factors, study)
        others = (one for one in (*study.factors, *design.conditions) if one not in study.pooled)
        design.tied = tied_columns(trials, design.factors, others)
        design.vignettes = (
            "vignette" in {*trials} - {*design.factors} and trials["vignette"].nunique() > 1
        )
        between = [name for name in design.factors if name not in design.within]
        tables = {
            "clean": trials,
            "design": counts,
            "exclusions": self.exclusions,
            "demographics": describe(self.people, study),
            "exclusions_by_condition": exclusions_by_condition(self.responders, raw, between),
            "sample": pd.DataFrame({**self.totals, **facts}.items(), columns=["quantity", "value"]),
            "notes": pd.DataFrame({"note": list(dict.fromkeys(self.raw.notes))}, dtype=str),
            "inputs": self.inputs,
        }
        return Cleaned(design, tables, {name: list(own) for name, own in self.raw.braces.items()})


def _checksums(study: Sources, paths: list[Path]) -> pd.DataFrame:
    """Return a table of the SHA-256 checksum of each file that was read.

    Files that a pattern matched share one line, since their names are often people's ids.
    """
    entries: dict[object, dict[Path, str]] = {}
    for file, path in zip(study.files, paths):
        entries.setdefault(file.pattern or path, {})[path] = sha256(path)
        journals = (one for one in with_journals(path)[1:] if one.is_file() and not file.pattern)
        entries |= {one: {one: sha256(one)} for one in journals}
    for script in dict.fromkeys(file.prepare for file in study.files if file.prepare):
        read = files_opened(Path(script)).items()
        entries |= {path: {path: checksum} for path, checksum in read if path.is_file()}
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


def screen(study: Sources, paths: list[Path]) -> Screened:
    """Read a study's files from `paths`, apply its exclusions, and describe who is left."""
    raw = assemble(study, paths)
    flag_null_options(raw, study)
    exclusions, totals, *people = exclude(raw, study)
    refuse_two_ages(people[0], study)
    refuse_pasted_rows(raw)
    return Screened(study, raw, _checksums(study, paths), exclusions, totals, *people)
