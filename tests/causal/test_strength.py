from collections import Counter
from itertools import product
from math import log, prod, sqrt

import numpy as np
import pytest
from helpers import expected
from hypothesis import given
from hypothesis import strategies as st

from causalcog.api import UserError, predict
from causalcog.causal.predict import MEASURES

inside = st.floats(0.01, 0.99)


def at(structure, c, a, **options):
    return predict(structure, c, a, **options).set_index("model")


@given(inside, inside)
def test_closed_forms(c, a):
    conjunctive = [a, a, (1 - c) * a, 1 - c + c * a, sqrt((1 - c) * a / (1 - c * a))]
    disjunctive = [1 - a, 1, (1 - c) * (1 - a), c, sqrt((1 - a) * c / (c + a - c * a))]
    assert list(at("conjunctive", c, a)["mean"]) == pytest.approx(conjunctive)
    assert list(at("disjunctive", c, a)["mean"]) == pytest.approx(disjunctive)


@given(inside, inside)
def test_uncertainty_of_a_coin(c, a):
    p = 1 - c + c * a
    sd = sqrt(p * (1 - p))
    measures = [p, sd**2, sd, sd / p, -p * log(p) - (1 - p) * log(1 - p)]
    found = at("conjunctive", c, a).loc["necessity_sufficiency", list(MEASURES)]
    assert list(found) == pytest.approx(measures)


def test_limits_at_zero_and_one():
    for key, rows in expected("boundary_values").groupby(["structure", "p_focal", "p_alternate"]):
        found = at(*key).loc[rows["model"], list(MEASURES)]
        np.testing.assert_allclose(found, rows[list(MEASURES)], atol=1e-7, err_msg=str(key))


@pytest.mark.parametrize("row", list(expected("strength_values").itertuples()))
def test_values_of_the_causaljudgment_package(row):
    chances = {pair[0]: float(pair[2:]) for pair in row.probabilities.split()}
    focal = chances.pop(row.cause)
    other, alternate = chances.popitem()
    structure = {
        "equations": row.equations,
        "actual": {pair[0]: int(pair[2]) for pair in row.actual.split()},
        "cause": row.cause,
        "p_alternate": other,
        "probabilities": chances,
    }
    found = at(structure, focal, alternate, stability=row.stability).loc[row.model, "mean"]
    assert found == pytest.approx(row.expected, abs=1e-6)


@given(inside, inside, inside, inside)
def test_an_absent_cause_against_brute_force(c, a, b, stability):
    structure = {
        "equations": ["M = A and not C", "E = M + B - C >= 1"],
        "actual": {"C": 0, "B": 0, "E": 1},
        "cause": "C",
        "p_alternate": "A",
        "probabilities": {"B": b},
        "stability": {"A": stability},
    }
    chances, kappas = (c, stability + (1 - stability) * a, b), Counter()
    for world in product((0, 1), repeat=3):
        effect = [(world[1] and not cause) + world[2] - cause >= 1 for cause in (0, 1)]
        kappas[effect[0] - effect[1]] += prod(p if x else 1 - p for p, x in zip(chances, world))
    found = at(structure, c, a).loc["delta_p"]
    assert found["mean"] == pytest.approx(sum(k * p for k, p in kappas.items()))
    assert found["entropy"] == pytest.approx(-sum(p * log(p) for p in kappas.values()))


def test_decimal_weights_meet_their_threshold():
    structure = {"equations": "E = 0.7 * C + 0.1 * A >= 0.8", "cause": "C", "p_alternate": "A"}
    assert at(structure, 0.3, 0.6).equals(at("conjunctive", 0.3, 0.6))


def test_a_model_of_ones_own():
    def surprise(worlds):
        return worlds.on - worlds.chance(worlds.effect)

    found = at("conjunctive", 0.3, 0.6, models=[surprise]).loc["surprise"]
    assert [found["mean"], found["variance"]] == pytest.approx([0.6 - 0.18, 0.24])


def test_a_model_that_would_be_lost_is_refused():
    with pytest.raises(UserError, match="a name of its own"):
        at("conjunctive", 0.3, 0.6, models=[lambda w: w.on, lambda w: w.off])
    with pytest.raises(UserError, match="returned nothing"):
        at("conjunctive", 0.3, 0.6, models=[lambda w: None])


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"equations": ["E = C and M", "M = E or A"]}, "cycle"),
        ({"equations": "E = C and A and Typo"}, "'Typo' has no equation"),
        ({"cause": "c"}, "Did you mean 'C'"),
        ({"actual": {"E": 0}}, "the equations give E = 1"),
        ({"equations": "E = C + A"}, "not always 0 or 1"),
        ({"equations": "E = C and A and len('x')"}, "is not allowed"),
        ({"equations": "E = C and A.real"}, "is not allowed"),
        ({"equations": "E = C ** A"}, "is not allowed"),
        ({"equations": "import os"}, "not an equation"),
        ({"equations": ["E = C and A", "F = C"]}, "which variable is the `effect`"),
        ({"equations": "E = C and A" + "".join(f" and V{n}" for n in range(15))}, "limit is 16"),
    ],
)
def test_bad_structures(change, message):
    with pytest.raises(UserError, match=message):
        at({"equations": "E = C and A", "cause": "C", "p_alternate": "A"} | change, 0.5, 0.5)


def test_effect_size_draws_a_cause_with_an_equation_afresh():
    structure = {"equations": ["C = A or B", "E = A or C"], "actual": {"B": 0}, "cause": "C"}
    found = at(structure | {"p_focal": "A", "p_alternate": "B"}, 0.5, 0.5, stability=0.7)
    cause, effect = 1 - 0.15 * 0.85, 1 - 0.15 * 0.15 * 0.85
    by_hand = 0.15 * sqrt(cause * (1 - cause) / (effect * (1 - effect)))
    assert (
        found.loc["effect_size", "mean"] == pytest.approx(by_hand) == pytest.approx(0.365, abs=5e-4)
    )


def test_one_cause_is_a_structure():
    assert at({"equations": "E = C", "cause": "C"}, 0.3, 0.5).loc[
        "crediting", "mean"
    ] == pytest.approx(0.7)
