"""What people and the ideal learner make of the edge in "Y, but not because of X"."""

from collections.abc import Iterator

import pandas as pd

from causalcog.analyses.declaration import Analysis
from causalcog.analyses.given import Findings, Given, Results
from causalcog.grammar import listed
from causalcog.learning.figures.charts import bars, in_condition
from causalcog.learning.measures.denials import TEMPLATES, after_denials, answers, leaving
from causalcog.learning.measures.responses import NO_EDGE, edges_of
from causalcog.learning.measures.shares import Bootstrap
from causalcog.presentation.plotting import Captioned, colours, legend_below, new_figure, panels
from causalcog.presentation.prose import PERCENT
from causalcog.tables import select

ANALYSIS = Analysis(
    title="The named edge after a negative explanation",
    job="analyses",
    requires=("replay",),
    needs=("clean", "replay"),
    settings=("resamples", "seed"),
    tables={
        "named_edge": "Responses for that edge",
        "named_edge_differences": "Factual minus counterfactual",
    },
)


def why_not(given: Given) -> str | None:
    rows = after_denials(given.shared(edges_of))
    return None if (rows["has_x"] & rows["has_y"]).any() else "No negative explanation was shown."


def analyse(given: Given) -> Results:
    return named_edge_tables(given.shared(edges_of), Bootstrap.of(given))


def named_edge_tables(edges: pd.DataFrame, bootstrap: Bootstrap) -> Results:
    rows = after_denials(edges).query("has_x and has_y")
    states = {
        "forward": leaving(rows["x_first"]),
        "reverse": leaving(rows["y_first"]),
        "none": NO_EDGE,
    }
    shares = bootstrap.shares(answers(rows, states), ["source", "answer", "template", "condition"])
    return {
        "named_edge": shares.table(),
        "named_edge_differences": shares.differences("template", TEMPLATES),
    }


def findings(given: Given) -> Findings:
    rows = select(given["named_edge_differences"], source="people", answer="reverse")
    if parts := [
        f"{PERCENT.difference(row)}{in_condition(row['condition'])}" for _, row in rows.iterrows()
    ]:
        yield (
            "Told that X did not cause Y, people may draw Y → X. How often they do when both were "
            f"active, minus how often when neither was, is {listed(parts)}."
        )


def figures(given: Given) -> Iterator[Captioned]:
    shares, palette = given["named_edge"], colours(given.design.conditions_in_order)
    shown = {name: colour for name, colour in palette.items() if shares["condition"].eq(name).any()}
    titles = {
        "factual": "“Y activated, but not\nbecause X activated”",
        "counterfactual": "“Y would not have activated,\neven if X had activated”",
    }
    ticks = {"none": "No connection", "reverse": "Reverse, Y → X"}
    figure = new_figure(3)
    axes = panels(figure, 2, 2, sharey=True)
    for panel, (template, title) in zip(axes, titles.items()):
        bars(panel, select(shares, template=template), "answer", ticks, "condition", shown)
        panel.set_title(title)
    axes[0].set_ylabel("Responses")
    legend_below(figure, *axes)
    caption = (
        "The response for the edge between X and Y after a negative explanation, with 95% "
        "intervals. The remaining responses were X to Y."
    )
    yield Captioned("named_edge", figure, caption)
