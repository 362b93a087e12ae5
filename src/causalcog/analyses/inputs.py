"""What an analysis is given: the design, the tables made so far, and the settings."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from causalcog.study.design import Design, read_design
from causalcog.tables import StoredTables, Tables, read_parts

type Results = dict[str, pd.DataFrame]


@dataclass(frozen=True)
class Inputs:
    """All that an analysis may read. `inputs["means"]` is short for `inputs.tables["means"]`."""

    design: Design
    tables: Tables
    settings: Mapping[str, Any] = field(default_factory=dict)  # the params of the rule
    seed: tuple[int, ...] = ()
    posterior: Path | None = None  # the file of Stan's draws, if the rule reads one
    parts: pd.DataFrame = field(default_factory=pd.DataFrame)  # what several earlier jobs shared
    memo: dict[Callable, Any] = field(default_factory=dict)

    @classmethod
    def from_files(
        cls,
        files: Iterable[str],
        settings: Mapping[str, Any],
        labels: Mapping[str, str] | None = None,
    ) -> Inputs:
        """Gather a rule's input files. Each table is read only when it is first asked for.

        `labels` has what to call the user's theories, in a job that makes words or figures.
        """
        by_name = {path.name: path for path in map(Path, files)}
        design, tables = read_design(by_name["design.json"]), StoredTables(by_name.values(), labels)
        parts = read_parts(path for path in by_name.values() if path.suffix == ".feather")
        return cls(design, tables, dict(settings.items()), (), by_name.get("posterior.nc"), parts)

    def __getitem__(self, table: str) -> pd.DataFrame:
        return self.tables[table]

    def rng(self) -> np.random.Generator:
        """Return the analysis's own stream of random numbers, from its start."""
        return np.random.default_rng(self.seed)

    def shared[Value](self, function: Callable[[Inputs], Value]) -> Value:
        """Return `function(self)`, computed once for all the analyses of one job."""
        if function not in self.memo:
            self.memo[function] = function(self)
        return self.memo[function]
