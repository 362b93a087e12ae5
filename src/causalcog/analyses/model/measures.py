"""What can be averaged and tested: each response of either kind of study, from 0 to 1."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from causalcog.study.columns import ACCURACIES, per_pair
from causalcog.study.design import Design, Response


@dataclass(frozen=True)
class Measure:
    """A response, or the share of one of its options. A whole choice has all of its `options`."""

    name: str  # as tables give it
    column: str
    options: tuple[str, ...] = ()

    def values(self, trials: pd.DataFrame) -> pd.DataFrame:
        """Return a row for each answer, under its trial's index, and a column for each option."""
        if self.column not in trials:
            return _right(trials, self.column).to_frame()
        given = trials[self.column].dropna()
        if not self.options:
            return given.astype(float).to_frame()
        return pd.DataFrame({option: given == option for option in self.options}, dtype=float)


def _right(trials: pd.DataFrame, name: str) -> pd.Series:
    """Return whether each edge was right, or each whole graph, in a learning study's trials."""
    if name != "accuracy":
        trials = trials[np.roll(trials["trial"] == 1, -1)]
    pairs = [
        (true, said) for true, said in zip(per_pair("true"), per_pair("response")) if true in trials
    ]
    true, said = (trials.reindex(columns=names, fill_value="").to_numpy() for names in zip(*pairs))
    if name == "graph_accuracy" or "candidates" in trials:
        whole = ((said == "") == (true == "")).all(axis=1)
        return pd.Series((said == true).all(axis=1), trials.index, float)[whole]
    trial, pair = np.nonzero(said != "")
    return pd.Series((said == true)[trial, pair], trials.index[trial], float)


def response_of(design: Design, measure: Measure) -> Response:
    """Return the kind and the scale of a measure."""
    unlisted = "share" if measure.column in ACCURACIES else "number"
    return design.responses.get(measure.column) or Response(kind=unlisted)  # type: ignore[arg-type]


def described(design: Design) -> list[Measure]:
    """Return the measures whose means a report gives: each response, or each of its options."""
    return [
        Measure(f"{name} {option}", name, (option,)) if option else Measure(name, name)
        for name, response in design.responses.items()
        for option in response.options or [""]
    ]


def tested(design: Design) -> list[Measure]:
    """Return the same without the second of two options, which says nothing new."""
    twos = [
        (name, one.options[1]) for name, one in design.responses.items() if len(one.options) == 2
    ]
    return [one for one in described(design) if (one.column, *one.options) not in twos]


def by_name(design: Design) -> dict[str, Measure]:
    """Return every measure that a question can name. An option also goes by its own name."""
    found = {one.options[0]: one for one in described(design) if one.options}
    found |= {one.name: one for one in described(design)}
    found |= {name: Measure(name, name) for name in ACCURACIES if design.kind == "learning"}
    for name, response in design.responses.items():
        if options := tuple(response.options):
            found[name] = (
                Measure(name, name, options) if options[2:] else found[f"{name} {options[0]}"]
            )
    return found


def measure_named(design: Design, name: str) -> Measure:
    """Return the measure with that name. Any other is a learner's parameter."""
    return by_name(design).get(name, Measure(name, name))
