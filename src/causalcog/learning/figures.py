"""Every figure of a learning study, drawn from its tables."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from causalcog.labels import label, wrapped
from causalcog.learning.device_figure import MODEL, device_figure
from causalcog.plotting import (
    GREY,
    MARKERS,
    PALETTE,
    colours,
    dodge,
    intervals,
    legend_below,
    new_figure,
    panels,
)
from causalcog.stats.stan.rank_figure import rank_figure
from causalcog.tables import Tables, select

type Palette = Mapping[str, str]


def all_figures(tables: Tables) -> dict[str, Figure]:
    palette = colours(tables["design"]["condition"])
    drawers = {
        "accuracy_by_trial": ("accuracy_by_trial", lambda rows: trial_figure(rows, palette)),
        "switches": ("switches", lambda rows: switch_figure(rows, palette)),
        "named_edge": ("named_edge", lambda rows: named_edge_figure(rows, palette)),
        "third_node": ("third_node", third_node_figure),
        "evidence": (
            "evidence_by_participant",
            lambda rows: evidence_figure(rows, tables["evidence_recovery"]),
        ),
        "information": ("information_by_trial", information_figure),
        "curve_checks": ("curve_checks", lambda rows: curve_check_figure(rows, palette)),
        "ranks": ("ranks", rank_figure),
    }
    drawn = {
        name: draw(tables[table]) for name, (table, draw) in drawers.items() if len(tables[table])
    }
    return {"accuracy_by_device": device_figure(tables), **drawn}


def _line(axes: Axes, rows: pd.DataFrame, column: str, colour: str, number: int, name: str) -> None:
    marker = MARKERS[number % len(MARKERS)]
    axes.plot(rows["trial"], rows[column], marker=marker, markersize=3.5, color=colour, label=name)
    axes.fill_between(
        rows["trial"], rows["low95"], rows["high95"], color=colour, alpha=0.18, linewidth=0
    )
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    axes.set_xlabel("Trial")


def _bars(
    axes: Axes, rows: pd.DataFrame, along: str, ticks: Mapping[str, str], hue: str, palette: Palette
) -> None:
    """People as bars with intervals, and the ideal learner, if `rows` has it, as circles."""
    for offset, (level, colour) in zip(dodge(len(palette), 0.8), palette.items()):
        own = select(rows, **{hue: level})
        for source, shown in own.groupby(own.get("source", pd.Series("people", own.index))):
            shown = shown[shown[along].isin(list(ticks))]
            x = pd.Index(list(ticks)).get_indexer(shown[along]) + offset
            if source == "people":
                name = wrapped(level, 22)
                axes.bar(
                    x,
                    shown["share"],
                    0.75 / len(palette),
                    color=colour,
                    alpha=0.75,
                    linewidth=0,
                    label=name,
                )
                intervals(axes, x, shown)
            else:
                axes.plot(x, shown["share"], label="Ideal learner", **MODEL)
    axes.set_xticks(range(len(ticks)), ticks.values())
    axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.yaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))


def trial_figure(accuracy: pd.DataFrame, palette: Palette) -> Figure:
    figure = new_figure(3)
    axes = panels(figure, 2, 2, sharey=True)
    for panel, (source, title) in zip(axes, {"people": "People", "model": "Ideal learner"}.items()):
        for number, (condition, colour) in enumerate(palette.items()):
            rows = select(accuracy, source=source, condition=condition)
            _line(panel, rows, "share", colour, number, wrapped(condition, 22))
        panel.axhline(1 / 3, color=GREY, linestyle=":", linewidth=1, label="Chance")
        panel.set(title=title, ylim=(min(0.25, accuracy["share"].min() - 0.02), 1.01))
    axes[0].set_ylabel("Accuracy")
    legend_below(figure, axes[0], columns=5)
    return figure


def switch_figure(switches: pd.DataFrame, palette: Palette) -> Figure:
    figure = new_figure(2.9)
    axes = panels(figure, 2, 2)
    ticks = {switch: label(switch) for switch in switches["switch"].unique()}
    titles = {"all": "Of all responses", "could_switch": "Of those that could switch that way"}
    for panel, (among, title) in zip(axes, titles.items()):
        _bars(panel, select(switches, among=among), "switch", ticks, "condition", palette)
        panel.set(title=title, ylabel="Responses that switched")
    legend_below(figure, axes[0])
    return figure


def named_edge_figure(shares: pd.DataFrame, palette: Palette) -> Figure:
    shown = {name: colour for name, colour in palette.items() if shares["condition"].eq(name).any()}
    titles = {
        "factual": "“Y activated, but not\nbecause X activated”",
        "counterfactual": "“Y would not have activated,\neven if X had activated”",
    }
    ticks = {"none": "No connection", "reverse": "Reverse, Y → X"}
    figure = new_figure(3)
    axes = panels(figure, 2, 2, sharey=True)
    for panel, (template, title) in zip(axes, titles.items()):
        _bars(panel, select(shares, template=template), "answer", ticks, "condition", shown)
        panel.set_title(title)
    axes[0].set_ylabel("Responses")
    legend_below(figure, *axes)
    return figure


def third_node_figure(shares: pd.DataFrame) -> Figure:
    figure = new_figure(2.8)
    axes = panels(figure, 2, 2, sharey=True)
    roles = {"x": "X, the cause denied", "y": "Y, the node explained"}
    for panel, (node, role) in zip(axes, roles.items()):
        name = node.upper()
        ticks = {
            f"{node}_to_z": f"{name} → Z",
            f"z_to_{node}": f"Z → {name}",
            f"{node}_z_none": "No connection",
        }
        _bars(panel, shares.assign(who="people"), "answer", ticks, "who", {"people": PALETTE[5]})
        panel.set_title(f"Between Z and {role}")
    axes[0].set_ylabel("Responses")
    legend_below(figure, *axes)
    return figure


def evidence_figure(people: pd.DataFrame, recovery: pd.DataFrame) -> Figure:
    figure = new_figure(3.1)
    left, right = figure.subplots(1, 2, width_ratios=[3, 2])
    own = select(people, method="own_lapse")
    advantage = np.sort(own["log_likelihood_explanations"] - own["log_likelihood_both"])
    palette = {"explanations": PALETTE[1], "both": PALETTE[2]}
    fill = np.where(advantage > 0, *palette.values())
    left.bar(np.arange(len(own)) + 1, advantage, color=fill, linewidth=0)
    left.axhline(0, color=GREY, linewidth=0.6)
    left.xaxis.set_major_locator(MaxNLocator(integer=True))
    left.set(
        title="People who saw both kinds of evidence",
        xlabel="Participants, in order",
        ylabel="Log likelihood:\nexplanations alone minus both",
    )
    for truth, colour in palette.items():
        for method, style, words in (
            ("own_lapse", "o-", "fitted lapse"),
            ("floor", "x--", "floor"),
        ):
            rows = select(recovery, truth=truth, method=method)
            share = rows["favours_explanations"] / rows["participants"]
            right.plot(rows["lapse"], share, style, color=colour, label=f"Use {truth}; {words}")
    right.yaxis.set_major_formatter(PercentFormatter(1))
    right.set(
        title="Simulated people",
        xlabel="True lapse rate",
        ylabel="Classed as using\nexplanations alone",
        xticks=recovery["lapse"].unique(),
        ylim=(-0.04, 1.04),
    )
    legend_below(figure, right, columns=2)
    return figure


def information_figure(gains: pd.DataFrame) -> Figure:
    sizes = gains.groupby("nodes")
    figure = new_figure(2.9, 7 if len(sizes) > 1 else 4.6)
    axes = panels(figure, len(sizes), 4, sharey=True)
    for panel, (nodes, rows) in zip(axes, sizes):
        for number, (test, colour) in enumerate(colours(["chosen", "best", "random"]).items()):
            _line(panel, select(rows, test=test), "bits", colour, number, f"{label(test)} test")
        panel.set_title(f"{nodes} nodes")
    axes[0].set(ylabel="Expected information gain (bits)", ylim=(0, None))
    legend_below(figure, axes[0])
    return figure


def curve_check_figure(checks: pd.DataFrame, palette: Palette) -> Figure:
    figure = new_figure(0.5 + 2 * -(-len(palette) // 4), 7 if len(palette) > 1 else 4.6)
    axes = panels(figure, len(palette), 4, sharey=True)
    for panel, condition in zip(axes, palette):
        rows = select(checks, condition=condition)
        _line(panel, rows, "expected", PALETTE[1], 0, "Fitted curve, with 95% of replicates")
        panel.plot(rows["trial"], rows["observed"], "x", color="black", label="People")
        panel.set_title(wrapped(condition, 20))
    axes[0].set_ylabel("Accuracy")
    legend_below(figure, axes[0])
    return figure
