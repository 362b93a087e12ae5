"""Decides when two things that people typed count as the same."""

import re
import unicodedata

NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?", re.IGNORECASE | re.ASCII)
# Thousands marks, where a decimal mark of the other kind, or their being spaces, leaves no doubt.
GROUPED = re.compile(
    r"-?\d{1,3}(?P<mark>[ ,.])(\d{3}(?P=mark))*\d{3}((?!(?P=mark))[.,]\d+|(?<= ...))"
)
TRUTH = {"true": 1, "yes": 1, "1": 1, "on": 1, "false": 0, "no": 0, "0": 0, "off": 0}
# Starts a cell that has no usable value. The reason follows, and is given if the cell is used.
UNREADABLE = "\N{INTERLINEAR ANNOTATION ANCHOR}"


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
