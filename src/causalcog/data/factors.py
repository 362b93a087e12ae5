"""Reads a study's factors, orders their levels, and keeps those that add anything."""

import re
from collections.abc import Collection, Iterable

import pandas as pd

from causalcog.data.levels import read_levels
from causalcog.data.raw import Raw
from causalcog.data.spelling import as_number, value_key
from causalcog.errors import UserError, suggestion
from causalcog.grammar import listed
from causalcog.study.design import Level
from causalcog.study.sources import RESERVED, Sources

MAX_CONDITIONS = 1000  # that means and effects go by
MAX_FACTORS = 6
FEW_PEOPLE = 0.1  # a share too small for a factor to be judged by those who had two of its levels


def read_factors(raw: Raw, study: Sources, read_already: Iterable[str]) -> dict[str, pd.Series]:
    """Return the columns of the listed factors, and of unused braces that tell trials apart.

    Listed factors in `read_already` are skipped. A brace with a reserved name gets `_level` added.
    """
    names = [name for name in study.factors if name not in set(read_already)]
    for brace in study.unclaimed_braces:
        if raw.text(brace).nunique() > 1:
            names.append(brace)
            raw.notes.append(
                f"The brace {{{brace}}} tells trials apart, so it is a factor. To average over it, "
                "list it under `pooled`."
            )
    for name in names:
        raw.require(name)
    return {
        name + "_level" * (name in RESERVED): sorted_levels(read_levels(raw, name))
        for name in names
    }


def sorted_levels(words: pd.Series) -> pd.Series:
    """Return labels as a categorical column with just the levels that occur, sorted."""
    words = words.astype("category").cat.remove_unused_categories()
    return words.cat.reorder_categories(sorted(words.cat.categories))


def _natural_key(level: Level) -> list:
    """Return a sort key that puts "item2" before "item10"."""
    return [
        float(part) if n % 2 else part
        for n, part in enumerate(re.split(r"(\d+(?:\.\d+)?)", str(level)))
    ]


def levels_in_order(column: pd.Series, study: Sources) -> list[Level]:
    """Return a column's levels as the study lists them, or else with numbers in order of size."""
    if pd.api.types.is_numeric_dtype(column):
        return sorted(map(float, column.unique()))
    words = getattr(study, "probability_words", []) * str(column.name).startswith("p_")
    stated = list(map(value_key, [*words, *study.labels.get(str(column.name), {}).values()]))

    def place(level: str) -> tuple:
        key = value_key(level)
        number = as_number(level.removesuffix("%"))
        by_size = (1, _natural_key(level.casefold())) if number is None else (0, number)
        return stated.index(key) if key in stated else len(stated), by_size, level

    return sorted(column.unique(), key=place)


def choose_factors(
    raw: Raw, trials: pd.DataFrame, candidates: Iterable[str], study: Sources
) -> dict[str, list[Level]]:
    """Return the candidates that split the conditions further, each with its levels in order."""
    names = [name for name in dict.fromkeys(candidates) if name not in study.pooled]
    conditions = trials[names].drop_duplicates() if names else trials[:1]
    chosen: list[str] = []
    count = 1
    for name in names:
        finer = len(conditions[[*chosen, name]].drop_duplicates())
        if finer > count and not conditions[name].hasnans:
            chosen, count = [*chosen, name], finer
        elif name in study.factors and conditions[name].nunique() > 1:
            raw.notes.append(
                f"{name} follows from {listed(chosen)}, so it has no effect of its own."
            )
    too_many = count > MAX_CONDITIONS or len(chosen) > MAX_FACTORS
    unlisted = (name for name in chosen if name not in study.factors)
    if too_many and (implied := [one for one in unlisted if one.startswith(("p_", "actual_"))]):
        raw.notes.append(
            f"The factors would be too many, so means and effects average over {listed(implied)}. "
            "Theories still read them. List under `factors` any that should be tested."
        )
        others = (n for n in names if n in study.factors or not n.startswith(("p_", "actual_")))
        return choose_factors(raw, trials, others, study)
    if too_many:
        raw.problems.append(
            f"The factors {listed(chosen)} make {count:,} conditions. The limits are {MAX_FACTORS} "
            f"factors and {MAX_CONDITIONS:,} conditions. List fewer, or put a brace under `pooled`"
        )
    for name in set(chosen) & set(study.factors):
        people = trials.groupby(name)["participant"].nunique()
        if len(people) > 5 and (people == 1).mean() > 0.5:
            why = "is in a factor where most values are one person's own. Group them into levels"
            raw.flag(name, raw.cells.index == 0, why)
    return {name: levels_in_order(conditions[name], study) for name in chosen}


def varies_within(trials: pd.DataFrame, column: str) -> bool:
    """Say whether more than a few people have two values in a column."""
    several = trials.groupby("participant")[column].nunique() > 1
    return bool(several.mean() > FEW_PEOPLE and (several.sum() > 2 or several.mean() > 0.5))


def within_people(trials: pd.DataFrame, factors: Iterable[str], study: Sources) -> list[str]:
    """Return the factors that vary within people, unless the study lists them itself."""
    if study.within is None:
        return [name for name in factors if varies_within(trials, name)]
    for name in set(study.within) - set(factors):
        raise UserError(
            f"`within` lists {name!r}, which is no factor that varies.{suggestion(name, factors)}"
        )
    return study.within


def tied_columns(
    trials: pd.DataFrame, factors: Collection[str], others: Iterable[str]
) -> dict[str, list[str]]:
    """Return, for each factor that has any, the others that split the trials just as it does."""
    others = [name for name in dict.fromkeys(others) if name not in factors]
    rows = trials[[*factors, *others]].drop_duplicates()
    alike = {
        name: [
            one
            for one in others
            if rows[one].nunique()
            == rows[name].nunique()
            == len(rows[[name, one]].drop_duplicates())
        ]
        for name in factors
    }
    return {name: own for name, own in alike.items() if own}
