"""Names with braces, such as `{story}_cause`, pick out the columns of a wide file."""

import re
from collections.abc import Iterable, Mapping
from functools import cache

from causalcog.data.qualtrics import BYSTANDER
from causalcog.data.spelling import header_key, tidy
from causalcog.study.columns import BRACE

SUMMARIES = ("total", "totals", "sum", "mean", "average", "median")

type Slot = dict[str, str]  # what each brace matched, in one column


@cache
def _backwards(pattern: str) -> tuple[re.Pattern, list[str]]:
    """Return a regular expression for a name spelled backwards, and the braces from last to first.

    An earlier brace takes all that it can. Read from the end, each can then stop at its first
    chance and never look back, which keeps the time linear.
    """
    parts = BRACE.split(tidy(pattern))[::-1]
    literals = ["[ _]".join(map(re.escape, re.split("[ _]", one[::-1]))) for one in parts[::2]]
    names, expression = parts[1::2], literals[0]
    for number, (name, literal) in enumerate(zip(names, literals[1:])):
        end = r"\Z" * (number == len(names) - 1)
        text = f"(?P=b{names.index(name)})" if name in names[:number] else f"(?P<b{number}>.+?)"
        expression += f"(?>{text}{literal}{end})"
    return re.compile(expression, re.IGNORECASE), names


def match(pattern: str, name: str) -> Slot | None:
    """Return what each brace of a pattern matches in a column's name, or None if it does not fit.

    >>> match("{story}_{rule}_cause", "Big Casino con Cause")
    {'story': 'Big Casino', 'rule': 'con'}
    """
    expression, names = _backwards(pattern)
    if not (found := expression.fullmatch(name[::-1])):
        return None
    return {one: found[f"b{names.index(one)}"][::-1] for one in reversed(names)}


def fill(pattern: str, slot: Mapping[str, str]) -> str:
    """Return a pattern with the slot's values in place of its braces. Other braces stay."""
    return BRACE.sub(lambda found: slot.get(found[1], found[0]), pattern)


def find_slots(
    patterns: Iterable[str], header: list[str], allowed: Mapping[str, list[str]]
) -> list[Slot]:
    """Return the trials across a wide file: each set of values that the answers' braces take.

    `allowed` limits the values of the braces that it names.
    """
    keys = {brace: set(map(header_key, values)) for brace, values in allowed.items()}
    slots: dict[tuple, Slot] = {}
    for pattern in filter(BRACE.search, patterns):
        for name in header:
            slot = match(pattern, name)
            if slot is None or (BYSTANDER.search(name) and not BYSTANDER.search(pattern)):
                continue
            if all(header_key(slot[brace]) in keys[brace] for brace in slot.keys() & keys):
                slots.setdefault(tuple((k, header_key(slot[k])) for k in sorted(slot)), slot)
    return list(slots.values())


def matched(slots: Iterable[Slot]) -> dict[str, list[str]]:
    """Return the distinct values that each brace took, in the order that they came."""
    values: dict[str, dict[str, None]] = {}
    for slot in slots:
        for brace, value in slot.items():
            values.setdefault(brace, {})[value] = None
    return {brace: list(own) for brace, own in values.items()}


def doubtful(values: list[str]) -> list[str]:
    """Return matches that look like a summary of the others, or a second column about one.

    >>> doubtful(["cards", "dice", "cards_rt", "mean"])
    ['cards_rt', 'mean']
    """
    keys = set(map(header_key, values))

    def extends(key: str) -> bool:
        return any(key[: cut.start()] in keys for cut in re.finditer(r"[_.]\D", key))

    return [one for one in values if header_key(one) in SUMMARIES or extends(header_key(one))]
