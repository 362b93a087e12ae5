"""Bounded learners, against the processes that they describe."""

from collections import Counter

import numpy as np
import pandas as pd
import pytest
from helpers import analysed, cleaned, simulated_learning
from scipy import stats
from scipy.special import softmax

from causalcog.api import UserError, fit_learners, learner
from causalcog.learning.devices.graphs import STATES, devices
from causalcog.learning.learners.comparison import LearnerComparison, with_own_learners
from causalcog.learning.learners.fitting import Fitter, simulate
from causalcog.learning.learners.history import histories
from causalcog.learning.learners.summary import recovery_table
from causalcog.learning.measures.interventions import chose_tests
from causalcog.tables import select

TESTED = {
    "conditions": {"a": "observations"},
    "interventions": True,
    "persistence": 0.5,
    "p_root": 0.1,
}
LEARNERS = {(one.task, one.name): one for one in with_own_learners({})}
VALUES = {
    "keep": 0.4,
    "noise": 0.3,
    "theta": 15,
    "rho": 0.6,
    "lambda_": 2,
    "omega": 1.5,
    "beta": 12,
    "gamma": 0.3,
    "eta": 4,
    "w": 0.4,
    "tau": 0.2,
    "lapse": 0.2,
}
SPACE, RUNS = devices(3), 4000


def history_of(trials, evidence="observations"):
    (found,) = histories(trials, pd.Series(evidence, trials.index), chose_tests(trials))
    return found


def at_values(people):
    return {name: np.full(people, float(value)) for name, value in VALUES.items()}


def distribution(task, name, history):
    view = history.take(slice(None), task=task, every_option=True)
    return LEARNERS[task, name].chances(view, at_values(history.person.max() + 1))


@pytest.mark.parametrize("key", LEARNERS)
@pytest.mark.parametrize("nodes", [2, 3, 4])
def test_chances_sum_to_one_and_the_fitted_ones_are_among_them(key, nodes):
    history = history_of(simulated_learning(**TESTED, participants=2, sets=2, nodes=nodes)).take(
        slice(None), task=key[0]
    )
    every = distribution(*key, history)
    np.testing.assert_allclose(every.sum(axis=1), 1, atol=1e-4)
    np.testing.assert_allclose(
        LEARNERS[key].chances(history, at_values(2)), history.pick(every), atol=1e-6
    )


def device_of(edges):
    states = [
        0 if (a, b) in edges else 1 if (b, a) in edges else 2 for a, b in ((0, 1), (0, 2), (1, 2))
    ]
    return SPACE.numbers[*states]


def ship(history, row, rng, omega=VALUES["omega"]):
    recent, at = history.likelihood[row].copy(), row
    while history.trial[at] > 1 and history.response[at - 1] == history.previous[at - 1]:
        recent *= history.likelihood[at := at - 1]
    states = SPACE.states[history.previous[row]].copy()
    for _ in range(rng.poisson(VALUES["lambda_"])):
        pair = rng.integers(3)
        options = np.array(
            [SPACE.numbers[*np.where(np.arange(3) == pair, state, states)] for state in range(3)]
        )
        weights = np.where(options < 0, 0, recent[options] ** omega)
        states[pair] = rng.choice(3, p=weights / weights.sum())
    return SPACE.numbers[*states]


def endorser(history, row, rng):
    edges = set(map(tuple, np.argwhere(SPACE.edges[history.previous[row]])))
    for i in np.flatnonzero(history.forced[row] == 1):
        for j in np.flatnonzero(history.forced[row] == 0):
            edges = edges - {(j, i)} | {(i, j)} if history.active[row, j] else edges - {(i, j)}
    return (
        device_of(edges)
        if rng.random() < VALUES["rho"] and device_of(edges) >= 0
        else history.previous[row]
    )


def win_stay(history, row, rng):
    posterior = history.likelihood[row - history.trial[row] + 1 : row + 1].prod(axis=0)
    kept = rng.random() < history.likelihood[row, history.previous[row]]
    return history.previous[row] if kept else rng.choice(25, p=posterior / posterior.sum())


def forgetful(history, row, rng):
    belief = np.full(25, 1 / 25)
    for at in range(row - history.trial[row] + 1, row + 1):
        belief = history.likelihood[at] * ((1 - VALUES["gamma"]) * belief + VALUES["gamma"] / 25)
        belief /= belief.sum()
    belief[history.previous[row]] *= VALUES["eta"]
    return rng.choice(25, p=softmax(VALUES["beta"] * belief / belief.sum()))


def edge_by_edge(history, row, rng):
    while True:
        states = SPACE.states[history.previous[row]].copy()
        for pair in np.flatnonzero(rng.random(3) >= VALUES["keep"]):
            drawn = SPACE.states[rng.choice(25, p=history.posterior[row]), pair]
            states[pair] = rng.integers(3) if rng.random() < VALUES["noise"] else drawn
        if SPACE.numbers[*states] >= 0:
            return SPACE.numbers[*states]


PROCESSES = {
    "edge_by_edge": edge_by_edge,
    "posterior_sampling": lambda history, row, rng: rng.choice(25, p=history.posterior[row]),
    "neuraths_ship": ship,
    "random_edits": lambda *given: ship(*given, omega=0),
    "simple_endorser": endorser,
    "win_stay_lose_sample": win_stay,
    "forgetful_conservative": forgetful,
    "rational": lambda history, row, rng: np.argmax(
        VALUES["theta"] * history.posterior[row] + rng.gumbel(size=25)
    ),
    "stay": lambda history, row, rng: history.response[row - 1],
}


@pytest.mark.parametrize("name", PROCESSES)
def test_chances_are_those_of_the_process(name):
    history, rng = (
        history_of(simulated_learning(**TESTED, participants=3, lapse=0)),
        np.random.default_rng(1),
    )
    later = (
        (history.trial > 2)
        & (history.forced == 1).any(axis=1)
        & (np.roll(history.response, 1) >= 0)
    )
    stayed = np.roll(history.response == history.previous, 1) & (np.roll(history.response, 2) >= 0)
    exact = distribution("judgment", name, history)
    for row in (np.flatnonzero(later & stayed)[0], np.flatnonzero(later & ~stayed)[0]):
        counts = Counter(PROCESSES[name](history, row, rng) for _ in range(RUNS))
        low, high = stats.binom.interval(1 - 1e-6, RUNS, exact[row].clip(0, 1))
        assert all(low[device] <= counts[device] <= high[device] for device in range(25))


@pytest.mark.parametrize(
    "key",
    [
        key
        for key, one in LEARNERS.items()
        if key[1] not in ("baseline", "positive_testing", "gain_and_positive_testing")
    ],
)
def test_simulated_learners_get_their_parameters_back(key):
    people, one = 40, LEARNERS[key]
    history = history_of(simulated_learning(**TESTED, participants=people, sets=100, trials=6))
    answers = simulate(one, history, at_values(people), np.random.default_rng(1))
    fit = Fitter(one, [answers], people).fit()
    for name in [*one.parameters, *["lapse"] * one.lapse]:
        # The fits are skewed, so the truth must lie near their median: a sign test at 1 in 1,500.
        assert 10 <= (fit[name] < VALUES[name]).sum() <= 30
        assert np.median(fit[name]) == pytest.approx(VALUES[name], rel=0.25)


def test_parts_give_the_same_bytes_as_the_whole(monkeypatch):
    monkeypatch.setattr("causalcog.learning.learners.comparison.BLOCK", 1200)
    comparison = LearnerComparison.of(
        simulated_learning(**TESTED, participants=6), list(LEARNERS.values())[:7]
    )
    assert len(comparison.blocks()) > 2
    parts = pd.concat((comparison.fit(part, 2) for part in range(2)), ignore_index=True)
    pd.testing.assert_frame_equal(parts, comparison.fit().reset_index(drop=True), check_exact=True)


def test_the_recovery_matrix_tells_distinct_learners_apart():
    trials = simulated_learning(**TESTED | {"persistence": 0.8}, participants=6, sets=20, lapse=0)
    comparison = LearnerComparison.of(trials, list(LEARNERS.values()), ["baseline", "stay"])
    table = select(recovery_table(comparison.recover(comparison.fit(), 2, seed=1)), task="judgment")
    assert table.query("truth == picked")["share"].min() > 0.8


def test_a_learner_of_ones_own():
    @learner(k=(0, 20))
    def sparse(history, k):
        return softmax(-k * history.devices.edges.sum(axis=(1, 2)), axis=1)

    trials = simulated_learning(**TESTED).assign(response_AC="none", response_BC="none")
    found = fit_learners(trials, learners=[sparse], fit_learners=["baseline", "sparse"])["learners"]
    assert list(select(found, task="judgment")["best_for"]) == [0, 9]
    with pytest.raises(UserError, match="Did you mean 'rational'"):
        fit_learners(trials, fit_learners=["rationale"])


def test_five_nodes_fit_what_is_affordable(tmp_path):
    trials = cleaned(
        tmp_path, simulated_learning(**TESTED, participants=1, sets=1, nodes=5), kind="learning"
    )["clean"]
    comparison = LearnerComparison.of(trials, list(LEARNERS.values()))
    assert "`fit_learners`" in comparison.left_out["judgment", "neuraths_ship"]
    assert {"stay", "simple_endorser", "information_gain"} <= set(comparison.fit()["model"])
    assert list(
        LearnerComparison.of(trials, list(LEARNERS.values()), ["rational"]).fit()["model"]
    ) == ["rational"]


def test_a_response_with_a_loop_is_not_scored():
    trials = simulated_learning(**TESTED, participants=1, sets=1).assign(
        response_AB="forward", response_AC="none", response_BC="forward"
    )
    trials.loc[1, "response_AC"] = "backward"
    fit = select(
        fit_learners(trials, fit_learners=["stay"])["learners_by_participant"], model="stay"
    ).iloc[0]
    # One change from the empty graph and two repeats: the best lapse rate solves 1 / e = 2 x .96 /
    # (1 - .96 e).
    assert (fit["trials"], fit["lapse"]) == (3, pytest.approx(1 / 2.88, abs=1e-4))


def test_two_candidates(tmp_path):
    """A chain against a common cause. Turning B on tells them apart; A barely does."""
    chain, fork = (
        {f"{p}_{k}": v for k, v in zip(["AB", "AC", "BC"], [STATES[0], *own])}
        for p, own in (("true", ("none", "forward")), ("foil", ("forward", "none")))
    )
    row = chain | fork | {k.replace("true", "response"): v for k, v in chain.items()}
    row |= {
        "forced_A": "on",
        "active_A": 1,
        "active_B": 1,
        "active_C": 1,
        "p_root": 0,
        "p_nonroot": 0,
        "p_edge": 0.8,
    }
    data = pd.DataFrame([row | {"participant": name, "set": 1, "trial": 1} for name in "pq"])
    keys = {
        "candidates": ["foil"],
        "files": [{"path": "study.csv", "constants": {"tests": "one on"}}],
    }
    analyses = (f"learning.analyses.{name}" for name in ("replay", "accuracy", "information"))
    tables, leads, _ = analysed(tmp_path, data, *analyses, kind="learning", **keys)
    assert "picked the true graph 100.0%, where chance is 50.0%" in leads[0]
    test = tables["information"].iloc[0]
    assert (test["best_test"], test["best"]) == (
        "B",
        pytest.approx(stats.entropy([0.4, 0.6], base=2) - stats.entropy([0.8, 0.2], base=2) / 2),
    )
    assert test["chosen"] < test["random"] < test["best"]


def test_a_learner_of_tests_can_read_which_nodes_each_sets():
    @learner(task="test", bias=(-5, 5))
    def single(history, bias):
        return history.softmax(bias * ((history.tests == 1).sum(1) == 1))

    data = simulated_learning(**TESTED)
    fits = fit_learners(data, learners=[single], fit_learners=["single"])["learners_by_participant"]
    one_on = data.filter(regex="^forced_").eq("on").sum(axis=1).eq(1)
    share = one_on.groupby(data["participant"]).mean()[fits["participant"]]
    # Of the 27 tests, 12 turn exactly one node on.
    np.testing.assert_allclose(fits["bias"], np.log(share / (1 - share) * 15 / 12), atol=0.02)


def test_the_report_says_what_is_assumed_of_unknown_parameters(tmp_path):
    data = simulated_learning(**TESTED).assign(p_edge="unknown")
    text = analysed(tmp_path, data, "learning.analyses.replay", kind="learning")[2]
    assert text.startswith("People were not told how strong edges are. The ideal learner takes")
