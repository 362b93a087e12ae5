"""Reading what was judged: the structure, cause, actual world and probabilities."""

import pandas as pd

from causalcog.causal.scenario import checked_structure
from causalcog.data.factors import sorted_levels
from causalcog.data.raw import Raw
from causalcog.data.responses import respelled
from causalcog.ratings.cleaning.probabilities import read_probabilities
from causalcog.study.columns import AXES
from causalcog.study.schema import RatingsData
from causalcog.study.structures import BUILT_IN


def read_scenario(raw: Raw, study: RatingsData) -> dict[str, pd.Series]:
    """Return the columns that theories read, by name. Faults are flagged on `raw`."""
    known = BUILT_IN | study.structures
    columns = {}
    if "structure" in raw:
        columns["structure"] = raw.choices(
            "structure", {name: name for name in known}, ", or define it under `structures`"
        )
    elif len(study.structures) == 1:
        columns["structure"] = pd.Series(next(iter(study.structures)), raw.cells.index)
    elif study.structures:
        raw.problems.append("The study defines `structures`, but no file has a structure column")
    if "cause" in raw and "cause" not in raw.ignored:
        columns["cause"] = respelled(raw.words("cause").mask(raw.blank("cause")), study.variables)
        raw.require("cause")
    columns = {name: sorted_levels(words) for name, words in columns.items()}
    raw.require("structure")
    structure = columns.get("structure", pd.Series("", raw.cells.index))
    structures = {
        name: checked_structure(name, known[name]) for name in structure.dropna().unique() if name
    }
    if structures and "cause" in columns:
        for name, one in structures.items():
            unknown = (structure == name) & ~columns["cause"].isin(one.variables)
            raw.flag(
                "cause",
                unknown & ~raw.blank("cause"),
                f"is not a variable of the structure {name!r}. Recode it under `labels`",
            )

    for name in study.layout.optional:
        prefix, _, variable = name.partition("_")
        if (
            name not in raw
            or prefix not in ("p", "actual")
            or (raw.blank(name).all() and name not in AXES)
        ):
            continue
        # A structure that lacks the variable leaves its column empty.
        if name in AXES:
            needing = [
                n for n, one in structures.items() if name == "p_focal" or len(one.exogenous) > 1
            ]
        else:
            needing = [n for n, one in structures.items() if variable in one.exogenous]
            if prefix == "p" and all(axis in raw for axis in AXES) and not _asked(study, name):
                # With only two variables, `p_focal` and `p_alternate` say it all.
                needing = [n for n in needing if len(structures[n].exogenous) > 2]
            if structures and not needing and prefix == "p":
                continue
        raw.require(name, structure.isin(needing) | (not structures))
        columns[name] = read_probabilities(raw, study, name) if prefix == "p" else raw.truth(name)
    return columns


def _asked(study: RatingsData, name: str) -> bool:
    """Return whether the study file itself names this column, in a mapping or as a factor."""
    return any(name in mapping for mapping in study.mappings) or name in study.factors
