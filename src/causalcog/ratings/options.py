"""Which options of a choice are on offer in each condition, and which of them are causes."""

from collections.abc import Mapping

import pandas as pd

from causalcog.causal.scenario import Incomplete
from causalcog.study.columns import RATINGS
from causalcog.study.structures import BUILT_IN, StructureKeys

MAX_NO_CAUSES = 10  # options, which each get an intercept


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
