"""How the names in tables are shown to readers."""

import re
import textwrap

# People's levels pass through here too, so no key is a word that a level might be.
MODEL_LABELS = {
    "delta_p": "\N{GREEK CAPITAL LETTER DELTA}P",
    "power_pc": "Power PC",
    "crediting": "Crediting",
    "necessity_sufficiency": "Necessity-sufficiency",
    "effect_size": "Effect size",
    "win_stay_lose_sample": "Win-stay, lose-sample",
    "neuraths_ship": "Neurath's ship",
}
MEASURE_LABELS = {
    "mean": "mean",
    "variance": "variance",
    "sd": "standard deviation",
    "cv": "coefficient of variation",
    "entropy": "entropy",
}


def label(name: object) -> str:
    """Return a name as it is shown by itself, in a heading or a legend.

    >>> label("common_cause"), label("power_pc")
    ('Common cause', 'Power PC')
    >>> label("baseline"), label("a"), label("iPad")
    ('Baseline', 'a', 'iPad')
    """
    text = f"{name:g}" if isinstance(name, float) else str(name)
    words = text.replace("_", " ")
    is_code = re.match(r"..?$|.[A-Z]", words)  # where a capital could make it another level
    return MODEL_LABELS.get(text) or (words if is_code else capitalised(words))


def term(name: str) -> str:
    """Return a column's name as it is shown within a sentence.

    >>> term("p_focal"), term("actual_B"), term("norm_type")
    ('P(focal)', 'the actual B', 'norm type')
    """
    if name.startswith("p_"):
        return f"P({name[2:]})"
    return {"cause": "the cause judged"}.get(name) or name.replace(
        "actual_", "the actual_"
    ).replace("_", " ")


def level(value: object) -> str:
    """Return a factor's level as it is shown within a sentence: a number, or words in quotes."""
    return (
        f"{value:g}"
        if isinstance(value, float)
        else f"\N{LEFT DOUBLE QUOTATION MARK}{value}\N{RIGHT DOUBLE QUOTATION MARK}"
    )


def capitalised(text: str) -> str:
    """Return text with its first letter in upper case, and the rest unchanged."""
    return text[:1].upper() + text[1:]


def wrapped(name: object, width: int, lines: int = 3) -> str:
    """Return a name's label in at most so many `lines` of `width` characters."""
    return textwrap.fill(
        label(name), max(width, 2), max_lines=lines, placeholder="\N{HORIZONTAL ELLIPSIS}"
    )
