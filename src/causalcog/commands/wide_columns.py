"""Finds the families of columns in a wide export, and a name with braces for each."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass

from causalcog.data import braces
from causalcog.data.qualtrics import BYSTANDER

# Words in a column's name that say what it holds.
ROLES = {
    "confidence": r"conf(idence|ident)?|sure|certain(ty)?",
    "judgment": r"caus(e|al|ation)|rating|judge?ment|agree(ment)?",
    "p_focal": r"p(rob)?(c|focal)",
    "p_alternate": r"p(rob)?(a|alt(ernate)?)",
}
STRUCTURES = {
    "conjunctive": ("c", "con", "conj", "conjunctive", "and"),
    "disjunctive": ("d", "dis", "disj", "disjunctive", "or"),
}

STORIES = 5  # fewer words are more likely a factor's levels, and a factor gets tested


@dataclass(frozen=True)
class Family:
    """A family is the columns that one name with braces matches. `role` is what they may hold."""

    pattern: str
    role: str  # or ""
    columns: int
    values: dict[str, list[str]]  # of each brace


def _role(part: str) -> str:
    return next(
        (role for role, words in ROLES.items() if re.fullmatch(words, part, re.IGNORECASE)), ""
    )


def structure_of(value: str) -> str | None:
    """Return the built-in structure that a word such as "conj" stands for, or None."""
    return next((name for name, words in STRUCTURES.items() if value.casefold() in words), None)


def families(header: list[str]) -> list[Family]:
    """Return the families of columns in a header.

    The names in a family have as many parts between underscores, and the same word for their role.
    """
    groups = defaultdict(list)
    split = [name.split("_") for name in header if not BYSTANDER.search(name) and "{" not in name]
    part_counts = Counter(
        (len(parts), *one)
        for parts in split
        if not any(map(_role, parts))
        for one in enumerate(parts)
    )
    for parts in split:
        role_words = tuple((at, part) for at, part in enumerate(parts) if _role(part))
        groups[len(parts), role_words or _shared_part(parts, part_counts)].append(parts)

    found: list[Family] = []
    names: dict[frozenset[str], str] = {}
    for (_, fixed), members in sorted(groups.items(), key=lambda group: -len(group[1])):
        if len(members) < 2 or not fixed:
            continue
        pattern, used = [], Counter[str]()
        for values in (list(dict.fromkeys(own)) for own in zip(*members)):
            if len(values) > 1:
                brace = names.setdefault(frozenset(values), _brace_for(values, {*names.values()}))
                used[brace] += 1
                values = [f"{{{brace}{used[brace] if used[brace] > 1 else ''}}}"]
            pattern += values
        slots = braces.find_slots(["_".join(pattern)], header, {})
        role = next(filter(None, (_role(part) for _, part in reversed(fixed))), "")
        if role or len(slots) == len(members):  # or its braces swallow other families
            found.append(Family("_".join(pattern), role, len(slots), braces.matched(slots)))
    return [family for family in found if family.columns > 1]


def _shared_part(parts: list[str], counts: Counter) -> tuple[tuple[int, str], ...]:
    """Return the part that most names of this length share, for a name with no word of a role."""
    ranked = max(enumerate(parts), key=lambda one: (counts[len(parts), *one], not one[1].isdigit()))
    return (ranked,) if len(parts) > 1 else ()


def _brace_for(values: list[str], taken: set[str]) -> str:
    """Return a name that is not yet taken for the brace that matches these values."""
    if all(map(structure_of, values)) and "structure" not in taken:
        return "structure"
    if (
        "vignette" not in taken
        and len(values) >= STORIES
        and not all(value.isdigit() for value in values)
    ):
        return "vignette"
    return next(name for number in range(1, 999) if (name := f"factor{number}") not in taken)
