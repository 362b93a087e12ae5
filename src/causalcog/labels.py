"""How names in tables are shown to readers."""

import textwrap

MODEL_LABELS = {
    "delta_p": "\N{GREEK CAPITAL LETTER DELTA}P",
    "power_pc": "Power PC",
    "crediting": "Crediting",
    "necessity_sufficiency": "Necessity-sufficiency",
    "effect_size": "Effect size",
}
MEASURE_LABELS = {
    "mean": "mean",
    "variance": "variance",
    "sd": "standard deviation",
    "cv": "coefficient of variation",
    "entropy": "entropy",
}
AXIS_LABELS = {"p_focal": "P(focal)", "p_alternate": "P(alternate)"}


def label(name: object) -> str:
    """
    >>> label("common_cause"), label("power_pc")
    ('Common cause', 'Power PC')
    """
    text = str(name).replace("_", " ")
    return MODEL_LABELS.get(str(name), text[:1].upper() + text[1:])


def wrapped(name: object, width: int) -> str:
    return textwrap.fill(label(name), width, max_lines=3, placeholder="\N{HORIZONTAL ELLIPSIS}")
