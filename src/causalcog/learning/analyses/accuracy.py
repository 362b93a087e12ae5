"""How often people, and the ideal learner in expectation, get an edge right."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from causalcog.analyses.declaration import Analysis, Headline
from causalcog.analyses.given import Findings, Given, Results
from causalcog.grammar import listed
from causalcog.learning.figures.by_device import device_figure
from causalcog.learning.figures.charts import MAX_BANDS, in_condition, line
from causalcog.learning.measures.responses import edges_of
from causalcog.learning.measures.shares import ALL_DEVICES, POOLED, Bootstrap, by_source
from causalcog.presentation.labels import wrapped
from causalcog.presentation.plotting import (
    GREY,
    Captioned,
    as_percent,
    colours,
    legend_below,
    new_figure,
    panels,
)
from causalcog.presentation.prose import PERCENT
from causalcog.tables import select

ANALYSIS = Analysis(
    title="Accuracy",
    job="analyses",
    needs=("clean", "design", "replay"),
    settings=("resamples", "seed"),
    tables={
        "accuracy": "By condition and type of device",
        "graph_accuracy": "Of the whole graph, on the last trial of a set",
        "final_accuracy": "On the last trial of a set",
        "accuracy_by_trial": "",
        "accuracy_by_participant": "",
    },
)
SOURCES = {
    "people": "People",
    "model": "Ideal learner, sampling",
    "best_guess": "Ideal learner's best guess",
}
MAX_LISTED = 4  # conditions in a sentence


def analyse(given: Given) -> Results:
    return accuracy_tables(given.shared(edges_of), Bootstrap.of(given))


def accuracy_tables(edges: pd.DataFrame, bootstrap: Bootstrap) -> dict[str, pd.DataFrame]:
    rows = by_source(edges, ["device", "trial", "nodes", "last"], [*SOURCES, "chance"])

    def by(rows: pd.DataFrame, *columns: str) -> pd.DataFrame:
        return bootstrap.shares(rows, ["source", *columns]).table()

    overall = by(rows, "condition").assign(device=ALL_DEVICES)
    by_device = by(rows, "condition", "device")
    tables = {
        "accuracy": pd.concat([overall, by_device])[by_device.columns],
        "accuracy_by_trial": by(rows, "condition", "trial"),
    }
    if len(last := rows[rows["last"]]):
        final = [by(last, "condition", "nodes"), by(last, "nodes").assign(condition=POOLED)]
        tables["final_accuracy"] = pd.concat(final)
    whole = edges[edges["last"] & (edges["pair"] == "AB")].dropna(subset="people_graph")
    if len(whole):
        whole = whole.assign(
            **{source: whole[f"{source}_graph"] for source in (*SOURCES, "chance")}
        )
        graphs = by_source(whole, [], [*SOURCES, "chance"])
        tables["graph_accuracy"] = pd.concat(
            [by(graphs, "condition"), by(graphs).assign(condition=POOLED)]
        )
    people = edges.groupby(["condition", "device", "participant"])["people"].mean()
    return tables | {"accuracy_by_participant": people.rename("share").reset_index()}


def findings(given: Given) -> Findings:
    overall, conditions = (
        select(given["accuracy"], device=ALL_DEVICES),
        given.design.conditions_in_order,
    )
    candidates = "candidates" in given["clean"] and len(given["graph_accuracy"]) > 0
    crossed = len(given.design.factors) > 1  # then their effects are the study's question
    rank = 48 if candidates else 23 if crossed else 10
    yield _sentence(overall, conditions, "got an edge right", rank)
    if len(graphs := given["graph_accuracy"]):
        verb = "picked the true graph" if candidates else "ended a set with the whole graph right"
        yield _sentence(select(graphs, condition=POOLED), [POOLED], verb, 10 if candidates else 80)


def _sentence(rows: pd.DataFrame, conditions: list[str], verb: str, rank: int) -> Headline:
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
    return Headline(rank=rank, text=f"{text}.")


def methods(given: Given) -> str:
    return (
        "Outside the table of means, intervals for shares are percentile intervals from "
        f"{given.settings['resamples']:,} resamples of participants, expanded for the number of "
        "people as a t interval is."
    )


def figures(given: Given) -> Iterator[Captioned]:
    if (by_trial := given["accuracy_by_trial"])["trial"].nunique() > 1:
        palette = colours(given.design.conditions_in_order)
        sources, figure = (
            [one for one in SOURCES if by_trial["source"].eq(one).any()],
            new_figure(3),
        )
        axes, bands = panels(figure, len(sources), 3, sharey=True), len(palette) <= MAX_BANDS
        chance = select(by_trial, source="chance")["share"].mean()
        for panel, source in zip(axes, sources):
            for number, (condition, colour) in enumerate(palette.items()):
                rows = select(by_trial, source=source, condition=condition)
                line(panel, rows, "share", colour, number, wrapped(condition, 22), bands)
            panel.axhline(chance, color=GREY, linestyle=":", linewidth=1, label="Chance")
            panel.set(title=SOURCES[source], ylim=(by_trial["share"].min() - 0.06, 1.01))
        axes[0].set_ylabel("Edges right")
        as_percent(axes[0])
        legend_below(figure, axes[0])
        caption = f"Accuracy after each trial{', with 95% intervals' * bands}."
        yield Captioned("accuracy_by_trial", figure, caption)
    yield device_figure(given.tables)
