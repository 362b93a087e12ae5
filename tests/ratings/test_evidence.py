"""Evidence for a theory, its misfit where it has many parameters, and the effects that it gets."""

from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from helpers import analysed
from scipy import stats

from causalcog.ratings.fitting.evidence import have_evidence, slope_tests
from causalcog.tables import select

ANALYSES = ("ratings.analyses.theories", "analyses.effects", "ratings.analyses.theory_effects")
WORDS = {"probability_words": ["rare", "usual"]}


def answers(values, people, rows):
    link = SimpleNamespace(group=np.zeros(rows, dtype=int))
    place = np.divmod(np.arange(people * rows), rows)
    return SimpleNamespace(link=link, value=values.ravel(), person=place[0], row=place[1])


def test_the_slope_in_two_conditions_within_people_is_the_paired_test():
    values = np.random.default_rng(1).random((15, 2))
    found = slope_tests(answers(values, 15, 2), np.array([[0, 1.0], [3, 3]]), np.ones(15, bool))
    paired = stats.ttest_rel(values[:, 1], values[:, 0], alternative="greater").pvalue
    np.testing.assert_allclose(found, [paired, np.nan])


def test_a_flat_truth_seldom_gives_evidence_where_people_have_slopes():
    rng, found = np.random.default_rng(2), []
    grids = [{"judgment": rng.random((3, 9))} for _ in range(5)]
    for _ in range(400):
        values = rng.normal(size=(30, 9)) + rng.normal(size=(30, 1)) * np.arange(9)
        found.append(have_evidence({"judgment": answers(values, 30, 9)}, grids, np.ones(30, bool)))
    assert np.any(found, axis=1).mean() <= 0.06


def norms(means, each=100):
    """A norm broken or kept, in both structures, between people."""
    cells = [(s, p) for s in ("conjunctive", "disjunctive") for p in ("rare", "usual")]
    table = pd.DataFrame(cells * each, columns=["structure", "p_focal"])
    noise = stats.norm.ppf((np.arange(each) + 0.5) / each).repeat(4) * 0.12
    judgment = (np.tile(means, each) + noise).clip(0, 1)
    return table.assign(participant=table.index, p_alternate="usual", judgment=judgment)


def test_a_theory_with_a_parameter_for_each_condition_can_misfit_and_miss_an_effect(tmp_path):
    tables, _, findings = analysed(tmp_path, norms([0.78, 0.48, 0.41, 0.54]), *ANALYSES, **WORDS)
    assert select(tables["theories"], model="crediting")["p_misfit"].item() < 0.05
    rows = select(tables["theory_effects"], model="crediting").set_index("where")
    missed = rows.loc["structure is “disjunctive”"]
    assert (missed["estimate"], missed["verdict"]) == (pytest.approx(-0.13, abs=0.005), "misses")
    assert rows.loc["structure is “conjunctive”", "verdict"] == "gets"
    fitted = select(tables["theory_fitted"], model="crediting", structure="disjunctive")
    assert missed["predicted"] == pytest.approx(-np.diff(fitted["predicted"]).item(), abs=1e-9)
    assert "clear effects" in findings


def test_only_the_stated_questions_are_set_against_the_theories(tmp_path):
    keys = WORDS | {"questions": [{"effect": "structure"}]}
    tables = analysed(tmp_path, norms([0.78, 0.48, 0.41, 0.54]), *ANALYSES, **keys)[0]
    assert set(tables["theory_effects"]["effect"]) == {"structure"}
