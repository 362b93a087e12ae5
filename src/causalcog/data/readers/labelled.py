"""Codes that have labels, as SPSS and R's haven store them.

A labelled column's cells hold its codes. `Q1.code` and `Q1.label` ask for one side of `Q1` alone.
"""

import re
from collections import Counter
from collections.abc import Mapping
from typing import Any

import pandas as pd

from causalcog.data.readers.values import as_text
from causalcog.data.spelling import as_number, tidy, value_key
from causalcog.tables import map_distinct

CODE, LABEL = ".code", ".label"
VALUE_LABELS = "value labels"  # the key in a table's `attrs`, which holds them by column
NUMBER = r"[+\-\N{MINUS SIGN}]?\d+(?:[.,]\d+)?"
# As in "0 = never" or "Never (0)", but not a range such as "18-24" or "65+".
STATED_NUMBER = re.compile(rf"^{NUMBER}(?![\d+]|\s*[-.,\u2013]\s*\d)|(?<=\(){NUMBER}(?=\)$)")

type Labels = dict[str, str]  # by code


def as_labels(stored: Mapping[Any, str]) -> Labels:
    """Return a file's labels as text. Codes that share a label are told apart by their numbers.

    >>> as_labels({1.0: "low", 2.0: ".", 3.0: "."})
    {'1': 'low', '2': '. (2)', '3': '. (3)'}
    """
    labels = {as_text(code): tidy(label) for code, label in stored.items()}
    uses = Counter(map(value_key, labels.values()))
    return {
        code: label if uses[value_key(label)] == 1 else f"{label} ({code})"
        for code, label in labels.items()
        if code and label
    }


def relabelled(cells: pd.Series, labels: Labels) -> pd.Series:
    """Return each cell's label, or the cell itself if it has none."""
    return map_distinct(cells, lambda cell: labels.get(cell, cell), "category")


def other_numbers(labels: Labels) -> Labels:
    """Return the labels that give another number than their code.

    >>> other_numbers({"1": "0 (never)", "2": "2", "3": "18-24", "4": "Often (3)"})
    {'1': '0 (never)', '4': 'Often (3)'}
    """
    numbers = {code: STATED_NUMBER.search(label) for code, label in labels.items()}
    return {
        code: labels[code]
        for code, found in numbers.items()
        if found and as_number(found[0]) != as_number(code)
    }
