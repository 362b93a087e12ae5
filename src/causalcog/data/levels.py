"""Reads a column of words as levels: which spellings are one, and which may be shown."""

from itertools import combinations

import pandas as pd

from causalcog.data.raw import Raw
from causalcog.data.spelling import as_number, differ_in_style, value_key
from causalcog.grammar import listed

SHORT = 2  # characters, as in the A and a that stand for an event and its absence
NEARLY_ALL = 0.9
OTHER = "an answer that no one else gave"


def read_levels(raw: Raw, name: str, is_answer: bool = False) -> pd.Series:
    """Return a column's levels, with blank cells missing.

    What one person alone wrote may be their own words, so it gets a name of ours, unless it is a
    number or the study or the file's labels name it. Such answers all become one option.
    """
    check_spellings(raw, name)
    words = raw.words(name).mask(raw.blank(name))
    people = raw.text("participant").groupby(words, sort=False).nunique()
    own = [
        word
        for word in people.index[people == 1]
        if as_number(word.removesuffix("%")) is None and value_key(word) not in raw.named
    ]
    if not own or raw.text("participant").nunique() == 1:
        return words
    why = "is what one person alone gave, so it is counted and not shown unless `labels` lists it"
    raw.note(name, words.isin(own), why)
    ours = {word: OTHER if is_answer else f"unnamed {n}" for n, word in enumerate(own, 1)}
    return words.map(lambda word: ours.get(word, word)).astype("category")


def check_spellings(raw: Raw, name: str) -> None:
    """Note the spellings that count as one level, and flag those that may be two levels."""
    counts = raw.text(name)[~raw.blank(name)].value_counts()
    for spellings in (own for own in raw.spellings(name) if own[1:] and counts.get(own[0])):
        pairs = combinations(spellings[:10], 2)
        doubtful = [pair for pair in pairs if _may_differ(raw, name, counts[list(pair)])]
        for a, b in doubtful[:1]:
            raw.problems.append(
                f"{raw.point_at(name, raw.text(name) == b)[0]} may be {a!r}, or another level. Say "
                f"which, as in `labels: {{{name}: {{{a!r}: first, {b!r}: second}}}}`, or give "
                "both one label"
            )
        if raw.text("participant")[raw.text(name).isin(spellings)].nunique() > 1:
            raw.notes.append(f"In {name}, {listed(map(repr, spellings[:10]))} count as one level.")


def _may_differ(raw: Raw, name: str, counts: pd.Series) -> bool:
    """Say whether anything suggests that two spellings, with these counts, are two levels."""
    a, b = counts.index
    number = as_number(a)
    if number is not None and number.is_integer():
        return False
    if number is None and not differ_in_style(a, b):
        return True
    if (number is not None or len(a) <= SHORT) and counts.min() >= counts.max() / 2:
        return True
    first, second = (set(raw.text("participant")[raw.text(name) == one]) for one in (a, b))
    return len(first & second) > max(1, NEARLY_ALL * len(first | second))
