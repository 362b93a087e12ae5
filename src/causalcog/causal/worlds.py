"""Every counterfactual world of a scenario, weighted for many cells at once."""

from dataclasses import dataclass, replace

import numpy as np

from causalcog.causal.scenario import Scenario

# A probability and its complement are floored separately, then only added and multiplied.
# That takes the limit at 0 and 1, with all such probabilities approaching together.
FLOOR = 1e-24


@dataclass(frozen=True)
class Worlds:
    """The counterfactual worlds, as a theory sees them. Arrays over worlds hold 0 or 1.

    A cell is one setting of the probabilities, and only `weights` differs between cells.
    """

    weights: np.ndarray  # (cells, worlds): how often each world is sampled
    variables: dict[str, np.ndarray]  # each variable's value
    cause: np.ndarray  # the cause takes its actual value
    effect: np.ndarray  # the effect takes its actual value
    on: np.ndarray  # the effect does, once the cause is set to its actual value
    off: np.ndarray  # the effect does, once the cause is set to the other value
    necessary: float  # in the actual world, the effect depended on the cause

    def chance(self, event: np.ndarray) -> np.ndarray:
        """Return the probability of an event, which is 0 or 1 in each world, as (cells, 1)."""
        return self.weights @ event[:, None]

    def sd(self, event: np.ndarray) -> np.ndarray:
        """Return the standard deviation of an event, which is 0 or 1 in each world, as (cells,
        1)."""
        return np.sqrt(self.chance(event) * self.chance(1 - event))


def enumerate_worlds(scenario: Scenario) -> Worlds:
    """Return a scenario's worlds with no weights. `weighted` adds those, from the probabilities."""
    structure, actual = scenario.structure, scenario.actual
    cause, effect = scenario.cause, scenario.effect
    settings = structure.all_settings()
    count = 2 ** len(settings)

    def as_actual(values: dict, name: str) -> np.ndarray:
        return np.broadcast_to(values[name] == actual[name], count).astype(float)

    variables = structure.solve(settings)
    without = {cause: 1 - actual[cause]}
    actual_without = structure.solve({name: actual[name] for name in settings} | without)
    return Worlds(
        weights=np.empty((0, count)),
        variables=variables,
        cause=as_actual(variables, cause),
        effect=as_actual(variables, effect),
        on=as_actual(structure.solve(settings | {cause: actual[cause]}), effect),
        off=as_actual(structure.solve(settings | without), effect),
        necessary=float(actual_without[effect] != actual[effect]),
    )


def merged(worlds: Worlds) -> tuple[Worlds, list[np.ndarray]]:
    """Keep one world of each kind, for theories that read no `variables` and only sum weights.

    Also return a matrix for each exogenous variable, for `weighted`. It joins the settings so far
    that the remaining variables cannot tell apart, so the cost need not double with each.
    """
    events = ("cause", "effect", "on", "off")
    code = sum(getattr(worlds, name) * 2**bit for bit, name in enumerate(events))
    _, first, kind = np.unique(code, return_index=True, return_inverse=True)
    joins: list[np.ndarray] = []
    while len(kind) > 1:  # from the last variable, which varies slowest
        count, (absent, present) = kind.max() + 1, kind.reshape(2, -1)
        pairs, kind = np.unique(absent * count + present, return_inverse=True)
        joins.insert(0, np.eye(count)[np.concatenate(np.divmod(pairs, count))])
    kept = {name: getattr(worlds, name)[first] for name in events}
    return replace(worlds, variables={}, **kept), joins


def weighted(
    worlds: Worlds,
    joins: list[np.ndarray],
    actual: np.ndarray,
    chances: np.ndarray,
    stability: np.ndarray,
) -> Worlds:
    """Return the worlds with their weights. A variable keeps its actual value with the probability
    `stability`, and is otherwise drawn afresh.

    `joins` is empty unless the worlds are `merged`. `actual` has a value for each exogenous
    variable, and `chances` and `stability` are (cells, exogenous variables).
    """
    absent = np.maximum(stability * (1 - actual) + (1 - stability) * (1 - chances), FLOOR)
    present = np.maximum(stability * actual + (1 - stability) * chances, FLOOR)
    weights = np.ones((len(chances), 1))
    for variable in range(len(actual)):
        weights = np.hstack([weights * absent[:, [variable]], weights * present[:, [variable]]])
        weights = weights @ joins[variable] if joins else weights
    return replace(worlds, weights=weights)
