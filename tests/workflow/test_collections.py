"""Several studies in one report."""

import json
import re
import shutil

import numpy as np
import pandas as pd
import pytest
from helpers import (
    FACTORS,
    causalcog,
    contents,
    edit,
    planned_rules,
    simulated_ratings,
    table,
    two_by_two,
    write_study,
)
from scipy import stats

from causalcog.api import UserError, ask
from causalcog.collection.tables import pooled_answers
from causalcog.collection.words import question_findings
from causalcog.commands.check import check
from causalcog.stats.pooling import pool
from causalcog.study.collection import load_collection
from causalcog.tables import select

THEORY = """from causalcog.api import theory

@theory(label="<b>Mine</b>", weight=(0, 1))
def blend(worlds, weight):
    return worlds.on - weight * worlds.off - (1 - weight) * worlds.effect
"""


def write_collection(folder, studies, name="all", **keys):
    path = folder / f"{name}.yaml"
    path.write_text(json.dumps({"name": name, "kind": "collection", "studies": studies} | keys))
    return path


def test_the_test_among_studies_is_welchs():
    rng = np.random.default_rng(1)
    groups = [rng.normal(mean, sd, n) for mean, sd, n in [(0, 1, 8), (1, 3, 20), (0.5, 0.4, 5)]]
    found = pool(*np.array([(one.mean(), stats.sem(one), len(one) - 1) for one in groups]).T)
    assert found["p_differ"] == pytest.approx(stats.f_oneway(*groups, equal_var=False).pvalue)


def test_nothing_is_counted_twice(tmp_path):
    write_study(tmp_path, two_by_two(), "one")
    (tmp_path / "inner").mkdir()
    write_collection(tmp_path / "inner", ["../one.yaml", "../all.yaml", "morris2019"], "inner")
    path = write_collection(tmp_path, ["all.yaml", "one.yaml", "./one.yaml", "inner/inner.yaml"])
    assert load_collection(path)[0].studies == ["one", "morris2019"]
    with pytest.raises(UserError, match="comes to 0 studies"):
        load_collection(write_collection(tmp_path, ["all.yaml"]))


def test_check_names_the_study_that_fails(tmp_path):
    write_study(tmp_path, two_by_two(), "one", factors=["absent"])
    with pytest.raises(UserError, match=r"(?s)^one: .*absent"):
        check(str(write_collection(tmp_path, ["one.yaml"])))


@pytest.fixture(scope="module")
def _collected(_finished, tmp_path_factory):
    """`study` has its own report. `other` lists its levels the other way round."""
    folder = shutil.copytree(_finished, tmp_path_factory.mktemp("collected") / "project")
    backwards = {"labels": {"norm": {"kept": "kept"}}, "questions": [{"effect": "agent"}]}
    write_study(folder, two_by_two(24), "other", **FACTORS, **backwards)
    write_study(folder, simulated_ratings(confidence=False), "grid")
    (folder / "mine.py").write_text(THEORY)
    keys = {"models": {"blend": "mine.py"}, "questions": [{"ask": "Norms?", "effect": "norm"}]}
    write_collection(folder, ["study.yaml", "other.yaml", "grid.yaml"], **keys)
    return folder, causalcog(folder, "run", "all.yaml")


@pytest.fixture
def collected(_collected, tmp_path):
    return shutil.copytree(_collected[0], tmp_path / "project")


@pytest.mark.heavy
def test_the_pooled_estimate_is_the_one_by_hand(_collected):
    folder, output = _collected
    answers, mean = table(folder, "all", "questions"), table(folder, "all", "pooled").iloc[0]
    assert list(answers["study"]) == ["study", "other"]
    for people, estimate in zip((16, 24), answers["estimate"]):
        means = two_by_two(people).groupby("norm")["judgment"].mean()
        assert estimate == pytest.approx(means["broken"] - means["kept"])
    (a, b), (u, v) = answers["estimate"], answers["se"] ** 2
    assert mean["estimate"] == pytest.approx((a * v + b * u) / (u + v))
    assert mean["se"] == pytest.approx(np.sqrt(u * v / (u + v)))
    assert "Norms? Over 2 studies" in output
    assert "It could not be asked of grid." in output


@pytest.mark.heavy
def test_the_page_has_the_scoreboard_and_links_the_reports_that_exist(_collected):
    folder, output = _collected
    board = table(folder, "all", "scoreboard")
    assert set(board["study"]) == {"grid"}
    assert select(board, model="blend")["verdict"].item() in ("best", "tied", "worse")
    assert "Of 1 study, <b>Mine</b> is" in output
    page = (folder / "results/all/report.html").read_text()
    assert "&lt;b&gt;Mine" in page
    assert "<b>Mine" not in page
    assert ("../study/report.html" in page, "../other/report.html" in page) == (True, False)
    assert not (folder / "results/_stan").exists()


@pytest.mark.heavy
def test_what_an_edit_reruns(collected):
    def planned():
        return planned_rules(causalcog(collected, "run", "all.yaml", "-n"))

    assert planned() <= {"index"}
    edit(collected / "mine.py", "(0, 1)", "(0, 2)")
    assert planned() == {"score_study", "collect", "collection_report", "index"}
    edit(collected / "other.csv", "sim1,", "sim0,")
    assert "clean_ratings" in planned()


@pytest.mark.heavy
def test_a_study_that_fails_is_named_and_no_stale_report_stays(collected):
    edit(collected / "other.csv", "judgment", "rating")
    output = causalcog(collected, "run", "all.yaml", check=False)
    assert "other: " in output
    assert "no column 'judgment'" in output
    assert not (collected / "results/all/report.html").exists()


@pytest.mark.heavy
def test_the_same_data_under_two_names_are_refused(finished):
    write_study(finished, name="copy", files=["study.csv"], factors=["norm"])
    path = write_collection(finished, ["study.yaml", "copy.yaml"])
    assert "study and copy have the same data" in causalcog(finished, "run", path, check=False)


@pytest.mark.slow
def test_a_theory_on_the_public_experiments(mirror, tmp_path):
    (tmp_path / "mine.py").write_text(THEORY)
    path = write_collection(tmp_path, ["public_judgments"], models={"blend": "mine.py"})
    assert "Of 6 studies, <b>Mine</b> is" in causalcog(tmp_path, "run", path)
    assert table(tmp_path, "all", "studies")["participants"].sum() == 6956
    assert not (tmp_path / "results/_stan").exists()
    output = causalcog(tmp_path, "run", "public_judgments")
    assert "Over 3 studies, the interaction of setup and norm" in output


@pytest.mark.heavy
def test_a_studys_stale_report_is_neither_moved_nor_linked(collected):
    edit(collected / "study.yaml", "First", "Second")
    before = contents(collected / "results/study")
    causalcog(collected, "run", "all.yaml")
    assert contents(collected / "results/study") == before
    assert "../study/report.html" not in (collected / "results/all/report.html").read_text()


def test_two_theories_of_one_name_are_refused(tmp_path):
    for name in ("a", "b"):
        write_study(tmp_path, simulated_ratings(), name, models={"mine": f"{name}.py"})
    with pytest.raises(UserError, match="a and b each have a different theory called 'mine'"):
        load_collection(write_collection(tmp_path, ["a.yaml", "b.yaml"]))


def test_check_says_what_each_study_would_be_asked(tmp_path):
    for name, first in (("a", "yes"), ("b", "no")):
        data = two_by_two(40)
        data["choice"] = np.where(data["judgment"] > 0.5, "yes", "no")
        keys = {"labels": {"choice": {first: first}}, "responses": "choice", "covariates": "age"}
        write_study(tmp_path, data, name, **FACTORS, **keys)
    asked = [{"effect": "norm", "response": "choice"}, {"effect": "age^2", "of": "spread"}]
    text = check(str(write_collection(tmp_path, ["a.yaml", "b.yaml"], questions=asked)))
    assert text.count("the effect of norm in choice no (“broken” minus “kept”)") == 2
    assert text.count("the slope of the square of age in the spread of judgment") == 2
    with pytest.raises(UserError, match="No study can answer question 1"):
        check(str(write_collection(tmp_path, ["a.yaml"], questions=[{"effect": "nrom"}])))


def test_an_effect_in_part_of_a_design_is_not_pooled_with_whole_ones():
    whole = two_by_two(40)
    part = whole.query("norm == 'kept' or agent == 'Al'")
    asked = pd.concat(
        ask(one, {"effect": "norm"}, **FACTORS)["questions"] for one in (whole, whole, part)
    )
    asked = asked.assign(study=list("abc"), why_not="", of="mean", adjust_for="", unit="")
    assert list(pooled_answers(asked)["questions"]["pooled"]) == [True, True, False]


@pytest.mark.parametrize(("higher", "lower"), [("broken", "kept"), ("kept", "broken")])
def test_a_pooled_sentence_names_the_higher_level(higher, lower):
    data, noise = two_by_two(40), np.random.default_rng(1).uniform(0.3, 0.4, 40)
    noise = noise[pd.factorize(data["participant"])[0]] + 0.01 * (np.arange(len(data)) % 7)
    asked = pd.concat(
        ask(
            data.assign(judgment=noise + size * data["norm"].eq(higher)),
            {"effect": "norm"},
            **FACTORS,
        )["questions"]
        for size in (-0.1, 0.3, 0.4)
    )
    asked = asked.assign(study=list("abc"), why_not="", of="mean", adjust_for="", unit="")
    ((_, text),) = question_findings(pooled_answers(asked))
    found = re.search(f"is “{higher}” than where it is “{lower}”, on average by (\\S+)", text)
    assert float(found[1]) == pytest.approx(0.2, abs=0.05)
    assert re.search(r"from \N{MINUS SIGN}0\.\d+ in a to 0\.\d+ in c", text)
