"""The one model behind effects and questions, against R, closed forms and known effects."""

import numpy as np
import pandas as pd
import pytest
from helpers import expected
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from causalcog.api import ask
from causalcog.stats import regression
from causalcog.stats.clustered import Means
from causalcog.stats.factorial import cells_of
from validation.reading import answer

CLUB_SANDWICH = expected("club_sandwich")


def answered(data, effect, adjust_for=(), **keys):
    question = {"effect": effect, "adjust_for": list(adjust_for)}
    return ask(data, [question], **keys)["questions"].iloc[0]


def as_r_had_it(design):
    rows = expected("club_sandwich_trials")
    rows = rows if "vignettes" in design else rows.drop(columns="vignette")
    kept = {"between": "trial == 1", "skipping": "not skipped"}.get(design.split()[0], "trial <= 3")
    factors = ["b"] if "between" in design else ["a"] if "within" in design else ["a", "b"]
    return rows.query(kept), {"factors": factors, "covariates": ["age", "rt"]}


@pytest.mark.parametrize(
    "wanted", CLUB_SANDWICH.to_dict("records"), ids=lambda one: f"{one['design']}, {one['effect']}"
)
def test_against_club_sandwich(wanted):
    rows, keys = as_r_had_it(wanted["design"])
    found = answered(rows, wanted["effect"], ["age"] * ("held" in wanted["design"]), **keys)
    for name in ("F", "df_error", "estimate", "se"):
        assert found[name] == pytest.approx(wanted[name], rel=2e-3, nan_ok=True), name


def test_the_shortcuts_for_large_data_come_close(monkeypatch):
    rng, person = np.random.default_rng(1), np.repeat(np.arange(300), 6)
    labels = {"a": rng.choice(list("pqr"), 1800), "b": np.where(person < 60, "p", "q")}
    data = pd.DataFrame({"participant": person, **labels, "vignette": rng.integers(5, size=1800)})
    data["judgment"] = rng.random(300)[person] / 2 + rng.random(1800) / 2
    questions = [{"effect": one} for one in ("a", "b", "a:b")]
    exact = ask(data, questions, factors=["a", "b"])["questions"]
    monkeypatch.setattr(regression, "MAX_CELLS", 0)
    rough = ask(data, questions, factors=["a", "b"])["questions"]
    assert not rough["df_error"].equals(exact["df_error"])
    assert list(rough["p"]) == pytest.approx(list(exact["p"]), abs=0.005)


def test_one_answer_a_person_gives_welchs_statistic_and_two_the_paired_test():
    p, q = np.random.default_rng(1).random((2, 15)) * [[1], [0.4]]
    data = pd.DataFrame({"participant": range(30), "a": np.repeat(["p", "q"], 15)})
    data["judgment"] = np.r_[p, q].round(6)
    welch = stats.ttest_ind(p, q, equal_var=False).statistic
    assert answered(data, "a", factors="a")["F"] == pytest.approx(welch**2, rel=1e-4)
    paired = answered(data.assign(participant=data.index % 15), "a", factors="a")
    assert paired["p"] == pytest.approx(stats.ttest_rel(p, q).pvalue, rel=1e-4)
    assert paired["standardised"] == pytest.approx(
        (p - q).mean() / np.sqrt((p.var(ddof=1) + q.var(ddof=1)) / 2), rel=1e-4
    )


@given(st.integers(0, 10**6), st.integers(2, 4), st.booleans())
def test_a_complete_design_gets_the_test_of_its_plain_means(seed, levels, is_within):
    rng, condition = np.random.default_rng(seed), np.arange(24 * levels) % levels
    person = np.arange(len(condition)) // (levels if is_within else 1)
    values = rng.random(len(person)).round(6)
    data = pd.DataFrame({"participant": person, "a": condition, "judgment": values})
    plain = Means(values, condition, person, levels).test(np.eye(levels)[0] - np.eye(levels)[1:])
    assert answered(data, "a", factors="a")["p"] == pytest.approx(plain.p)


@given(st.integers(0, 10**6))
def test_known_effects_come_back_exactly_whoever_skips_whatever(seed):
    """People differ only in level, so what is compared within them has no error."""
    rng, person = np.random.default_rng(seed), np.repeat(np.arange(40), 8)
    level, a = rng.normal(size=40), rng.choice(["p", "q"], len(person))
    level -= np.repeat([level[:20].mean(), level[20:].mean()], 20)
    story, b = rng.integers(3, size=len(person)), np.where(person < 20, "p", "q")
    judgment = level[person] + 0.3 * story + 0.5 * (a == "p") + 0.7 * (b == "p")
    judgment += 0.2 * ((a == "p") - 0.5) * (b == "p")
    data = pd.DataFrame(
        {"participant": person, "a": a, "b": b, "vignette": story.astype(str), "judgment": judgment}
    )
    data = data[~((level[person] < 0) & (a == "p") & (np.arange(len(person)) % 8 > 2))]
    found = [answer(data, effect=effect)[1] for effect in ("a", "b", "a:b")]
    assert found == pytest.approx([0.6, 0.7, 0.2])


def test_an_interaction_that_a_latin_square_puts_between_people():
    person = np.repeat(np.arange(20), 2)
    a = np.tile([0, 1], 20)
    data = pd.DataFrame(
        {"participant": person, "a": a.astype(str), "b": (a ^ person % 2).astype(str)}
    )
    data["judgment"] = 0.3 + 0.2 * (person % 2) + 0.01 * (person // 2) + 0.1 * a
    assert answer(data, effect="a:b")[1] == pytest.approx(-0.4)


def test_a_few_people_who_had_both_levels_do_not_decide_a_study_between_people():
    person = np.r_[np.arange(100), 0, 1]
    data = pd.DataFrame({"participant": person, "a": np.r_[np.arange(100) % 2, 1, 0]})
    data["judgment"] = np.random.default_rng(1).random(102)
    assert answered(data, "a", factors="a")["df_error"] > 90
    assert answered(data, "a", factors="a", within="a")["df_error"] == pytest.approx(1)


def test_cells_are_unweighted_averages_over_the_same_settings():
    factors = {"a": ["y", "x", "z"], "b": ["u", "v", "z"]}
    conditions = pd.DataFrame({"a": list("yyxxz"), "b": list("uvuvz")})
    means = np.array([1, 2, 4, 8, 100])
    effects = [cells_of(conditions, factors, one, False) for one in ("a", "b", "ab")]
    assert [(one.differences @ one.averages @ means)[0] for one in effects] == [-4.5, -2.5, 3]
    assert {one.incomplete for one in effects} == {1}
    control = cells_of(conditions, factors | {"a": ["x", "z"]}, "a", True)
    assert (list(control.averages @ means), control.alike) == ([6, 100], False)
    assert cells_of(conditions[:3], factors, "ab", False) is None
