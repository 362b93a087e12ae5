"""Makes one row for each edge response, with the truth and the ideal learner's belief beside it."""

import numpy as np
import pandas as pd

from causalcog.analyses.inputs import Inputs
from causalcog.learning.devices.graphs import STATES, devices, type_of
from causalcog.learning.devices.options import candidate_flags
from causalcog.learning.learners.ideal import BELIEFS, GUESSES, TRUE_GRAPH
from causalcog.learning.trials import by_nodes, evidence_held, positions
from causalcog.study.columns import EXPLANATION, pair_names, per_pair

KEY = ["participant", "set", "trial", "pair"]
NO_EDGE = STATES.index("none")


def edge_responses(trials: pd.DataFrame, replay: pd.DataFrame) -> pd.DataFrame:
    """Return a row for each response about an edge. `replay` is the table that `ideal.replay`
    makes.

    `truth`, `response` and `previous` are positions in STATES, and `previous` is -1 if unknown.
    `people`, `model`, `best_guess` and `chance` say how likely each was to be right, and the same
    names with `_graph` say so of the whole graph. The learner's are NaN where it was not replayed.
    """
    held, parts = evidence_held(trials), []
    for nodes, group in by_nodes(trials):
        pairs = pair_names(nodes)
        response, truth = (
            positions(group, per_pair(one, nodes), STATES) for one in ("response", "true")
        )
        previous = np.roll(response, 1, axis=0)
        previous[group["trial"] == 1] = NO_EDGE  # the display starts with no edges
        _, first, graph = np.unique(truth @ len(STATES) ** np.arange(len(pairs)), True, True)
        chance, chance_graph = _by_chance(group, truth, nodes)
        rows = group.reindex(columns=["participant", "condition", "set", "trial", *EXPLANATION])
        rows = rows.assign(
            nodes=nodes,
            evidence=group["condition"].map(held),
            device=np.array([type_of(one, nodes) for one in truth[first]])[graph],
            last=np.roll(group["trial"] == 1, -1),
            people_graph=np.where(
                (response < 0).any(axis=1), np.nan, (response == truth).all(axis=1)
            ),
            chance_graph=chance_graph,
        )
        edges = rows.loc[rows.index.repeat(len(pairs))].assign(
            pair=np.tile(pairs, len(group)),
            truth=truth.ravel(),
            response=response.ravel(),
            previous=previous.ravel(),
            chance=chance.ravel(),
        )
        parts.append(edges[edges["response"] >= 0])
    edges = pd.concat(parts, ignore_index=True)
    ideal = replayed(edges, replay)
    return edges.assign(
        **ideal[BELIEFS],
        people=(edges["response"] == edges["truth"]).astype(float),
        model=belief_in(ideal[BELIEFS].to_numpy(), edges["truth"]),
        best_guess=belief_in(ideal[GUESSES].to_numpy(), edges["truth"]),
        model_graph=ideal["p_true_graph"],
        best_guess_graph=ideal["best_guess_true_graph"],
    )


def _by_chance(
    trials: pd.DataFrame, truth: np.ndarray, nodes: int
) -> tuple[np.ndarray, np.ndarray]:
    """Return how often a guess gets each edge right, as (trials, pairs), and each whole graph."""
    edges = np.full(truth.shape, 1 / len(STATES))
    graphs = np.full(len(truth), 1 / len(devices(nodes)))
    candidates = trials.get("candidates", pd.Series(dtype=str))
    for names, rows in candidates.groupby(candidates).indices.items():
        if names:
            shown = devices(nodes).states[candidate_flags(names, nodes)]
            edges[rows], graphs[rows] = (truth[rows, None] == shown).mean(axis=1), 1 / len(shown)
    return edges, graphs


def replayed(edges: pd.DataFrame, replay: pd.DataFrame) -> pd.DataFrame:
    """Return the row of `replay` for each row of `edges`, under the evidence that the row names."""
    if replay.empty:
        return pd.DataFrame(np.nan, edges.index, [*BELIEFS, *GUESSES, *TRUE_GRAPH])
    return edges[[*KEY, "evidence"]].merge(replay, how="left", on=[*KEY, "evidence"])


def edges_of(inputs: Inputs) -> pd.DataFrame:
    """Return a study's edge responses. Analyses share them through `inputs.shared(edges_of)`."""
    return edge_responses(inputs["clean"], inputs["replay"])


def belief_in(beliefs: np.ndarray, state: pd.Series | np.ndarray) -> np.ndarray:
    """Return each row's belief in its own `state`, from beliefs of (rows, states)."""
    return beliefs[np.arange(len(beliefs)), np.asarray(state)]


def draw_states(beliefs: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Sample one state from each belief, whose states run along the last axis."""
    u = rng.random(beliefs.shape[:-1])[..., None]
    return (u > beliefs.cumsum(axis=-1)[..., :-1]).sum(axis=-1)


def with_lapses(beliefs: np.ndarray, lapse: np.ndarray | float) -> np.ndarray:
    """Return the chance of each state when a share `lapse` of responses are uniform guesses."""
    return (1 - lapse) * beliefs + lapse / len(STATES)
