"""Works out how much each test would be expected to teach a learner who holds a belief."""

from functools import lru_cache

import numpy as np
from scipy.special import entr

from causalcog.learning.devices.events import Setting, observation_likelihood
from causalcog.learning.devices.options import all_tests


def outcome_tables(free: tuple[Setting, ...]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return three arrays on the outcomes of all tests, under the settings in `free`.

    They are P(outcome | setting, device), as (outcomes, settings, devices); the row at which each
    test's outcomes start; and each test's entropy under the first setting, as (tests, devices).
    """
    rows, starts = list[list[np.ndarray]](), []
    for on, off in all_tests(free[0].nodes):
        tests = [one._replace(forced_on=on, forced_off=off) for one in free]
        starts.append(len(rows))
        states = (state for state in range(2 ** free[0].nodes) if state & (on | off) == on)
        rows += [[observation_likelihood(test, state) for test in tests] for state in states]
    outcomes = np.array(rows)
    return outcomes, np.array(starts), np.add.reduceat(entr(outcomes[:, 0]), starts)


# A table for five nodes, or over unknown parameters, takes hundreds of MB.
_small_tables, _large_table = (lru_cache(size)(outcome_tables) for size in (32, 1))


def expected_gains(free: tuple[Setting, ...], belief: np.ndarray) -> np.ndarray:
    """Return the mutual information between device and activations in bits, as (beliefs, tests).

    `free` holds the trial's settings with no node forced. There are several if parameters are
    unknown. `belief` is (beliefs, settings, devices).
    """
    outcomes, starts, noise = (
        _small_tables if len(free) == 1 and free[0].nodes < 5 else _large_table
    )(free)
    if len(free) == 1:
        predicted, expected_noise = belief[:, 0] @ outcomes[:, 0].T, belief[:, 0] @ noise.T
    else:
        joint = belief.transpose(2, 0, 1) @ outcomes.transpose(
            2, 1, 0
        )  # (devices, beliefs, outcomes)
        predicted = joint.sum(axis=0)
        expected_noise = np.add.reduceat(entr(joint).sum(axis=0), starts, axis=1)
        expected_noise -= entr(belief.sum(axis=1)).sum(axis=1, keepdims=True)
    return (np.add.reduceat(entr(predicted), starts, axis=1) - expected_noise).clip(0) / np.log(2)
