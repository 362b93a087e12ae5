"""Computes the ideal learner's limit of accuracy for each condition and type of device."""

from functools import lru_cache

import numpy as np
import pandas as pd
from scipy.special import rel_entr

from causalcog.analyses.inputs import Inputs, Results
from causalcog.learning.devices.events import Setting, joint_table, observation_likelihood
from causalcog.learning.devices.graphs import devices
from causalcog.learning.trials import (
    by_nodes,
    evidence_held,
    has_unknown_parameters,
    intervened,
    true_devices,
)
from causalcog.study.columns import PARAMETERS

REQUIRES = ("replay",)
INDISTINGUISHABLE = 1e-12  # Kullback-Leibler divergence a trial


@lru_cache(maxsize=1)
def outcome_chances(setting: Setting, evidence: str) -> np.ndarray:
    """Return the chance of each outcome that the evidence can show, as (outcomes, devices)."""
    if evidence == "observations":
        return np.stack([observation_likelihood(setting, n) for n in range(2**setting.nodes)])
    table = joint_table(setting)
    return table.sum(axis=0) if evidence == "explanations" else table.reshape(-1, table.shape[2])


def limits(setting: Setting, evidence: str, device: int) -> dict[str, float]:
    """Return the share of edges that endless trials on `device` would let a learner get right.

    A learner ends up spread evenly over the devices that it cannot tell from the true one, whether
    by `known_parameters` or by `independences_only`. `least_kl` is the divergence a trial from the
    nearest other device.
    """
    space, chances = devices(setting.nodes), outcome_chances(setting, evidence)
    divergence = rel_entr(chances[:, [device]], chances).sum(axis=0)
    agreement = (space.states == space.states[device]).mean(axis=1)
    ceiling = agreement[space.markov_equivalent(device)].mean()
    return {
        "known_parameters": agreement[divergence < INDISTINGUISHABLE].mean(),
        "independences_only": ceiling if evidence == "observations" else np.nan,
        "least_kl": max(np.delete(divergence, device).min(), 0),
    }


def why_not(inputs: Inputs) -> str | None:
    """Return why the limits do not apply to this study, or None if they do."""
    trials = inputs["clean"]
    if "candidates" in trials or has_unknown_parameters(trials):
        return "Limits are for learners who know the parameters, and may choose any graph."
    if intervened(trials).all():
        return "Limits are for trials without interventions, and there are none."
    return None


def analyse(inputs: Inputs) -> Results:
    """Return the table `asymptotes`, with a row for each condition and type of device."""
    trials = inputs["clean"]
    trials = trials[trials["condition"].map(evidence_held(trials)) != ""]
    held, rows = evidence_held(trials), []
    for nodes, group in by_nodes(trials):
        space = devices(nodes)
        typed = group.assign(device=space.types[true_devices(group, nodes)])
        for condition, *parameters, device in typed.groupby(
            ["condition", *PARAMETERS, "device"]
        ).groups:
            found = limits(Setting(nodes, *parameters), held[condition], device)
            rows.append({"condition": condition, "device": space.type_name(device), **found})
    return {"asymptotes": pd.DataFrame(rows).groupby(["condition", "device"]).mean().reset_index()}
