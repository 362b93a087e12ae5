"""What people judge: a cause of an effect, in an actual world, with each variable's probability.

A structure's keys fix some of that, and a table's columns give the rest, a row a condition.
"""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from causalcog.causal.structure import Structure
from causalcog.errors import UserError, suggestion
from causalcog.study.structures import BUILT_IN, StructureKeys


class Incomplete(UserError):
    """The study does not say enough for theories to predict it."""


@dataclass(frozen=True)
class Scenario:
    """The rows of a table that share a structure, a cause and an actual world."""

    name: str  # of the structure
    structure: Structure
    cause: str
    effect: str
    actual: Mapping[str, float]  # of every variable
    rows: np.ndarray
    chances: pd.DataFrame  # (rows, exogenous variables)
    sources: tuple[str | None, ...]  # the column of each of those, or None where it is fixed
    stability: np.ndarray  # of each exogenous variable; NaN where the structure gives none


def checked_structure(name: str, keys: StructureKeys) -> Structure:
    try:
        structure = Structure.of(keys.equations)
        _check_names(structure, keys)
    except ValueError as error:
        raise UserError(f"The structure {name!r} cannot be used: {error}") from None
    return structure


def _check_names(structure: Structure, keys: StructureKeys) -> None:
    chanced = [*filter(None, [keys.p_focal, keys.p_alternate]), *keys.probabilities]
    stable = list(keys.stability) if isinstance(keys.stability, dict) else []
    for name in filter(None, [keys.cause, keys.effect, *keys.actual, *chanced, *stable]):
        if name not in structure.variables:
            raise ValueError(f"no equation names {name!r}.{suggestion(name, structure.variables)}")
    for name in [*chanced, *stable]:
        if name not in structure.exogenous:
            raise ValueError(f"{name} has an equation, so it takes no probability or stability")
        if chanced.count(name) > 1:
            raise ValueError(f"{name} is given two probabilities")
    if not keys.effect and len(structure.outcomes) != 1:
        raise ValueError(f"say which variable is the `effect`: {', '.join(structure.outcomes)}")


def scenarios(conditions: pd.DataFrame, own: Mapping[str, StructureKeys]) -> list[Scenario]:
    """`own` are the study's structures, which may replace the built-in ones."""
    every, found = BUILT_IN | dict(own), []
    conditions = conditions.reset_index(drop=True)
    by = [name for name in conditions if name in ("structure", "cause") or "actual_" in name[:7]]
    structures = {
        one: checked_structure(one, every[one]) for one in conditions["structure"].unique()
    }
    for _, rows in conditions.groupby(by, dropna=False, sort=False):
        first, name = rows.iloc[0].dropna(), rows["structure"].iloc[0]
        structure, keys = structures[name], every[name]
        cause, effect = first.get("cause") or keys.cause, keys.effect or structure.outcomes[0]
        if not cause:
            raise Incomplete(f"Nothing says which `cause` is judged in the structure {name!r}.")
        if cause == effect or cause not in structure.variables:
            raise UserError(f"In the structure {name!r}, {cause} cannot be the cause of {effect}.")
        given = rows.dropna(axis="columns")
        # In a built-in structure, the focal cause is whichever is judged.
        focal = keys.p_focal or (keys.cause if name in own else None) or cause
        sources = _sources(name, structure, keys, focal, given.columns)
        chances = {
            v: given[at].astype(object) if at else keys.probabilities[v]
            for v, at in sources.items()
        }
        stated = keys.stability
        stability = [
            stated.get(one, 0) if isinstance(stated, dict) else stated
            for one in structure.exogenous
        ]
        actual = _actual_world(name, structure, keys, first)
        table = pd.DataFrame(chances, rows.index)
        found.append(
            Scenario(
                name,
                structure,
                cause,
                effect,
                actual,
                rows.index.to_numpy(),
                table,
                tuple(sources.values()),
                np.array(stability, float),
            )
        )
    return found


def _actual_world(
    name: str, structure: Structure, keys: StructureKeys, row: pd.Series
) -> dict[str, float]:
    stated = keys.actual | {
        v: row[f"actual_{v}"] for v in structure.variables if f"actual_{v}" in row
    }
    world = structure.solve({v: float(stated.get(v, 1)) for v in structure.exogenous})
    for variable, value in stated.items():
        if world[variable] != value:
            raise UserError(
                f"In the structure {name!r}, {variable} is said to be {value:.0f} in the actual "
                f"world, but the equations give {variable} = {world[variable]:.0f}."
            )
    return world


def _sources(
    name: str, structure: Structure, keys: StructureKeys, focal: str, columns: Collection[str]
) -> dict[str, str | None]:
    """The column that holds each exogenous variable's probability; None where it is fixed."""
    sources: dict[str, str | None] = {
        v: f"p_{v}" for v in structure.exogenous if f"p_{v}" in columns
    }
    if twice := sources.keys() & keys.probabilities.keys():
        raise UserError(
            f"In the structure {name!r}, {min(twice)} has a column of probabilities, and one under "
            "`probabilities` too. Remove either."
        )
    sources |= dict.fromkeys(keys.probabilities)
    if "p_focal" in columns and focal in structure.exogenous and focal not in keys.probabilities:
        sources[focal] = "p_focal"
    lacking = [variable for variable in structure.exogenous if variable not in sources]
    if "p_alternate" in columns and (keys.p_alternate or len(lacking) == 1):
        sources[keys.p_alternate or lacking[0]] = "p_alternate"
    for variable in structure.exogenous:
        if variable not in sources:
            raise Incomplete(
                f"In the structure {name!r}, {variable!r} has no equation, so theories need its "
                f"probability: as `p_focal`, `p_alternate` or `p_{variable}`, or "
                f"under `probabilities`."
            )
    return {variable: sources[variable] for variable in structure.exogenous}
