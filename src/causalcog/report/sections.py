"""Collects what each analysis has to say into a section of the report."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from types import ModuleType

import pandas as pd

from causalcog.analyses.inputs import Inputs
from causalcog.analyses.running import Outcomes
from causalcog.presentation.findings import Caution, Headline

NO_SHARES = ["p_holm", "best_for", "least_kl"]  # in a table of percentages


@dataclass(frozen=True)
class Section:
    """A section is one analysis's part of a report. `tables` has each one shown, with its title."""

    name: str
    title: str
    findings: list[str]
    headlines: list[Headline]
    cautions: list[str]
    methods: str
    tables: dict[str, tuple[str, pd.DataFrame]]


def read_outcomes(files: Iterable[str]) -> Outcomes:
    """Find, among a rule's input files, which analyses ran and why any was left out."""
    paths = (path for path in map(Path, files) if path.parent.name == "outcomes")
    return {name: why for path in paths for name, why in json.loads(path.read_bytes()).items()}


def modules_that_ran(names: Iterable[str], outcomes: Outcomes) -> Iterator[tuple[str, ModuleType]]:
    """Import the named `words` or `figures` modules of the analyses that ran, and name each."""
    for name in names:
        if outcomes.get(analysis := name.split(".")[-2]) == "":
            yield analysis, import_module(name)


def _shown(words: ModuleType, inputs: Inputs, name: str) -> tuple[str, pd.DataFrame]:
    """Return a table's title, and the table on the scale that the section's sentences use."""
    table = words.shown(inputs, name) if hasattr(words, "shown") else inputs[name]
    if name not in getattr(words, "IN_PERCENT", ()):
        return words.TABLES[name], table
    shares = table.select_dtypes(float).drop(columns=NO_SHARES, errors="ignore")
    return f"{words.TABLES[name]} (%)", table.assign(**100 * shares)


def write_up(name: str, words: ModuleType, inputs: Inputs) -> Section:
    """Build a section from an analysis's `words` module and the study's tables."""
    found = list(getattr(words, "findings", lambda _: [])(inputs))
    sentences = [one for one in found if not isinstance(one, Caution)]
    return Section(
        name=name,
        title=words.TITLE,
        findings=[
            f"{one.ask} {one.text}".strip() if isinstance(one, Headline) else one
            for one in sentences
        ],
        headlines=[one for one in found if isinstance(one, Headline)],
        cautions=[one.words for one in found if isinstance(one, Caution)],
        methods=getattr(words, "methods", lambda _: "")(inputs),
        tables={one: _shown(words, inputs, one) for one in words.TABLES if len(inputs[one])},
    )
