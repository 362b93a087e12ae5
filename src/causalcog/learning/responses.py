"""One row for each edge response, with the truth and the ideal learner's belief beside it."""

import numpy as np
import pandas as pd

from causalcog.learning.devices.graphs import STATES, devices
from causalcog.learning.learners.ideal import BELIEFS
from causalcog.learning.trials import by_nodes, evidence_held, positions, true_devices
from causalcog.study.columns import EXPLANATION, pair_names, per_pair
from causalcog.tables import map_distinct

KEY = ["participant", "set", "trial", "pair"]
NO_EDGE = STATES.index("none")


def edge_responses(trials: pd.DataFrame, replay: pd.DataFrame, lag: int = 0) -> pd.DataFrame:
    """`truth`, `response` and `previous` are positions in STATES; `previous` may be -1, unknown.

    With a lag the model has seen that many trials fewer than the person, as in the paper.
    """
    held, parts = evidence_held(trials), []
    for nodes, group in by_nodes(trials):
        pairs, space = pair_names(nodes), devices(nodes)
        response = positions(group, per_pair("response", nodes), STATES)
        previous = np.roll(response, 1, axis=0)
        previous[group["trial"] == 1] = NO_EDGE  # the display starts with no edges
        truth = true_devices(group, nodes)
        rows = group.reindex(columns=["participant", "condition", "set", "trial", *EXPLANATION])
        rows = rows.assign(
            nodes=nodes,
            evidence=group["condition"].map(held),
            device=map_distinct(pd.Series(truth, group.index), space.type_name),
            last=np.roll(group["trial"] == 1, -1),
        )
        edges = rows.loc[rows.index.repeat(len(pairs))].assign(
            pair=np.tile(pairs, len(group)),
            truth=space.states[truth].ravel(),
            response=response.ravel(),
            previous=previous.ravel(),
        )
        parts.append(edges[edges["response"] >= 0])
    edges = pd.concat(parts, ignore_index=True)
    edges[BELIEFS] = model_beliefs(edges, replay, lag)
    return edges.assign(
        people=(edges["response"] == edges["truth"]).astype(float),
        model=belief_in(edges[BELIEFS].to_numpy(), edges["truth"]),
    )


def model_beliefs(edges: pd.DataFrame, replay: pd.DataFrame, lag: int = 0) -> np.ndarray:
    """(edges, states), under the evidence that `edges` names. Before any trial it is the prior."""
    wanted = edges[[*KEY, "evidence"]].assign(trial=edges["trial"] - lag)
    found = wanted.merge(replay, how="left", on=[*KEY, "evidence"])[BELIEFS].to_numpy(copy=True)
    for nodes in edges["nodes"].unique():
        prior = devices(int(nodes)).indicators.mean(axis=0)[: len(STATES)]
        found[(wanted["trial"] < 1) & (edges["nodes"] == nodes)] = prior
    return found


def belief_in(beliefs: np.ndarray, state: pd.Series | np.ndarray) -> np.ndarray:
    return beliefs[np.arange(len(beliefs)), np.asarray(state)]


def draw_states(beliefs: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Sample one state from each belief, whose states run along the last axis."""
    u = rng.random(beliefs.shape[:-1])[..., None]
    return (u > beliefs.cumsum(axis=-1)[..., :-1]).sum(axis=-1)


def with_lapses(beliefs: np.ndarray, lapse: np.ndarray | float) -> np.ndarray:
    """A lapse is a uniform response."""
    return (1 - lapse) * beliefs + lapse / len(STATES)
