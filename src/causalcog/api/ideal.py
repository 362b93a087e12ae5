"""Gives the ideal learner's beliefs after a list of trials."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from causalcog.errors import UserError
from causalcog.learning.devices.explanations import MAX_NODES
from causalcog.learning.devices.graphs import devices
from causalcog.learning.learners.ideal import BELIEFS, beliefs
from causalcog.learning.trials import code_trials
from causalcog.study.columns import EXPLANATION, NODES, pair_names, per_node
from causalcog.validation import Probability, Strict, validate


class _Trial(Strict):
    active: str | None = None
    forced_on: str = ""
    forced_off: str = ""
    explanation: tuple[str, str, bool, bool] | None = None


class _Device(Strict):
    nodes: int
    p_root: Probability
    p_nonroot: Probability
    p_edge: Probability


class Posterior:
    """The ideal learner's beliefs: a probability for each device on `nodes` nodes."""

    def __init__(self, nodes: int, probabilities: np.ndarray) -> None:
        self._space, self._probabilities = devices(nodes), probabilities

    @property
    def edges(self) -> pd.DataFrame:
        """Return, by pair, the probability that its edge runs forward, backward or is absent."""
        marginals = (self._probabilities @ self._space.indicators).reshape(-1, len(BELIEFS))
        return pd.DataFrame(
            marginals, pd.Index(pair_names(self._space.nodes), name="pair"), BELIEFS
        )

    @property
    def devices(self) -> pd.Series:
        """Return the probability of every device, most likely first."""
        names = [self._space.name(device) for device in range(len(self._space))]
        return pd.Series(self._probabilities, names).sort_values(ascending=False, kind="stable")


def posterior(
    trials: Sequence[Mapping[str, Any]],
    *,
    nodes: int = 3,
    p_root: float = 0.5,
    p_nonroot: float = 0.1,
    p_edge: float = 0.9,
) -> Posterior:
    """Return what the ideal learner believes after these trials. The defaults are Nam et al.'s.

    `trials` has a dictionary for each trial. It may give `active`, the nodes seen active ("" for
        none); `forced_on` and `forced_off`; and `explanation`, as (x, y, active, positive).
    `nodes` is the number of nodes, from 2 to 5, which are named A, B and so on.
    `p_root` is the chance that a node with no causes activates by itself.
    `p_nonroot` is the chance that any other node does.
    `p_edge` is the chance that an active cause activates its effect.

    >>> posterior([{"explanation": ("A", "B", True, True)}], nodes=2).devices.index[0]
    'A>B'
    """
    given = {"nodes": nodes, "p_root": p_root, "p_nonroot": p_nonroot, "p_edge": p_edge}
    device = validate(_Device, given, "The device")
    if not 2 <= device.nodes <= len(NODES):
        raise UserError(f"A device has 2 to {len(NODES)} nodes, not {nodes}.")
    rows = [_row(validate(_Trial, one, f"Trial {n}"), nodes, n) for n, one in enumerate(trials, 1)]
    table = pd.DataFrame(rows or [{"trial": 1}]).assign(**device.model_dump())
    *_, last = beliefs(code_trials(table, nodes, "both", silence_counts=False))
    return Posterior(nodes, last.after[0])


def _row(trial: _Trial, nodes: int, number: int) -> dict[str, object]:
    """Check one trial, and return it as a row of a cleaned learning study."""
    names, explained = NODES[:nodes], trial.explanation[:2] if trial.explanation else ()
    for name in (*(trial.active or ""), *trial.forced_on, *trial.forced_off, *explained):
        if name not in set(names):
            raise UserError(f"Trial {number}: {name!r} is not one of the nodes {', '.join(names)}.")
    if set(trial.forced_on) & set(trial.forced_off):
        raise UserError(f"Trial {number} forces a node both on and off.")
    if explained and nodes > MAX_NODES:
        raise UserError(f"Explanations work for at most {MAX_NODES} nodes.")

    row: dict[str, object] = {"trial": number}
    if trial.active is not None:
        row |= dict(zip(per_node("active"), (int(name in trial.active) for name in names)))
    row |= {f"forced_{name}": "on" for name in trial.forced_on}
    row |= {f"forced_{name}": "off" for name in trial.forced_off}
    if trial.explanation:
        row |= dict(zip(EXPLANATION, [*explained, *map(int, trial.explanation[2:])]))
    return row
