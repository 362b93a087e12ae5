"""Checks what must hold of learning trials before a learner sees them.

Each check adds what it finds to `raw.problems`, so that the user is told of them together.
"""

import numpy as np
import pandas as pd

from causalcog.data.raw import Raw
from causalcog.learning.cleaning.stored_graphs import nodes_given
from causalcog.learning.devices import explanations
from causalcog.learning.devices.events import log_likelihood
from causalcog.learning.devices.unknown import filled_in
from causalcog.learning.trials import (
    by_nodes,
    code_trials,
    evidence_held,
    node_counts,
    true_devices,
)
from causalcog.study.columns import EXPLANATION, GRAPHS, NODES, per_node, per_pair
from causalcog.study.schema import LearningData

MAX_TRIALS = 1000  # in one set


def check_silence(raw: Raw, told_only: pd.Series) -> None:
    """Flag missing explanations that the recorded activations contradict.

    With two nodes, no explanation tells the learner that none was true. Activations that were
    recorded but not shown can prove that wrong, so this comes before they are masked. `told_only`
    marks the rows that were shown explanations alone.
    """
    if "explanation_x" in raw:
        silent = told_only & raw.blank("true_AC") & raw.blank("explanation_x")
        alike = ~raw.blank("active_A") & (raw.truth("active_A") == raw.truth("active_B"))
        why = "means, with two nodes, that their states differed, but here they were alike"
        raw.flag("explanation_x", silent & alike, why)


def check_columns(raw: Raw, trials: pd.DataFrame, study: LearningData) -> None:
    """Check that each row has the values that its nodes and condition need, and none for others."""
    for graph in GRAPHS:
        if f"{graph}_AB" not in raw:
            raw.problems.append(
                f"{raw.places[0][0]}: there is no column '{graph}_AB'. Under `columns`, name one "
                f"for each pair of nodes, or as `{graph}` one that holds the whole graph"
            )
            return
    nodes, held = nodes_given(raw), evidence_held(trials)
    for name, condition in study.conditions.items():
        if name in held and condition.evidence not in (None, held[name]):
            raw.problems.append(
                f"Condition {name!r} is said to have seen {condition.evidence}, but its rows hold "
                f"{held[name] or 'no evidence'}. Check `columns` and `conditions`"
            )

    def need(name: str, where: np.ndarray) -> None:
        if name not in raw and where.any():
            raw.problems.append(f"{raw.places[0][0]}: there is no column for {name}")
        raw.require(name, where)

    observed = trials["condition"].map(held).isin(["observations", "both"]).to_numpy()
    for prefix, names in (("true", per_pair), ("response", per_pair), ("active", per_node)):
        for name in names(prefix):
            exists = nodes > NODES.index(name[-1])
            if prefix != "response" or name not in raw:  # a response may be missing here and there
                need(name, exists & (observed if prefix == "active" else True))
            raw.flag(name, ~exists & ~raw.blank(name), "is for a node that this device lacks")
    for number, name in enumerate(per_node("forced")):
        if name in trials:
            raw.flag(name, (nodes <= number) & trials[name].ne(""), "forces a node that is absent")

    explained = np.any([~raw.blank(name) for name in EXPLANATION], axis=0)
    for name in EXPLANATION:
        need(name, explained)
    if set(EXPLANATION) <= set(trials):
        x, y = trials["explanation_x"], trials["explanation_y"]
        for named in (x, y):
            absent = pd.Index(list(NODES)).get_indexer(named) >= nodes
            raw.flag(str(named.name), absent, "is not a node of this device")
        raw.flag("explanation_y", x.ne("") & (x == y), "is the same node as explanation_x")
        limit = f"explains too large a device: the limit is {explanations.MAX_NODES} nodes"
        raw.flag("explanation_x", explained & (nodes > explanations.MAX_NODES), limit)


def check_sets(raw: Raw, trials: pd.DataFrame) -> None:
    """Check that trials count up by one within a set, which has one graph and one condition."""
    by_set = trials.groupby(["participant", "set"], sort=False)
    step = by_set["trial"].diff()
    raw.flag("trial", step == 0, "is repeated within this participant's set")
    raw.flag("trial", step.notna() & ~step.isin([0, 1]), "follows a gap in the trial numbers")
    raw.flag(
        "trial",
        step.isna() & (trials["trial"] != 1),
        "starts a set. Each set must count from the start",
    )
    raw.flag("trial", trials["trial"] == MAX_TRIALS + 1, f"is past the limit of {MAX_TRIALS} a set")
    for name in trials.columns.intersection(["condition", "candidates", *per_pair("true")]):
        changed = trials[name] != by_set[name].transform("first")
        raw.flag(
            name if name in raw else "set",
            changed,
            f"has another {name} than the first trial of its set",
        )


def check_evidence(raw: Raw, trials: pd.DataFrame) -> None:
    """Check that the true device can produce every trial, so that no posterior is undefined."""
    held = trials["condition"].map(evidence_held(trials))
    for nodes, alike in by_nodes(trials):
        for evidence, group in alike[held[alike.index] != ""].groupby(held):
            coded, truth = code_trials(group, nodes, evidence), true_devices(group, nodes)
            for number, rows in pd.Series(coded.number).groupby(coded.number).indices.items():
                setting, *shown = coded.distinct[number]
                # Whatever an unknown parameter allows at all, it allows at a half.
                possible = np.isfinite(log_likelihood(filled_in(setting, 0.5, 0.5), *shown))
                wrong = group.index[rows[~possible[truth[rows]] & (truth[rows] >= 0)]]
                if len(wrong):
                    _flag_impossible(raw, trials, wrong, bool(possible.any()))


def _flag_impossible(raw: Raw, trials: pd.DataFrame, rows: pd.Index, some_device: bool) -> None:
    """Flag rows that show one impossible trial. `some_device` is whether any device allows it."""
    first = trials.loc[rows[:1]]
    row, nodes = first.iloc[0], NODES[: node_counts(first)[0]]
    shown = [
        f"{node} forced {row[f'forced_{node}']}" for node in nodes if row.get(f"forced_{node}")
    ]
    if pd.notna(row.get("active_A")):
        shown.append(" ".join(f"{node}={row[f'active_{node}']:.0f}" for node in nodes))
    if explained := row.get("explanation_x"):
        shown.append(f'"{explanations.sentence(*row[list(EXPLANATION)])}"')
    elif len(nodes) == 2 and evidence_held(trials)[row["condition"]] != "observations":
        shown.append("no explanation, which with two nodes means that their states differed")
    culprit = "the true device cannot" if some_device else "no device can"
    raw.flag(
        "explanation_x" if explained or "active_A" not in raw else "active_A",
        trials.index.isin(rows),
        f"is part of an impossible trial: {culprit} produce {', '.join(shown)}",
    )
