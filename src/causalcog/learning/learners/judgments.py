"""Defines the learners of which graph people answer, after Bramley and colleagues (2015, 2017).

Each returns chances of (trials, options), and takes each parameter as (trials, 1).
"""

import numpy as np

from causalcog.learning.devices.graphs import to_states
from causalcog.learning.learners.declaration import Learner, Parameter
from causalcog.learning.learners.edits import after_poisson_steps, walks
from causalcog.learning.learners.history import History
from causalcog.learning.measures.responses import with_lapses


def baseline(history: History) -> np.ndarray:
    """Guess among the answers on offer."""
    return history.uniform


def stay(history: History) -> np.ndarray:
    """Repeat the previous response."""
    return history.stay


def rational(history: History, theta: np.ndarray) -> np.ndarray:
    """Answer by a softmax of the ideal learner's posterior, with inverse temperature `theta`."""
    return history.softmax(theta * history.posterior)


def posterior_sampling(history: History) -> np.ndarray:
    """Draw a graph from the ideal learner's posterior."""
    return history.pick(history.posterior)


def edge_by_edge(history: History, keep: np.ndarray, noise: np.ndarray) -> np.ndarray:
    """Keep each pair's last state with chance `keep`, or draw it from the posterior's marginal.

    A share `noise` of those draws are guesses. A graph with a loop is drawn again.
    """
    states = history.devices.indicators
    marginals = history.once("marginals", lambda: history.posterior @ states)
    chances = keep * states[history.previous] + (1 - keep) * with_lapses(marginals, noise)
    return history.softmax(np.log(chances.clip(1e-300)) @ states.T)


def win_stay_lose_sample(history: History) -> np.ndarray:
    """Keep the previous response as often as it predicts this trial, or sample the posterior."""
    keep = np.take_along_axis(history.likelihood * history.candidates, history.previous[:, None], 1)
    return keep * history.stay + (1 - keep) * history.pick(history.posterior)


def simple_endorser(history: History, rho: np.ndarray) -> np.ndarray:
    """With chance `rho`, link the nodes forced on to those that then activated, or else stay."""
    return (
        rho * (history.options == history.once("endorsed", lambda: _endorsed(history))[:, None])
        + (1 - rho) * history.stay
    )


def _endorsed(history: History) -> np.ndarray:
    """Return the previous response, with edges from each node forced on to just the active free
    ones.

    Where that would make a loop, the response is left as it was.
    """
    tested = (history.forced == 1)[:, :, None] & (history.forced == 0)[:, None, :]
    drawn = tested & history.active[:, None, :]
    edges = history.devices.edges[history.previous] & ~tested & ~drawn.mT | drawn
    first, second = np.triu_indices(history.devices.nodes, 1)
    edited = history.devices.find(to_states(edges[:, first, second], edges[:, second, first]))
    return np.where(edited < 0, history.previous, edited)


def neuraths_ship(history: History, lambda_: np.ndarray, omega: np.ndarray) -> np.ndarray:
    """Edit the previous response an edge at a time, for `lambda_` steps on average.

    Each step favours the graphs that explain the recent evidence, more strongly as `omega` grows.
    """
    return after_poisson_steps(history.once("walks", lambda: walks(history, omega), omega), lambda_)


def random_edits(history: History, lambda_: np.ndarray) -> np.ndarray:
    """Edit the previous response as Neurath's ship does, but without regard to the evidence."""
    return neuraths_ship(history, lambda_, np.zeros_like(lambda_))


def forgetful_conservative(
    history: History, beta: np.ndarray, gamma: np.ndarray, eta: np.ndarray
) -> np.ndarray:
    """Answer by a softmax, with inverse temperature `beta`, of a belief that fades.

    Before each trial a share `gamma` of the belief returns to the prior. After a set's first trial,
    the belief in the previous response is weighted by `eta`.
    """
    belief, rows = (
        history.once("belief", lambda: _forgetful(history, gamma), gamma),
        np.arange(len(beta)),
    )
    held = belief[rows, history.previous, None]
    extra = held * (eta - 1) * (history.trial > 1)[:, None]
    scale = beta / (1 + extra).clip(1e-300)
    values = scale * belief
    values[rows, history.previous] += (scale * extra)[:, 0]
    return history.softmax(values)


def _forgetful(history: History, gamma: np.ndarray) -> np.ndarray:
    """Return the fading belief after each trial, as (trials, devices)."""
    prior = history.once(
        "prior", lambda: history.candidates / history.candidates.sum(axis=1, keepdims=True)
    )
    belief = np.empty_like(prior)
    for trial in range(1, history.trial.max() + 1):
        rows = np.flatnonzero(history.trial == trial)
        own = prior[rows]
        if trial > 1:
            own *= gamma[rows]
            own += (1 - gamma[rows]) * belief[rows - 1]
        own *= history.likelihood[rows]
        belief[rows] = own / own.sum(axis=1, keepdims=True)
    return belief


def _needs_every_graph(history: History) -> str | None:
    return (
        None if history.candidates.all() else "it edits graphs, and people chose among candidates"
    )


def _needs_interventions(history: History) -> str | None:
    seen = (history.forced == 1).any() and (history.test >= 0).any()
    return None if seen else "it needs interventions with seen outcomes"


def _needs_a_graph_to_keep(history: History) -> str | None:
    if history.trial.max() > 1 or history.candidates[:, -1].any():
        return None
    return "nobody has an answer to stay with, which makes it posterior sampling"


def needs_several_trials(history: History) -> str | None:
    """Return the reason to leave a learner out if no set has a second trial, or else None."""
    return None if history.trial.max() > 1 else "it needs several trials in a set"


STEPS = Parameter(0, 500, (0.1, 0.4, 1, 2, 5, 15, 100))
LEARNERS = [
    Learner(baseline, {}, lapse=False),
    Learner(stay, {}, why_not=needs_several_trials),
    Learner(rational, {"theta": Parameter(0, 1000, (1, 4, 12, 35, 100, 300, 900))}, costly=True),
    Learner(posterior_sampling, {}),
    Learner(win_stay_lose_sample, {}, why_not=_needs_a_graph_to_keep, simpler="posterior_sampling"),
    Learner(
        edge_by_edge,
        {"keep": Parameter(0, 1, (0.4,)), "noise": Parameter(0, 1, (0.1, 0.5, 0.9))},
        lapse=False,
        costly=True,
        why_never=_needs_every_graph,
    ),
    Learner(
        simple_endorser,
        {"rho": Parameter(0, 1, (0.5,))},
        why_not=_needs_interventions,
        why_never=_needs_every_graph,
    ),
    Learner(random_edits, {"lambda_": STEPS}, costly=True, why_never=_needs_every_graph),
    Learner(
        neuraths_ship,
        {"lambda_": STEPS, "omega": Parameter(0, 500, (0, 0.02, 0.4, 1, 2, 4, 9, 25, 80, 500))},
        costly=True,
        profiled="omega",
        why_never=_needs_every_graph,
    ),
    Learner(
        forgetful_conservative,
        {
            "gamma": Parameter(0, 1, (0.001, 0.1, 0.5, 0.97)),
            "beta": Parameter(0, 1000, (2, 6, 20, 100)),
            "eta": Parameter(0, 10**6, (0.3, 2, 10, 100, 10**4)),
        },
        lapse=False,
        costly=True,
        why_not=needs_several_trials,
    ),
]
