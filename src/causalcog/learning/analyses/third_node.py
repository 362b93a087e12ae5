"""Edges to a third node Z after "Y, but not because of X", with conditions pooled."""

from collections.abc import Iterator

import pandas as pd

from causalcog.analyses.declaration import Analysis
from causalcog.analyses.given import Findings, Given, Results
from causalcog.learning.figures.charts import bars
from causalcog.learning.measures.denials import after_denials, answers, leaving
from causalcog.learning.measures.responses import NO_EDGE, edges_of
from causalcog.learning.measures.shares import Bootstrap
from causalcog.presentation.plotting import PALETTE, Captioned, legend_below, new_figure, panels
from causalcog.presentation.prose import PERCENT
from causalcog.tables import select

ANALYSIS = Analysis(
    title="The third node after a negative explanation",
    job="analyses",
    requires=("replay",),
    needs=("clean", "replay"),
    settings=("resamples", "seed"),
    tables={
        "third_node": "Responses for its edges",
        "third_node_differences": "Each edge minus its reverse",
    },
)


def why_not(given: Given) -> str | None:
    rows = after_denials(given.shared(edges_of))
    if not (rows["has_y"] & ~rows["has_x"]).any():
        return "No negative explanation was shown for a device with a third node."
    return None


def analyse(given: Given) -> Results:
    return third_node_tables(given.shared(edges_of), Bootstrap.of(given))


def third_node_tables(edges: pd.DataFrame, bootstrap: Bootstrap) -> Results:
    rows, parts = after_denials(edges), []
    for node, other in ("xy", "yx"):
        with_z = rows[rows[f"has_{node}"] & ~rows[f"has_{other}"]]
        leaves = leaving(with_z[f"{node}_first"])
        states = {f"{node}_to_z": leaves, f"z_to_{node}": 1 - leaves, f"{node}_z_none": NO_EDGE}
        parts.append(answers(with_z, states))
    shares = bootstrap.shares(pd.concat(parts, ignore_index=True), ["source", "answer"])
    differences = [shares.differences("answer", [f"z_to_{node}", f"{node}_to_z"]) for node in "xy"]
    return {"third_node": shares.table(), "third_node_differences": pd.concat(differences)}


def findings(given: Given) -> Findings:
    rows = select(given["third_node_differences"], answer="z_to_y").set_index("source")
    yield (
        "Told that X did not cause Y, people's preference for Z → Y over Y → Z, "
        "with Z a third node, "
        f"is {PERCENT.difference(rows.loc['people'])}. The ideal learner's is "
        f"{PERCENT.difference(rows.loc['model'])}."
    )


def figures(given: Given) -> Iterator[Captioned]:
    figure = new_figure(2.8)
    axes = panels(figure, 2, 2, sharey=True)
    for panel, (node, role) in zip(
        axes, {"x": "X, the cause denied", "y": "Y, the node explained"}.items()
    ):
        name = node.upper()
        ticks = {
            f"{node}_to_z": f"{name} → Z",
            f"z_to_{node}": f"Z → {name}",
            f"{node}_z_none": "No connection",
        }
        bars(
            panel,
            given["third_node"].assign(who="people"),
            "answer",
            ticks,
            "who",
            {"people": PALETTE[5]},
        )
        panel.set_title(f"Between Z and {role}")
    axes[0].set_ylabel("Responses")
    legend_below(figure, *axes)
    caption = (
        "Responses for the edges to a third node Z, after an explanation that denies that X caused "
        "Y, with 95% intervals. Conditions are pooled."
    )
    yield Captioned("third_node", figure, caption)
