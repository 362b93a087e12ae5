"""Simulated learners on three nodes. They share no code or assumptions with causalcog."""

from functools import cache
from itertools import combinations, product

import numpy as np
import pandas as pd

PAIRS = list(combinations(range(3), 2))
STATES = np.array(["forward", "backward", "none"])
LOOPS = ((0, 1, 0), (1, 0, 1))
DEVICES = np.array([states for states in product(range(3), repeat=3) if states not in LOOPS])
SETTING = {"p_root": 0.5, "p_nonroot": 0.1, "p_edge": 0.9}
SETS, TRIALS = 6, 10


@cache
def _likelihoods() -> np.ndarray:
    """Return the chance of each pattern of active nodes under each device, as (devices, 8)."""
    table = np.ones((len(DEVICES), 8))
    for (row, states), pattern in product(enumerate(DEVICES), range(8)):
        edges = [pair[:: 1 - 2 * state] for pair, state in zip(PAIRS, states) if state < 2]
        for node in range(3):
            causes = [pattern >> start & 1 for start, end in edges if end == node]
            rate = SETTING["p_nonroot" if causes else "p_root"]
            off = (1 - rate) * (1 - SETTING["p_edge"]) ** sum(causes)
            table[row, pattern] *= 1 - off if pattern >> node & 1 else off
    return table


def _draw(rng: np.random.Generator, chances: np.ndarray) -> np.ndarray:
    """Draw an index along the last axis."""
    return (rng.random((*chances.shape[:-1], 1)) > chances.cumsum(axis=-1)[..., :-1]).sum(axis=-1)


def learners(seed: int, people: int, within: bool, slower: float = 1) -> pd.DataFrame:
    """Return the trials of people who sample each edge, lapse, and often keep their last answer.

    Condition `b` is the same as `a`, except that its evidence is raised to the power `slower`.
    """
    rng, count = np.random.default_rng(seed), people * SETS
    person, turn = np.divmod(np.arange(count), SETS)
    in_b = (turn if within else person) % 2 == 1
    lapse, keep = rng.beta(0.9, 2.1, people)[person], rng.beta(4.8, 3.2, people)[person]
    device = rng.integers(len(DEVICES), size=count)
    belief, answer, parts = np.ones((count, len(DEVICES))), np.full((count, 3), 2), []
    for trial in range(1, TRIALS + 1):
        seen = _draw(rng, _likelihoods()[device])
        belief *= _likelihoods()[:, seen].T ** np.where(in_b, slower, 1)[:, None]
        belief /= belief.sum(axis=1, keepdims=True)
        edges = np.einsum("sd,dpk->spk", belief, np.eye(3)[DEVICES])
        drawn = _draw(rng, edges + lapse[:, None, None] * (1 / 3 - edges))
        answer = np.where(rng.random((count, 3)) < keep[:, None], answer, drawn)
        columns = {f"active_{name}": seen >> node & 1 for node, name in enumerate("ABC")}
        for number, pair in enumerate(("AB", "AC", "BC")):
            columns[f"true_{pair}"] = STATES[DEVICES[device, number]]
            columns[f"response_{pair}"] = STATES[answer[:, number]]
        about = {"participant": person, "set": turn, "condition": np.where(in_b, "b", "a")}
        parts.append(pd.DataFrame(about | columns | SETTING).assign(trial=trial))
    return pd.concat(parts).sort_values(["participant", "set", "trial"])
