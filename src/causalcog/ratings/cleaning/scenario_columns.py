"""Reading what was judged: the structure, cause, actual world and probabilities."""

from collections.abc import Mapping

import pandas as pd

from causalcog.causal.scenario import Incomplete, checked_structure
from causalcog.data.factors import sorted_levels
from causalcog.data.raw import Raw
from causalcog.data.responses import respelled
from causalcog.ratings.cleaning.probabilities import read_probabilities
from causalcog.study.columns import AXES, RATINGS
from causalcog.study.schema import RatingsData
from causalcog.study.structures import BUILT_IN, StructureKeys

MAX_NO_CAUSES = 10  # options, which each get an intercept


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


def no_causes(
    rows: pd.DataFrame, options: list[str], own: Mapping[str, StructureKeys]
) -> list[str]:
    """Return the options, such as "no preference", that are a variable of none of the rows'
    structures. `own` are the study's structures."""
    known = BUILT_IN | dict(own)
    variables = {one for name in rows["structure"].unique() for one in known[name].variables}
    return [option for option in options if option not in variables]


def offered(
    conditions: pd.DataFrame, options: list[str], own: Mapping[str, StructureKeys]
) -> pd.DataFrame:
    """Return a row for each condition and each option that is a variable there, or is no cause.

    The column `condition` holds the condition's number, and `cause` the option. `own` are the
    study's structures.
    """
    known, others = BUILT_IN | dict(own), no_causes(conditions, options, own)
    rows = conditions.drop(columns="cause", errors="ignore").reset_index(names="condition")
    rows = rows.merge(pd.DataFrame({"cause": options}), how="cross")
    pairs = zip(rows["structure"], rows["cause"])
    on_offer = [cause in (*known[name].variables, *others) for name, cause in pairs]
    return rows[on_offer].reset_index(drop=True)


def judged_causes(
    trials: pd.DataFrame, scenario: list[str], own: Mapping[str, StructureKeys]
) -> pd.DataFrame:
    """Return a row for every scenario that a theory must predict, for ratings and for choices.

    `scenario` names the columns that theories read, and `own` are the study's structures.
    """
    conditions = trials[scenario].drop_duplicates()
    parts = [conditions] * bool(trials.columns.isin(RATINGS).any())
    if "choice" in trials:
        options = list(trials["choice"].cat.categories)
        rows, others = offered(conditions, options, own), no_causes(conditions, options, own)
        causes = rows[~rows["cause"].isin(others)]
        possible = set(zip(rows["structure"], rows["cause"]))
        for name, option in trials[["structure", "choice"]].dropna().drop_duplicates().to_numpy():
            if (name, option) not in possible or causes.empty or len(others) > MAX_NO_CAUSES:
                raise Incomplete(
                    f"The choices are not the variables of the structure {name!r}. Recode them "
                    "under `labels`."
                )
        parts.append(causes.drop(columns="condition"))
    return pd.concat(parts, ignore_index=True)
