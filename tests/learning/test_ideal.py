from itertools import combinations, compress, permutations, product

import numpy as np
import pandas as pd
import pytest
from helpers import simulated_learning
from hypothesis import given
from hypothesis import strategies as st
from scipy import integrate, stats

from causalcog.api import UserError, posterior
from causalcog.learning.analyses.asymptotes.tables import limits
from causalcog.learning.devices import explanations
from causalcog.learning.devices.events import Setting, events, joint_table, observation_likelihood
from causalcog.learning.devices.graphs import devices, from_bits
from causalcog.learning.devices.information import expected_gains
from causalcog.learning.devices.options import all_tests
from causalcog.learning.learners.ideal import BELIEFS, replay
from causalcog.learning.measures.interventions import information_gain
from causalcog.learning.simulate import FREE, OFF, ON, explain, run_devices
from causalcog.study.simulations import LearningSimulation

PAPER = Setting(3, 0.5, 0.1, 0.9)
chance = st.floats(0.05, 0.95)


def test_counts_of_graphs_and_their_types():
    assert [len(devices(n)) for n in (2, 3, 4, 5)] == [3, 25, 543, 29281]
    assert [len(set(devices(n).types)) for n in (2, 3, 4, 5)] == [2, 6, 31, 302]  # OEIS A003087


def solve(self_active, working, setting):
    state = [False] * 3
    for _ in range(3):
        state = [
            setting.get(y, self_active[y] or any(working[x][y] and state[x] for x in range(3)))
            for y in range(3)
        ]
    return state


def subsets(items):
    return (chosen for size in range(len(items) + 1) for chosen in combinations(items, size))


def halpern_pearl(self_active, working, x, y):
    """Condition AC2 of Halpern and Pearl (2005), by trying every contingency."""
    actual, rest = solve(self_active, working, {}), [n for n in range(3) if n not in (x, y)]
    for held in subsets(rest):
        for values in product((False, True), repeat=len(held)):
            contingency = dict(zip(held, values))
            if solve(self_active, working, contingency | {x: not actual[x]})[y] == actual[y]:
                continue
            if all(
                solve(
                    self_active,
                    working,
                    {n: contingency[n] for n in some} | {n: actual[n] for n in (x, *frozen)},
                )[y]
                == actual[y]
                for some in subsets(held)
                for frozen in subsets([n for n in rest if n not in held])
            ):
                return True
    return False


def raw_events():
    for device, edges in enumerate(devices(3).edges):
        for own, works in product(product((False, True), repeat=3), subsets(np.argwhere(edges))):
            working = np.zeros((3, 3), dtype=bool)
            for edge in works:
                working[*edge] = True
            yield device, np.array(own), working


def test_explanations_are_halpern_pearl_causes():
    every, but_for_differs = events(3), 0
    assert len(list(raw_events())) == 872
    for device, own, working in raw_events():
        same = (every.working == working & ~own).all(axis=(1, 2)) & (every.device == device)
        (event,) = np.flatnonzero(same & (every.self_active == own).all(axis=1))
        active, paths = every.active[event], every.paths[event]
        assert list(active) == solve(own, working, {})
        for x, y in permutations(range(3), 2):
            if active[x] == active[y]:
                assert paths[x, y] == halpern_pearl(own, working, x, y)
                but_for = solve(own, working, {x: not active[x]})[y] != active[y]
                but_for_differs += but_for != paths[x, y]
    assert but_for_differs == 36


@given(st.integers(2, 4), chance, chance, chance, st.integers(0, 15), st.integers(0, 15))
def test_events_add_up_to_the_noisy_or(nodes, root, nonroot, edge, on, off):
    setting = Setting(nodes, root, nonroot, edge, on % 2**nodes, (off & ~on) % 2**nodes)
    direct = [observation_likelihood(setting, state) for state in range(2**nodes)]
    np.testing.assert_allclose(joint_table(setting).sum(axis=1), direct, atol=1e-12)
    np.testing.assert_allclose(np.sum(direct, axis=0), 1)


@pytest.mark.parametrize(
    "forced", [(FREE,) * 3, (FREE, ON, FREE), (OFF, FREE, FREE, FREE), (FREE, FREE)]
)
def test_simulated_frequencies_match_the_tables(forced):
    nodes, runs, rng = len(forced), 20_000, np.random.default_rng(1)
    setting = Setting(
        nodes, 0.5, 0.1, 0.9, *(int(from_bits(np.equal(forced, v))) for v in (ON, OFF))
    )
    for device in rng.choice(len(devices(nodes)), 3, replace=False):
        edges = np.repeat(devices(nodes).edges[[device]], runs, axis=0)
        active, paths = run_devices(edges, np.tile(forced, (runs, 1)), LearningSimulation(), rng)
        said = explain(active, paths, rng)
        x, y = (pd.Index(list("ABCD")).get_indexer(said.iloc[:, n]) for n in (0, 1))
        code = explanations.encode(nodes, x, y, said.iloc[:, 2], said.iloc[:, 3])
        code = code.fillna(explanations.none_true(nodes)).astype(int)
        exact = joint_table(setting)[:, :, device]
        counts = np.zeros_like(exact)
        np.add.at(counts, (from_bits(active), code), 1)
        assert not counts[exact == 0].any()
        low, high = stats.binom.interval(1 - 1e-6, runs, exact)
        assert ((low <= counts) & (counts <= high)).all()


def test_bayes_by_hand():
    # Forcing A on and seeing B on: A>B gives 1 - .9 * .1, and the others B's own .1 or .5.
    found = posterior([{"forced_on": "A", "active": "AB"}], nodes=2).devices
    likelihoods = np.array([0.91, 0.5, 0.5])
    np.testing.assert_allclose(
        found[["A>B", "B>A", "unconnected"]], likelihoods / likelihoods.sum()
    )
    np.testing.assert_allclose(posterior([]).edges, [[0.32, 0.32, 0.36]] * 3)


@pytest.mark.parametrize(
    ("trials", "message"),
    [
        ([{"active": "AD"}], "'D' is not one of the nodes"),
        (
            [{"explanation": ("A", "B", True, True)}, {"explanation": ("B", "A", True, True)}],
            "trial 2",
        ),
        ([{"activ": "A"}], "Did you mean 'active'"),
    ],
)
def test_posterior_refuses(trials, message):
    with pytest.raises(UserError, match=message):
        posterior(trials)


def test_replay_of_uneven_sets_equals_one_set_at_a_time():
    trials = simulated_learning(nodes=4, interventions=True, conditions={"a": "both"}, sets=2)
    trials = trials[trials["trial"] <= 1 + trials.index // 4 % 4].reset_index(drop=True)
    found = replay(trials).query("evidence == 'both'").groupby(["participant", "set"])
    for key, rows in trials.groupby(["participant", "set"]):
        history = [
            {
                "active": "".join(n for n in "ABCD" if row[f"active_{n}"]),
                **{
                    f"forced_{v}": "".join(n for n in "ABCD" if row[f"forced_{n}"] == v)
                    for v in ("on", "off")
                },
                "explanation": tuple(row.filter(like="explanation_")),
            }
            for _, row in rows.iterrows()
        ]
        np.testing.assert_allclose(
            found.get_group(key).tail(6)[BELIEFS], posterior(history, nodes=4).edges
        )


def test_information_gain_is_the_expected_fall_in_entropy():
    belief = np.random.default_rng(1).dirichlet(np.ones(25))
    for (on, off), gain in zip(
        all_tests(3), expected_gains((PAPER,), belief[None, None])[0], strict=True
    ):
        test = PAPER._replace(forced_on=on, forced_off=off)
        joints = [belief * observation_likelihood(test, state) for state in range(8)]
        after = sum(joint.sum() * stats.entropy(joint, base=2) for joint in joints if joint.sum())
        assert gain == pytest.approx(stats.entropy(belief, base=2) - after, abs=1e-12)


def test_each_trial_gets_the_gain_of_its_own_test():
    settings = {"participants": 1, "sets": 1, "conditions": {"active": "observations"}}
    active = simulated_learning(**settings, interventions=True)
    passive = simulated_learning(**settings).assign(condition="passive", participant="other")
    found = information_gain(pd.concat([active, passive], ignore_index=True))
    assert set(found["condition"]) == {"active"}
    history, names = [], [devices(3).name(device) for device in range(25)]
    for (_, row), chosen in zip(active.iterrows(), found["chosen"], strict=True):
        on, off = ((row.filter(like="forced_") == value).to_numpy() for value in ("on", "off"))
        gains = expected_gains((PAPER,), posterior(history).devices[names].to_numpy()[None, None])[
            0
        ]
        assert chosen == pytest.approx(
            dict(zip(all_tests(3), gains))[from_bits(on), from_bits(off)]
        )
        seen = {"forced_on": on, "forced_off": off, "active": row.filter(like="active_") == 1}
        history.append({key: "".join(compress("ABC", flags)) for key, flags in seen.items()})


def test_asymptotes():
    found = {devices(3).type_name(d): limits(PAPER, "observations", d) for d in range(25)}
    ceilings = {"separate": 1, "pair": 5 / 6, "chain": 2 / 3, "common_cause": 7 / 9}
    ceilings |= {"common_effect": 1, "skip": 1 / 2}
    assert {name: one["independences_only"] for name, one in found.items()} == pytest.approx(
        ceilings
    )
    assert {one["known_parameters"] for one in found.values()} == {1}
    assert min(one["least_kl"] for one in found.values()) == pytest.approx(0.00053, abs=5e-6)


def test_unknown_parameters_are_integrated_out_within_a_set():
    trials = simulated_learning(participants=1, sets=1, nodes=2, conditions={"a": "observations"})
    states = trials["active_A"] + 2 * trials["active_B"]

    def likelihood(rate, strength, device):
        return np.prod(
            [observation_likelihood(Setting(2, rate, rate, strength), s)[device] for s in states]
        )

    marginal = np.array(
        [integrate.dblquad(likelihood, 0, 1, 0, 1, [device])[0] for device in range(3)]
    )
    found = replay(trials.assign(p_root="unknown", p_nonroot="unknown", p_edge="unknown"))
    np.testing.assert_allclose(found[BELIEFS].iloc[-1], marginal / marginal.sum())


def test_gain_with_an_unknown_strength_is_about_the_device_alone():
    settings = tuple(Setting(2, 0.1, 0.1, strength) for strength in (0.2, 0.9))
    belief = np.random.default_rng(1).dirichlet(np.ones(6)).reshape(2, 3)
    for (on, off), gain in zip(
        all_tests(2), expected_gains(settings, belief[None])[0], strict=True
    ):
        tests = [one._replace(forced_on=on, forced_off=off) for one in settings]
        joints = [
            sum(b * observation_likelihood(t, s) for b, t in zip(belief, tests)) for s in range(4)
        ]
        after = sum(joint.sum() * stats.entropy(joint, base=2) for joint in joints if joint.sum())
        assert gain == pytest.approx(stats.entropy(belief.sum(axis=0), base=2) - after, abs=1e-12)
