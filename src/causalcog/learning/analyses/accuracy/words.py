"""Says how accurate people were, beside chance and the ideal learner."""

import numpy as np
import pandas as pd

from causalcog.analyses.inputs import Inputs
from causalcog.grammar import listed
from causalcog.learning.measures.shares import ALL_DEVICES, POOLED
from causalcog.learning.wording import MAX_LISTED, in_condition
from causalcog.presentation.findings import Findings, Headline, Place
from causalcog.presentation.prose import PERCENT
from causalcog.tables import select

TITLE = "Accuracy"
TABLES = {
    "accuracy": "By condition and type of device",
    "graph_accuracy": "Of the whole graph, on the last trial of a set",
    "final_accuracy": "On the last trial of a set",
}
IN_PERCENT = list(TABLES)


def findings(inputs: Inputs) -> Findings:
    """Yield a headline on the accuracy of edges, and one on that of whole graphs."""
    overall, conditions = (
        select(inputs["accuracy"], device=ALL_DEVICES),
        inputs.design.conditions_in_order,
    )
    candidates = "candidates" in inputs["clean"] and len(inputs["graph_accuracy"]) > 0
    crossed = len(inputs.design.factors) > 1  # then their effects are the study's question
    place = Place.ACCURACY_BESIDE_EFFECTS if crossed else Place.ACCURACY
    yield _sentence(
        overall,
        conditions,
        "got an edge right, over all trials,",
        Place.EDGES_BESIDE_CHOICES if candidates else place,
    )
    if len(graphs := inputs["graph_accuracy"]):
        verb = "picked the true graph" if candidates else "ended a set with the whole graph right"
        yield _sentence(
            select(graphs, condition=POOLED),
            [POOLED],
            verb,
            Place.ACCURACY if candidates else Place.WHOLE_GRAPHS,
        )


def _sentence(rows: pd.DataFrame, conditions: list[str], verb: str, place: Place) -> Headline:
    """Word the shares of people, chance and the ideal learner, as a range if they are many."""

    def shares(source: str, interval: bool = False) -> str:
        own = select(rows, source=source).set_index("condition", drop=False)
        own = own.loc[[name for name in conditions if name in own.index]]
        if source == "chance" and np.ptp(own["share"]) < 0.005:
            own = own[:1]
        if many := len(own) > MAX_LISTED:
            own = own.sort_values("share").iloc[[0, -1]]
        parts = [
            PERCENT.value(row, "share", interval) + in_condition(row["condition"]) * interval
            for _, row in own.iterrows()
        ]
        if many:
            return parts[0] if parts[0] == parts[1] else f"from {parts[0]} to {parts[1]}"
        return listed(parts)

    text = f"People {verb} {shares('people', True)}, where chance is {shares('chance')}"
    if rows["source"].eq("model").any():
        text += (
            f"; the ideal learner would score {shares('model')} by sampling its beliefs, and "
            f"{shares('best_guess')} by its best guess"
        )
    return Headline(place, f"{text}.")


def methods(inputs: Inputs) -> str:
    """Return the sentence on how the intervals for shares were made."""
    return (
        "Outside the table of means, intervals for shares are percentile intervals from "
        f"{inputs.settings['resamples']:,} resamples of participants, expanded for the number of "
        "people as a t interval is."
    )
