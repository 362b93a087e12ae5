"""Every counterfactual world of a structure, weighted for many cells at once."""

from dataclasses import dataclass

import numpy as np

from causalcog.causal.structure import Structure

# A probability and its complement are floored separately, then only added and multiplied.
# That takes the limit at 0 and 1, with all such probabilities approaching together.
FLOOR = 1e-24


@dataclass(frozen=True)
class Worlds:
    """What a strength model may use. Arrays over worlds hold 0 or 1."""

    weights: np.ndarray  # (cells, worlds): how often each world is sampled
    variables: dict[str, np.ndarray]  # each variable's value
    cause: np.ndarray  # the cause takes its actual value
    effect: np.ndarray  # the effect takes its actual value
    on: np.ndarray  # the effect does, once the cause is set to its actual value
    off: np.ndarray  # the effect does, once the cause is set to the other value
    necessary: float  # in the actual world, the effect depended on the cause

    def chance(self, event: np.ndarray) -> np.ndarray:
        """The probability of an event in each cell, as a column."""
        return self.weights @ event[:, None]

    def sd(self, event: np.ndarray) -> np.ndarray:
        return np.sqrt(self.chance(event) * self.chance(1 - event))


def enumerate_worlds(structure: Structure, p_focal: np.ndarray, p_alternate: np.ndarray) -> Worlds:
    """The worlds for cells given as two flat arrays of probabilities."""
    actual = structure.actual_world
    chances: dict[str, np.ndarray | float] = {
        structure.focal: p_focal[:, None],
        structure.p_alternate: p_alternate[:, None],
        **structure.probabilities,
    }
    weights = np.ones((len(p_focal), 1))
    for name in structure.exogenous:
        p, stability = chances[name], structure.stability_of(name)
        absent = np.maximum(stability * (1 - actual[name]) + (1 - stability) * (1 - p), FLOOR)
        present = np.maximum(stability * actual[name] + (1 - stability) * p, FLOOR)
        weights = np.hstack([weights * absent, weights * present])

    cause, effect = structure.cause, structure.outcome

    def as_actual(values: dict, name: str) -> np.ndarray:
        return np.broadcast_to(values[name] == actual[name], weights.shape[1]).astype(float)

    settings = structure.all_settings()
    variables = structure.solve(settings)
    without = {cause: 1 - actual[cause]}
    actual_without = structure.solve({name: actual[name] for name in settings} | without)
    return Worlds(
        weights=weights,
        variables=variables,
        cause=as_actual(variables, cause),
        effect=as_actual(variables, effect),
        on=as_actual(structure.solve(settings | {cause: actual[cause]}), effect),
        off=as_actual(structure.solve(settings | without), effect),
        necessary=float(actual_without[effect] != actual[effect]),
    )
