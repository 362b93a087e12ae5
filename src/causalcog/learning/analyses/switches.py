"""Changes to and from the correct edge, beside what accuracy alone would give."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from causalcog.analyses.declaration import Analysis
from causalcog.analyses.given import Findings, Given, Results
from causalcog.learning.figures.charts import bars
from causalcog.learning.measures.responses import edges_of
from causalcog.learning.measures.shares import Bootstrap, Shares
from causalcog.presentation.labels import label, level
from causalcog.presentation.plotting import Captioned, colours, legend_below, new_figure, panels
from causalcog.presentation.prose import PERCENT, is_clear
from causalcog.tables import select

ANALYSIS = Analysis(
    title="Switches to and from the correct edge",
    job="analyses",
    needs=("clean", "replay"),
    settings=("resamples", "seed"),
    tables={
        "switches": "Rates of switching",
        "switch_differences": "Differences between conditions",
    },
)
MAX_PAIRS = 3  # in a sentence


def why_not(given: Given) -> str | None:
    edges = given.shared(edges_of)
    return (
        None
        if ((edges["previous"] >= 0) & (edges["trial"] > 1)).any()
        else "No response follows an earlier one."
    )


def analyse(given: Given) -> Results:
    return switch_tables(
        given.shared(edges_of), Bootstrap.of(given), given.design.conditions_in_order
    )


def switch_tables(edges: pd.DataFrame, bootstrap: Bootstrap, conditions: list[str]) -> Results:
    """Among all responses, and among those that could switch that way."""
    edges = edges[edges["previous"] >= 0]
    was_right, is_right = edges["previous"] == edges["truth"], edges["people"] == 1
    switches = {
        "correct_to_incorrect": (was_right, was_right & ~is_right),
        "incorrect_to_correct": (~was_right, ~was_right & is_right),
    }
    people = edges[["participant", "condition"]]
    parts = [people.assign(switch="accuracy", among="all", hit=edges["people"])]
    for switch, (could, did) in switches.items():
        rows = people.assign(switch=switch, hit=np.asarray(did, float))
        parts += [rows.assign(among="all"), rows[could].assign(among="could_switch")]
    everything = bootstrap.shares(
        pd.concat(parts, ignore_index=True), ["switch", "among", "condition"]
    )
    rates, expected = _with_baseline(everything)
    beyond = Shares(
        rates.groups.assign(share=rates.groups["share"] - expected[0]), rates.draws - expected[1:]
    )
    differences, excess = (one.differences("condition", conditions) for one in (rates, beyond))
    return {
        "switches": rates.table().assign(baseline=expected[0]),
        "switch_differences": differences.assign(
            baseline=differences["difference"] - excess["difference"]
        ).join(excess.filter(["difference", "low95", "high95"]).add_prefix("beyond_")),
    }


def _with_baseline(everything: Shares) -> tuple[Shares, np.ndarray]:
    """The rates, and under them and each resample those of responders who differ only in accuracy.

    All such responders redraw an answer equally often, and are then right as often as their
    condition is. Their chances of leaving and of finding the right edge sum to the rate of
    redrawing.
    """
    groups, values = everything.groups, np.vstack([everything.groups["share"], everything.draws])
    is_rate, could = (
        (groups["switch"] != "accuracy").to_numpy(),
        (groups["among"] == "could_switch").to_numpy(),
    )
    rates = groups[is_rate].reset_index(drop=True)
    right = values[:, ~is_rate][
        :, pd.Index(groups["condition"][~is_rate]).get_indexer(rates["condition"])
    ]
    redraws = 2 * values[:, could].mean(axis=1, keepdims=True)
    lands = np.where(rates["switch"] == "incorrect_to_correct", right, 1 - right)
    expected = redraws * lands * np.where(rates["among"] == "all", 1 - lands, 1)
    return Shares(rates, everything.draws[:, is_rate]), expected


def findings(given: Given) -> Findings:
    subjects = {
        "correct_to_incorrect": "left a correct edge",
        "incorrect_to_correct": "put a wrong one right",
    }
    for switch, subject in subjects.items():
        rates = select(given["switches"], switch=switch, among="could_switch")
        if len(rates) == 1:
            yield (
                f"Where they could, people {subject} "
                f"{PERCENT.value(rates.iloc[0], 'share')} of the time."
            )
        pairs = select(given["switch_differences"], switch=switch, among="could_switch")
        if 0 < len(pairs) <= MAX_PAIRS:
            parts = (
                f"{level(row['condition'])} minus {level(row['other'])} is "
                f"{PERCENT.difference(row)}"
                + (
                    f", of which accuracy alone would give "
                    f"{PERCENT.value(row, 'baseline', False)[:-1]}"
                    if is_clear(row)
                    else ", no clear difference"
                )
                for _, row in pairs.iterrows()
            )
            yield f"In how often people {subject} where they could, {'; '.join(parts)}."
    if len(given["switch_differences"]):
        yield (
            "These rates largely restate accuracy. Responders who differ in nothing else give the "
            "baseline, so a difference is no sign of a separate mechanism."
        )


def figures(given: Given) -> Iterator[Captioned]:
    figure, switches = new_figure(2.9), given["switches"]
    axes, palette = panels(figure, 2, 2), colours(given.design.conditions_in_order)
    ticks = {switch: label(switch) for switch in switches["switch"].unique()}
    titles = {"all": "Of all responses", "could_switch": "Of those that could switch that way"}
    for panel, (among, title) in zip(axes, titles.items()):
        rows = select(switches, among=among)
        both = pd.concat(
            [rows.assign(source="people"), rows.assign(source="model", share=rows["baseline"])]
        )
        bars(panel, both, "switch", ticks, "condition", palette, "From accuracy alone")
        panel.set(title=title, ylabel="Responses that switched")
    legend_below(figure, axes[0])
    caption = (
        "Responses that left or found the correct edge, with 95% intervals. Circles are the rates "
        "of responders who differ between conditions only in accuracy."
    )
    yield Captioned("switches", figure, caption)
