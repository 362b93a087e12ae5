"""Each response of either kind of study, as values from 0 to 1 beside their conditions."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from causalcog.presentation.labels import level
from causalcog.study.columns import per_pair
from causalcog.study.design import Design, Response


def answers_of(
    trials: pd.DataFrame, design: Design, tested_only: bool = False
) -> Iterator[tuple[str, pd.DataFrame]]:
    """A row for each answer, in the column `value`. A choice is one response for each option, of
    which the second of two says nothing new."""
    about = trials[trials.columns.intersection(["participant", "vignette", *design.factors])]
    for name in design.responses:
        if name == "accuracy":
            pairs = [
                pair for pair in zip(per_pair("true"), per_pair("response")) if pair[1] in trials
            ]
            right = np.stack([trials[true] == trials[said] for true, said in pairs], axis=1)
            trial, pair = np.nonzero(np.stack([trials[said] != "" for _, said in pairs], axis=1))
            yield name, about.iloc[trial].assign(value=right[trial, pair] * 1.0)
        elif name == "choice":
            given = trials[name].notna()
            for response, option in _options(trials, tested_only).items():
                yield response, about.assign(value=(trials[name] == option) * 1.0)[given]
        else:
            yield name, about.assign(value=trials[name])[trials[name].notna()]


def _options(trials: pd.DataFrame, tested_only: bool) -> dict[str, str]:
    """A choice's options, by the name of each one's response."""
    options = list(trials["choice"].cat.categories)
    kept = options[:1] if tested_only and len(options) == 2 else options
    return {f"choice {option}": option for option in kept}


def tested_together(trials: pd.DataFrame, design: Design) -> list[list[str]]:
    """The responses whose tests are one family: a rating alone, or all the options of a choice."""
    return [
        list(_options(trials, tested_only=True)) if name == "choice" else [name]
        for name in design.responses
    ]


def response_of(design: Design, name: str) -> Response:
    return design.responses[name.split()[0]]


def subject_of(design: Design, name: str) -> str:
    """Say what a response's mean is, within a sentence."""
    response, option = response_of(design, name), level(name.partition(" ")[2])
    return response.traits.subject.format(name=name, high=response.high, option=option)
