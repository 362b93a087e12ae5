"""Reading what was judged: the structure, cause, actual world and probabilities."""

from collections.abc import Mapping

import pandas as pd

from causalcog.causal.scenario import Incomplete, checked_structure
from causalcog.data.factors import sorted_levels
from causalcog.data.raw import Raw
from causalcog.data.spelling import value_key
from causalcog.ratings.cleaning.probabilities import read_probabilities
from causalcog.study.columns import AXES, RATINGS
from causalcog.study.schema import RatingsData
from causalcog.study.structures import BUILT_IN, StructureKeys


def read_variables(raw: Raw, study: RatingsData, name: str) -> pd.Series:
    """Words, with those that name a variable spelled as the equations spell it."""
    spelled = {value_key(one): one for one in study.variables}
    words = raw.words(name).astype(object).mask(raw.blank(name))
    return words.map(
        {
            w: w if w in study.variables else spelled.get(value_key(w), w)
            for w in words.dropna().unique()
        }
    )


def read_scenario(raw: Raw, study: RatingsData) -> dict[str, pd.Series]:
    every, columns = BUILT_IN | study.structures, {}
    if "structure" in raw:
        names = dict(zip(every, every))
        columns["structure"] = raw.choices("structure", names, ", or define it under `structures`")
    elif len(study.structures) == 1:
        columns["structure"] = pd.Series(next(iter(study.structures)), raw.cells.index)
    elif study.structures:
        raw.problems.append("The study defines `structures`, but no file has a structure column")
    if "cause" in raw and "cause" not in raw.ignored:
        columns["cause"] = read_variables(raw, study, "cause")
        raw.require("cause")
    columns = {name: sorted_levels(words) for name, words in columns.items()}
    raw.require("structure")
    structure = columns.get("structure", pd.Series("", raw.cells.index))
    structures = {
        name: checked_structure(name, every[name]) for name in structure.dropna().unique() if name
    }
    if structures and "cause" in columns:
        for name, one in structures.items():
            why = f"is not a variable of the structure {name!r}. Recode it under `labels`"
            raw.flag(
                "cause",
                (structure == name) & ~columns["cause"].isin(one.variables) & ~raw.blank("cause"),
                why,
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
                needing = [
                    n for n in needing if len(structures[n].exogenous) > 2
                ]  # or those two say it all
            if structures and not needing and prefix == "p":
                continue
        raw.require(name, structure.isin(needing) | (not structures))
        columns[name] = read_probabilities(raw, study, name) if prefix == "p" else raw.truth(name)
    return columns


def _asked(study: RatingsData, name: str) -> bool:
    return any(name in mapping for mapping in study.mappings) or name in study.factors


def offered(
    conditions: pd.DataFrame, options: list[str], own: Mapping[str, StructureKeys]
) -> pd.DataFrame:
    """A row for each `condition`, by number, and each option that is a cause in its structure."""
    every = BUILT_IN | dict(own)
    rows = conditions.drop(columns="cause", errors="ignore").reset_index(names="condition")
    rows = rows.merge(pd.DataFrame({"cause": options}), how="cross")
    return rows[
        [cause in every[name].variables for name, cause in zip(rows["structure"], rows["cause"])]
    ]


def judged_causes(
    trials: pd.DataFrame, scenario: list[str], own: Mapping[str, StructureKeys]
) -> pd.DataFrame:
    """Every scenario that a theory must predict, for ratings and for choices."""
    conditions = trials[scenario].drop_duplicates()
    parts = [conditions] * bool(trials.columns.isin(RATINGS).any())
    if "choice" in trials:
        every, made = (
            BUILT_IN | dict(own),
            trials[["structure", "choice"]].dropna().drop_duplicates(),
        )
        for name, option in made.itertuples(index=False):
            if option not in every[name].variables:
                raise Incomplete(
                    f"Not every choice is a variable of the structure {name!r}. Recode "
                    f"them under `labels`."
                )
        parts.append(
            offered(conditions, list(trials["choice"].cat.categories), own)[
                [*dict.fromkeys([*scenario, "cause"])]
            ]
        )
    return pd.concat(parts, ignore_index=True)
