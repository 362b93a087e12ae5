"""Decides when two things that people typed count as the same."""

import re
import unicodedata
from collections.abc import Iterable

NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?", re.IGNORECASE | re.ASCII)
# Thousands marks, where a decimal mark of the other kind, or their being spaces, leaves no doubt.
GROUPED = re.compile(
    r"-?\d{1,3}(?P<mark>[ ,.])(\d{3}(?P=mark))*\d{3}((?!(?P=mark))[.,]\d+|(?<= ...))"
)
TRUTH = {"true": 1, "yes": 1, "1": 1, "on": 1, "false": 0, "no": 0, "0": 0, "off": 0}
# Starts a cell that has no usable value. The reason follows, and is given if the cell is used.
UNREADABLE = "\N{INTERLINEAR ANNOTATION ANCHOR}"

# The cell of a key that a row of JSON lacks. It is a kind of space, and so blank to all else.
ABSENT = "\x1f"
NOT_AVAILABLE = ("", "NA", "N/A", "NaN", "null", "#N/A")


def tidy(text: str) -> str:
    """Return text with one spelling of accents and wide characters, and no stray spaces."""
    return " ".join(unicodedata.normalize("NFKC", text).split())


def as_number(text: str) -> float | None:
    """Return the number that text spells, with a decimal point or comma, or else None.

    >>> as_number("0,25"), as_number("nan"), as_number("1_0")
    (0.25, None, None)
    >>> as_number("1,250.5"), as_number("1.250,5"), as_number("1 250"), as_number("1.250")
    (1250.5, 1250.5, 1250.0, 1.25)
    """
    text = text.replace("\N{MINUS SIGN}", "-")
    if grouped := GROUPED.fullmatch(text):
        text = text.replace(grouped["mark"], "")
    return float(text.replace(",", ".")) if NUMBER.fullmatch(text) else None


def header_key(name: str) -> str:
    """Return the form in which columns' names are compared.

    >>> header_key(" P  Focal ")
    'p_focal'
    """
    return tidy(name).casefold().replace(" ", "_")


def value_key(value: str) -> str:
    """Return the form in which cells' values are compared.

    >>> value_key(" Yes. "), value_key("2.0")
    ('yes', '2')
    """
    text = tidy(value)
    number = as_number(text)
    if number is not None and abs(number) < 1e15:  # longer ones are ids, and keep every digit
        return f"{number:.15g}"
    return text.casefold().removesuffix(".") or text


def differ_in_style(first: str, second: str) -> bool:
    """Say whether two spellings of one value differ only as typists do: in capitals or a full stop.

    >>> [differ_in_style(*two) for two in [("Not kept", "Not Kept."), ("ab", "AB"), ("Ab", "aB")]]
    [True, True, False]
    """
    a, b = (
        re.sub(r"\b\w(?=\w\w)", lambda initial: initial[0].lower(), one.removesuffix("."))
        for one in (first, second)
    )
    return a == b or any(one.islower() or one.isupper() for one in (first, second))


def spelled_as(cells: Iterable[str], given: Iterable[str]) -> dict[str, str]:
    """Return, for each cell that is one of the `given` values, which one it is.

    A value that some cell spells exactly does not also take a spelling such as aB beside Ab.
    """
    exact = {tidy(value): value for value in given}
    alike = {value_key(value): value for value in exact.values()}
    tidied = {cell: tidy(cell) for cell in cells}
    present, found = set(tidied.values()), {}
    for cell, text in tidied.items():
        if (value := exact.get(text, alike.get(value_key(text)))) is None:
            continue
        rival = text not in exact and tidy(value) in present and as_number(text) is None
        if not rival or differ_in_style(text, value):
            found[cell] = value
    return found


def id_key(cell: str) -> str:
    """Return what all spellings of one id share. An id such as 5e3 is never read as a number.

    >>> id_key("007"), id_key("7.0"), id_key("AB7")
    ('7', '7', 'ab7')
    """
    return re.sub(r"^0*(\d+)([.,]0)?$", r"\1", tidy(cell).casefold())
