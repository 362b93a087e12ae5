"""Guesses which of a file's columns are causalcog's, from their names and what they hold."""

import re
from collections.abc import Collection

import pandas as pd

from causalcog.commands.wide_columns import Family
from causalcog.data import braces
from causalcog.data.readers.sheet import Sheet
from causalcog.data.readers.values import inner_cells
from causalcog.data.spelling import NOT_AVAILABLE, as_number, header_key
from causalcog.study.columns import LAYOUTS, NODES, RATINGS

# Other names that a column often has. Recruitment ids are never offered as the participant.
USUAL_NAMES = {
    "participant": (
        "responseid",
        "participant_id",
        "subject_id",
        "subject",
        "subj",
        "id",
        "pid",
        "person",
    ),
    "judgment": ("judgement", "causal_rating", "cause", "rating"),
    "confidence": ("conf",),
    "p_focal": ("p_c", "pc", "prob_c", "probc", "focal"),
    "p_alternate": ("p_a", "pa", "prob_a", "proba", "alternate"),
    "vignette": ("scenario", "story", "item"),
    "set": ("setindex", "block", "problem", "puzzle"),
    "trial": ("obsindex", "trial_number"),
    "true": ("true_graph", "graph"),
    "response": ("belief", "chosen_graph"),
    "forced_on": ("clicked", "intervention"),
    **{
        f"forced_{node}": tuple(
            f"{word}_{node.lower()}" for word in ("do", "force", "intervene", "fixed")
        )
        for node in NODES
    },
}
AN_ANSWER = re.compile(r"(^|[_.])(answer|resp|response|rating|choice)($|[_.])")
NO_ANSWER = re.compile(r"(^|[_.])(id|rt|time|index|trial|check|attention)($|[_.])")
NO_FACTOR = re.compile(
    r"status|finished|progress|channel|language|consent|check|sex|gender|^eth|_do$|\d$"
)
SAMPLE = 2000  # rows
LARGEST_RATING, MOST_LEVELS = 1000, 8

type Columns = dict[str, pd.Series]  # the cells that are not blank, by name


def columns_of(sheet: Sheet) -> Columns:
    """Return a sample of each column of a sheet, and of each key inside its cells of JSON."""
    columns: Columns = {}
    for position, name in filter(lambda one: one[1], enumerate(sheet.names)):
        cells = sheet.cells[position].head(SAMPLE)
        columns |= {name: cells, **inner_cells(cells.head(200), name, bool)}
    text = {name: cells.astype(str).str.strip() for name, cells in columns.items()}
    return {name: cells[~cells.isin(NOT_AVAILABLE)] for name, cells in text.items()}


def _are_ratings(columns: Columns, names: Collection[str]) -> bool:
    """Say whether these columns hold mostly small numbers, and none is named as an id is."""
    own = [columns[name] for name in names]
    numbers = pd.concat(own).map(lambda cell: as_number(cell.removesuffix("%"))).astype(float)
    plausible = numbers.abs().le(LARGEST_RATING).mean() > 0.9 and numbers.nunique() > 1
    return bool(plausible) and not any(NO_ANSWER.search(header_key(name)) for name in names)


def _has_few_values(cells: pd.Series) -> bool:
    return 1 < cells.nunique() <= min(MOST_LEVELS, len(cells) / 2)


def guess_columns(kind: str, columns: Columns, wide: list[Family]) -> dict[str, str]:
    """Return the file's column, or name with braces, for each of ours that it seems to have."""
    by_key, found = {header_key(name): name for name in columns}, dict[str, str]()
    for ours in LAYOUTS[kind].names:
        free = {key: name for key, name in by_key.items() if name not in found.values()}
        named = [free[key] for key in USUAL_NAMES.get(ours, ()) if key in free]
        named = [name for name in named if ours not in RATINGS or _are_ratings(columns, [name])]
        families = (family.pattern for family in wide if family.role == ours)
        if theirs := free.get(header_key(ours)) or next(iter([*named, *families]), None):
            found[ours] = theirs
    if kind == "ratings" and not found.keys() & {"judgment", "choice"}:
        found |= _guess_answer({n: c for n, c in columns.items() if n not in found.values()}, wide)
    return found


def _guess_answer(columns: Columns, wide: list[Family]) -> dict[str, str]:
    """Return the judgment or the choice in a file that has none of their usual names, if any."""
    keys = {name: header_key(name) for name in columns}
    named = [n for n, key in keys.items() if AN_ANSWER.search(key) and not NO_ANSWER.search(key)]
    for family in (one for one in wide if not one.role and one.columns > 2):
        members = [name for name in columns if braces.match(family.pattern, name) is not None]
        if members and _are_ratings(columns, members):
            return {"judgment": family.pattern}
    ratings = [{"judgment": name} for name in named if _are_ratings(columns, [name])]
    choices = [{"choice": name} for name in named if _has_few_values(columns[name])]
    return next(iter([*ratings, *choices]), {})


def guess_factors(columns: Columns, used: Collection[str]) -> list[str]:
    """Return the columns that are not `used` and have a few values, each on many rows."""
    rows = max(map(len, columns.values()))
    return [
        name
        for name, cells in columns.items()
        if _has_few_values(cells) and len(cells) > 0.9 * rows
        if not any(braces.match(one, name) is not None for one in used)
        if not any(one.search(header_key(name)) for one in (AN_ANSWER, NO_ANSWER, NO_FACTOR))
    ]
