"""Simulates a learning experiment from a seed: devices, events, explanations and noisy learners."""

import numpy as np
import pandas as pd

from causalcog.errors import UserError
from causalcog.learning.devices import explanations
from causalcog.learning.devices.events import spread
from causalcog.learning.devices.graphs import STATES, devices
from causalcog.learning.learners.ideal import BELIEFS, RESPONSES, respond
from causalcog.learning.measures.responses import NO_EDGE, draw_states, with_lapses
from causalcog.learning.trials import code_trials
from causalcog.study.columns import NODES, PARAMETERS, pair_names, per_node, per_pair
from causalcog.study.simulations import LearningSimulation

FREE, ON, OFF = range(3)


def run_devices(
    edges: np.ndarray, forced: np.ndarray, settings: LearningSimulation, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Run each graph once, and return its active nodes and its paths of working edges.

    `edges` and the paths are (events, from, to). The active nodes are (events, nodes), as is
    `forced`, which holds FREE, ON or OFF.
    """
    p_self = np.where(edges.any(axis=1), settings.p_nonroot, settings.p_root)
    self_active = np.where(forced == FREE, rng.random(p_self.shape) < p_self, forced == ON)
    listening = ~self_active & (forced == FREE)
    working = edges & (rng.random(edges.shape) < settings.p_edge) & listening[:, None, :]
    return spread(self_active, working)


def explain(active: np.ndarray, paths: np.ndarray, rng: np.random.Generator) -> pd.DataFrame:
    """Return one true explanation of each event, chosen uniformly, or an empty row if it has none.

    `active` and `paths` are as `run_devices` returns them.
    """
    count, nodes = active.shape
    alike = (active[:, :, None] == active[:, None, :]) & ~np.eye(nodes, dtype=bool)
    x, y = np.divmod(
        np.where(alike, rng.random(alike.shape), -1).reshape(count, -1).argmax(1), nodes
    )
    event, names = np.arange(count), np.array(list(NODES))
    given = {
        "explanation_x": names[x],
        "explanation_y": names[y],
        "explanation_active": active[event, x].astype(float),
        "explanation_positive": paths[event, x, y].astype(float),
    }
    return pd.DataFrame(given).where(pd.Series(alike.any(axis=(1, 2))), axis=0)


def choose_devices(settings: LearningSimulation, rng: np.random.Generator) -> np.ndarray:
    """Return a device for each set of each participant.

    Each participant meets the types of device in turn, in an order of their own.
    """
    types = devices(settings.nodes).types
    by_type = np.argsort(types, kind="stable")
    _, starts, sizes = np.unique(types[by_type], return_index=True, return_counts=True)
    orders = rng.permuted(np.tile(np.arange(len(sizes)), (settings.participants, 1)), axis=1)
    chosen = orders[:, np.arange(settings.sets) % len(sizes)].ravel()
    return by_type[starts[chosen] + rng.integers(sizes[chosen])]


def simulate(settings: LearningSimulation) -> pd.DataFrame:
    """Return the raw data of a simulated experiment, with a row for each trial.

    As in Nam et al.'s files, every row stores all of the evidence, whether or not it was shown.
    """
    rng, nodes, space = (
        np.random.default_rng(settings.seed),
        settings.nodes,
        devices(settings.nodes),
    )
    explained = set(settings.conditions.values()) != {"observations"}
    if explained and nodes > explanations.MAX_NODES:
        raise UserError(f"Explanations work for at most {explanations.MAX_NODES} nodes.")

    shape = settings.participants, settings.sets, settings.trials
    person, set_number, trial = np.indices(shape).reshape(3, -1)
    device = np.repeat(choose_devices(settings, rng), settings.trials)
    forced = np.full((len(trial), nodes), FREE)
    if settings.interventions:
        forced = rng.choice([FREE, ON, OFF], forced.shape, p=[0.6, 0.3, 0.1])
    active, paths = run_devices(space.edges[device], forced, settings, rng)

    conditions = np.array(list(settings.conditions))
    trials = pd.DataFrame(
        {
            "participant": np.char.add("sim", (person + 1).astype(str)),
            "condition": conditions[(person + set_number * settings.within) % len(conditions)],
            "set": set_number + 1,
            "trial": trial + 1,
            **{name: getattr(settings, name) for name in PARAMETERS},
        }
    )
    trials[per_pair("true", nodes)] = np.array(STATES)[space.states[device]]
    trials[per_node("active", nodes)] = active.astype(int)
    if settings.interventions:
        trials[per_node("forced", nodes)] = np.array(["", "on", "off"])[forced]
    if explained:
        trials = trials.join(explain(active, paths, rng))

    room = min(settings.lapse, 1 - settings.lapse)
    lapse = settings.lapse + rng.uniform(-room, room, settings.participants)
    responses = np.empty((len(trials), space.states.shape[1]), dtype=int)
    for condition, rows in trials.groupby("condition"):
        coded = code_trials(rows, nodes, settings.conditions[condition])
        ideal = np.empty((len(rows), len(pair_names(coded.nodes)), len(RESPONSES)))
        respond(coded, device[rows.index], ideal)
        beliefs = ideal[..., : len(BELIEFS)]
        own_lapse = lapse[person[rows.index], None, None]
        responses[rows.index] = draw_states(with_lapses(beliefs, own_lapse), rng)
    if settings.persistence:
        own = rng.beta(
            8 * settings.persistence, 8 * (1 - settings.persistence), settings.participants
        )
        stays = rng.random(responses.shape) < own[person, None]
        for rows in (np.flatnonzero(trial == number) for number in range(settings.trials)):
            before = np.where(trial[rows, None] > 0, responses[rows - 1], NO_EDGE)
            responses[rows] = np.where(stays[rows], before, responses[rows])
    trials[per_pair("response", nodes)] = np.array(STATES)[responses]
    return trials
