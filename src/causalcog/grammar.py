"""Lists and plurals, for the messages of every layer."""

from collections.abc import Iterable


def listed(items: Iterable[str], joiner: str = "and") -> str:
    """Join words as a sentence would.

    >>> listed("abc"), listed("a")
    ('a, b and c', 'a')
    """
    *rest, last = items
    return f"{', '.join(rest)} {joiner} {last}" if rest else last


def counted(count: float, noun: str) -> str:
    """Put a count before its noun, in the singular or the plural.

    >>> counted(1, "cell"), counted(1200, "cell")
    ('1 cell', '1,200 cells')
    """
    return f"{count:,.0f} {noun}{'' if count == 1 else 's'}"
