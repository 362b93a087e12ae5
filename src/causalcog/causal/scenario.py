"""What people judge: a cause of an effect, in an actual world, with each variable's probability.

A structure's keys fix some of that, and a table's columns give the rest, a row a condition.
"""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from causalcog.causal.structure import Structure
from causalcog.errors import UserError, suggestion
from causalcog.grammar import listed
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
    actual: Mapping[str, float]  # every variable's value in the actual world
    assumed: list[str]  # the exogenous variables whose actual value nothing states, and so is 1
    rows: np.ndarray  # positions in the table
    chances: pd.DataFrame  # (rows, exogenous variables)
    sources: tuple[str | None, ...]  # the column of each of those, or None where it is fixed
    stability: np.ndarray  # of each exogenous variable; NaN where the structure gives none


def checked_structure(name: str, keys: StructureKeys) -> Structure:
    """Build a structure from its keys in a study file, or raise a `UserError` that names the
    fault."""
    try:
        structure = Structure.of(keys.equations)
        _check_names(structure, keys)
    except ValueError as error:
        raise UserError(f"The structure {name!r} cannot be used: {error}") from None
    return structure


def _check_names(structure: Structure, keys: StructureKeys) -> None:
    """Raise ValueError if the keys name an unknown variable, misuse one, or leave the effect
    unclear."""
    with_probability = [*filter(None, [keys.p_focal, keys.p_alternate]), *keys.probabilities]
    with_stability = list(keys.stability) if isinstance(keys.stability, dict) else []
    for name in filter(
        None, [keys.cause, keys.effect, *keys.actual, *with_probability, *with_stability]
    ):
        if name not in structure.variables:
            raise ValueError(f"no equation names {name!r}.{suggestion(name, structure.variables)}")
    for name in [*with_probability, *with_stability]:
        if name not in structure.exogenous:
            raise ValueError(f"{name} has an equation, so it takes no probability or stability")
        if with_probability.count(name) > 1:
            raise ValueError(f"{name} is given two probabilities")
    if not keys.effect and len(structure.outcomes) != 1:
        raise ValueError(f"say which variable is the `effect`: {', '.join(structure.outcomes)}")


def scenarios(conditions: pd.DataFrame, own: Mapping[str, StructureKeys]) -> list[Scenario]:
    """Group a table of conditions into scenarios. Raise `Incomplete` if theories need more.

    `own` are the study's structures, which may replace the built-in ones.
    """
    known = BUILT_IN | dict(own)
    conditions = conditions.reset_index(drop=True)
    by = [one for one in conditions if one in ("structure", "cause") or one.startswith("actual_")]
    structures = {
        name: checked_structure(name, known[name]) for name in conditions["structure"].unique()
    }
    found = []
    for _, rows in conditions.groupby(by, dropna=False, sort=False):
        first = rows.iloc[0].dropna()
        name = first["structure"]
        structure, keys = structures[name], known[name]
        cause, effect = first.get("cause") or keys.cause, keys.effect or structure.outcomes[0]
        if not cause:
            raise Incomplete(f"Nothing says which `cause` is judged in the structure {name!r}.")
        if cause == effect or cause not in structure.variables:
            raise UserError(f"In the structure {name!r}, {cause} cannot be the cause of {effect}.")
        # In a built-in structure, the focal cause is whichever is judged.
        focal = keys.p_focal or (keys.cause if name in own else None) or cause
        sources = _sources(name, structure, keys, focal, rows.dropna(axis="columns").columns)
        chances = {
            variable: rows[column].astype(object) if column else keys.probabilities[variable]
            for variable, column in sources.items()
        }
        stability = [
            keys.stability.get(variable, 0) if isinstance(keys.stability, dict) else keys.stability
            for variable in structure.exogenous
        ]
        stated = keys.actual | {
            v: first[f"actual_{v}"] for v in structure.variables if f"actual_{v}" in first
        }
        found.append(
            Scenario(
                name=name,
                structure=structure,
                cause=cause,
                effect=effect,
                actual=_actual_world(name, structure, stated),
                assumed=[variable for variable in structure.exogenous if variable not in stated],
                rows=rows.index.to_numpy(),
                chances=pd.DataFrame(chances, rows.index),
                sources=tuple(sources.values()),
                stability=np.array(stability, float),
            )
        )
    return found


def in_words(world: Mapping[str, float]) -> str:
    """Say each variable's value.

    >>> in_words({"A": 1.0, "E": 0.0})
    'A = 1 and E = 0'
    """
    return listed(f"{variable} = {value:.0f}" for variable, value in world.items())


def _actual_world(name: str, structure: Structure, stated: Mapping[str, float]) -> dict[str, float]:
    """Return every variable's actual value. An exogenous one is 1 unless it is `stated`."""
    given = {variable: float(stated.get(variable, 1)) for variable in structure.exogenous}
    world = structure.solve(given)
    for variable, value in stated.items():
        if world[variable] != value:
            unstated = [one for one in given if one not in stated]
            advice = (
                f" Nothing states {listed(unstated)}, so 1 was assumed. Give `actual` in the "
                f"structure, or a column such as `actual_{unstated[0]}`."
                if unstated
                else ""
            )
            raise UserError(
                f"In the structure {name!r}, {variable} is said to be {value:.0f} in the actual "
                f"world, but the equations give {variable} = {world[variable]:.0f} from "
                f"{in_words(given)}.{advice}"
            )
    return world


def _sources(
    name: str, structure: Structure, keys: StructureKeys, focal: str, columns: Collection[str]
) -> dict[str, str | None]:
    """Return the column that holds each exogenous variable's probability, or None if it is
    fixed."""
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
    if lacking := [variable for variable in lacking if variable not in sources]:
        raise Incomplete(
            f"In the structure {name!r}, {lacking[0]!r} has no equation, so theories need its "
            f"probability: as `p_focal`, `p_alternate` or `p_{lacking[0]}`, or under "
            "`probabilities`."
        )
    return {variable: sources[variable] for variable in structure.exogenous}
