"""Running analyses. Each is a module with `analyse`, and perhaps `REQUIRES` and `why_not`."""

import zlib
from collections import ChainMap
from collections.abc import Iterable
from dataclasses import replace
from types import ModuleType
from typing import Any

from causalcog.analyses.inputs import Inputs, Results

type Outcomes = dict[str, str]  # by analysis: why it was left out, or "" if it ran


def seed_of(analysis: str, seed: int) -> tuple[int, int]:
    """Give each analysis a seed of its own, so that leaving one out moves no other's numbers."""
    return seed, zlib.crc32(analysis.encode())


def run_analyses(modules: Iterable[ModuleType], inputs: Inputs) -> tuple[Results, Outcomes]:
    """Run those that the design allows, in order. Each can read the tables of those before it."""
    results: Results = {}
    outcomes: Outcomes = {}
    known: Any = ChainMap(results, inputs.tables)  # type: ignore[arg-type]
    for module in modules:
        if inputs.design.lacks(getattr(module, "REQUIRES", ())):
            continue
        name = module.__name__.removesuffix(".tables").rpartition(".")[2]
        own = replace(inputs, tables=known, seed=seed_of(name, inputs.settings.get("seed", 0)))
        outcomes[name] = getattr(module, "why_not", lambda _: "")(own) or ""
        if not outcomes[name]:
            results |= module.analyse(own)
    return results, outcomes
