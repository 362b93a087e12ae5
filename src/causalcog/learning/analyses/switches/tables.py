"""Computes how often people leave or find the correct edge, and what accuracy alone predicts."""

import numpy as np
import pandas as pd
from scipy.special import ndtr, ndtri

from causalcog.analyses.inputs import Inputs, Results
from causalcog.learning.measures.responses import edges_of
from causalcog.learning.measures.shares import Bootstrap, Shares
from causalcog.stats.clustered import holm


def why_not(inputs: Inputs) -> str | None:
    """Return the reason to leave this analysis out if no response could switch, or else None."""
    edges = inputs.shared(edges_of)
    return (
        None
        if ((edges["previous"] >= 0) & (edges["trial"] > 1)).any()
        else "No response follows an earlier one."
    )


def analyse(inputs: Inputs) -> Results:
    """Return the tables of switches for a study's edge responses."""
    return switch_tables(
        inputs.shared(edges_of), Bootstrap.of(inputs), inputs.design.conditions_in_order
    )


def switch_tables(edges: pd.DataFrame, bootstrap: Bootstrap, conditions: list[str]) -> Results:
    """Return the rates of switching, and their differences between conditions.

    Each rate is given among all responses, and among those that could switch that way.
    """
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
    # Each p is read off its interval, as if the resamples were normal.
    z = (
        ndtri(0.975)
        * differences["difference"]
        / ((differences["high95"] - differences["low95"]) / 2)
    )
    differences["p_holm"] = (
        (2 * ndtr(-z.abs())).groupby(differences["among"]).transform(lambda p: holm(p.to_numpy()))
    )
    return {
        "switches": rates.table().assign(baseline=expected[0]),
        "switch_differences": differences.assign(
            baseline=differences["difference"] - excess["difference"]
        ).join(excess.filter(["difference", "low95", "high95"]).add_prefix("beyond_")),
    }


def _with_baseline(everything: Shares) -> tuple[Shares, np.ndarray]:
    """Return the rates, and those expected of responders who differ only in accuracy.

    The expected rates are (1 + resamples, rates), with those for the data first. All such
    responders redraw an answer equally often, and are then right as often as their condition is.
    Their chances of leaving and of finding the right edge sum to the rate of redrawing.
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
