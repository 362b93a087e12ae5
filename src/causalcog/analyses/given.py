"""What an analysis is given, and running one."""

import zlib
from collections import ChainMap
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np
import pandas as pd

from causalcog.analyses.declaration import NOT_TABLES, Caution, Headline, Section
from causalcog.study.design import Design, read_design
from causalcog.tables import StoredTables, Tables, read_parts

type Findings = Iterator[str | Headline | Caution]
type Results = dict[str, pd.DataFrame]


@dataclass(frozen=True)
class Given:
    design: Design
    tables: Tables  # `given["means"]` is short for one of these
    settings: Mapping[str, Any] = field(default_factory=dict)
    seed: tuple[int, ...] = ()
    posterior: Path | None = None
    parts: pd.DataFrame = field(default_factory=pd.DataFrame)  # "learner_fits", from many jobs
    memo: dict[Callable, Any] = field(default_factory=dict)

    @classmethod
    def from_files(cls, files: Iterable[str], settings: Mapping[str, Any] | None = None) -> "Given":
        """A rule's inputs."""
        by_name = {path.name: path for path in map(Path, files)}
        design, tables = read_design(by_name["design.json"]), StoredTables(by_name.values())
        parts = read_parts(path for path in by_name.values() if path.suffix == ".feather")
        return cls(design, tables, settings or {}, (), by_name.get("posterior.nc"), parts)

    def __getitem__(self, table: str) -> pd.DataFrame:
        return self.tables[table]

    def rng(self) -> np.random.Generator:
        """The analysis's own stream, from its start."""
        return np.random.default_rng(self.seed)

    def shared[Value](self, function: Callable[["Given"], Value]) -> Value:
        """What several analyses of one job work from, computed once."""
        if function not in self.memo:
            self.memo[function] = function(self)
        return self.memo[function]


def seed_of(analysis: str, seed: int) -> tuple[int, int]:
    return seed, zlib.crc32(analysis.encode())


def load(name: str) -> ModuleType:
    return import_module(f"causalcog.{name}")


def run_analyses(names: list[str], given: Given) -> tuple[Results, list[Section]]:
    """Each gets only the tables and settings that it declares, and a seed from its name."""
    results: Results = {}
    sections = []
    for name in names:
        module = load(name)
        analysis, short = module.ANALYSIS, name.rpartition(".")[2]
        if given.design.lacks(analysis.requires):
            continue
        known: Any = ChainMap(results, given.tables)  # type: ignore[arg-type]
        needed = [table for table in analysis.needs if table not in NOT_TABLES]
        available = known if "*" in needed else {table: known[table] for table in needed}
        own = replace(
            given,
            tables=available,
            settings={key: given.settings[key] for key in analysis.settings},
            seed=seed_of(short, given.settings["seed"]) if "seed" in analysis.settings else (),
        )
        section = Section(name=short, title=analysis.title)
        section.left_out = getattr(module, "why_not", lambda _: "")(own) or ""
        if not section.left_out:
            tables = module.analyse(own)
            results |= tables
            empty = {table: pd.DataFrame() for table in analysis.tables}
            _write_up(section, module, replace(own, tables=ChainMap(tables, empty, available)))
        sections.append(section)
    return results, sections


def _write_up(section: Section, module: ModuleType, given: Given) -> None:
    for finding in getattr(module, "findings", lambda _: [])(given):
        match finding:
            case Caution():
                section.cautions.append(finding.words)
            case Headline():
                section.leads.append(finding)
                section.findings.append(finding.text)
            case _:
                section.findings.append(finding)
    section.methods = getattr(module, "methods", lambda _: "")(given)
    titles = module.ANALYSIS.tables
    section.tables = {name: title for name, title in titles.items() if title and len(given[name])}
