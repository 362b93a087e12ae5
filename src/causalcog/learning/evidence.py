"""Do people who see both kinds of evidence use both, or the explanations alone?"""

import numpy as np
import pandas as pd

from causalcog.learning.devices.graphs import STATES
from causalcog.learning.responses import belief_in, draw_states, model_beliefs, with_lapses

RIVALS = ("explanations", "both")
METHODS = ("shared_lapse", "own_lapse", "floor")
FLOOR = 1e-9  # the paper's stand-in for a lapse
RECOVERY_LAPSES = (0.0, 0.2, 0.4)
RECOVERY_RUNS = 10


def fit_lapses(chance: np.ndarray, group: np.ndarray) -> np.ndarray:
    """Each group's most likely lapse rate. The log likelihood is concave, so bisect its slope."""
    gain = 1 / len(STATES) - chance
    lapse = np.full(group.max() + 1, 0.5)
    for halving in range(2, 22):
        slope = np.bincount(group, gain / (chance + lapse[group] * gain))
        lapse += np.sign(slope) / 2**halving
    return lapse


def score(chance: np.ndarray, person: np.ndarray, method: str) -> tuple[np.ndarray, np.ndarray]:
    """Each person's log likelihood and lapse rate, given the model's chance of each response."""
    if method == "floor":
        scores = np.bincount(person, np.log(chance.clip(FLOOR)))
        return scores, np.full(len(scores), np.nan)
    lapse = fit_lapses(chance, person if method == "own_lapse" else np.zeros_like(person))
    lapse = np.broadcast_to(lapse, person.max() + 1)
    return np.bincount(person, np.log(with_lapses(chance, lapse[person]))), lapse


def compare(
    beliefs: dict[str, np.ndarray], response: np.ndarray, person: np.ndarray, method: str
) -> dict[str, np.ndarray]:
    result: dict[str, np.ndarray] = {}
    for rival in RIVALS:
        scores, lapse = score(belief_in(beliefs[rival], response), person, method)
        result |= {f"log_likelihood_{rival}": scores, f"lapse_{rival}": lapse}
    advantage = result["log_likelihood_explanations"] - result["log_likelihood_both"]
    # A pure guesser fits both models alike, up to the precision of the lapse rate.
    return result | {"favours_explanations": advantage > 1e-3, "favours_both": advantage < -1e-3}


def evidence_tables(
    edges: pd.DataFrame,
    replay: pd.DataFrame,
    rng: np.random.Generator,
    methods: tuple[str, ...],
    lag: int = 0,
) -> dict[str, pd.DataFrame]:
    edges = edges[edges["evidence"] == "both"]
    if edges.empty:
        return {}
    beliefs = {one: model_beliefs(edges.assign(evidence=one), replay, lag) for one in RIVALS}
    person, people = pd.factorize(edges["participant"])
    response = edges["response"].to_numpy()
    each = pd.concat(
        pd.DataFrame(
            {"method": method, "participant": people, **compare(beliefs, response, person, method)}
        )
        for method in methods
    )
    totals = {name: "mean" if name.startswith("lapse") else "sum" for name in each.columns[2:]}
    summary = each.groupby("method", sort=False).agg(totals).assign(participants=len(people))
    summary["share_explanations"] = summary["favours_explanations"] / len(people)
    tables = {"evidence": summary.reset_index(), "evidence_by_participant": each}
    if methods != ("floor",):
        tables["evidence_recovery"] = recovery(beliefs, person, rng)
    return tables


def recovery(
    beliefs: dict[str, np.ndarray], person: np.ndarray, rng: np.random.Generator
) -> pd.DataFrame:
    """How each method classes simulated people who saw these trials and whose model is known."""
    rows = []
    for truth in RIVALS:
        for lapse in RECOVERY_LAPSES:
            for _ in range(RECOVERY_RUNS):
                response = draw_states(with_lapses(beliefs[truth], lapse), rng)
                for method in METHODS:
                    classed = compare(beliefs, response, person, method)["favours_explanations"]
                    rows.append((truth, lapse, method, classed.sum()))
    table = pd.DataFrame(rows, columns=["truth", "lapse", "method", "favours_explanations"])
    table = table.groupby(["truth", "lapse", "method"], sort=False).mean().reset_index()
    return table.assign(participants=person.max() + 1)
