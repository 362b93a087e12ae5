"""Figures and tables of designs that are awkward to show."""

from collections import defaultdict
from itertools import product

import numpy as np
import pandas as pd
import pytest
from fontTools.ttLib import TTFont
from helpers import cleaned, cleaning
from matplotlib import font_manager
from reading import faults_of, text_faults

from causalcog.analyses.effects import figures, tables, words
from causalcog.analyses.inputs import Inputs
from causalcog.presentation.plotting import finish, new_figure, save_figure
from causalcog.report.display import people_first
from causalcog.report.sections import write_up


def of_design(folder, levels, keep=slice(None), answer=None, **keys):
    """Six people in each of the conditions that `keep` picks."""
    cells = list(product(*levels.values()))[keep]
    data = pd.DataFrame(cells * 6, columns=list(levels)).reset_index(names="participant")
    data["judgment"] = answer or np.random.default_rng(1).random(len(data))
    found = cleaning(folder, data, factors=list(levels), **keys)
    inputs = Inputs(found.design, defaultdict(pd.DataFrame, found.tables))
    inputs.tables.update(tables.analyse(inputs))
    return inputs


def test_the_check_sees_overlaps_and_cuts():
    figure = new_figure(2, 2)
    figure.text(0.3, 0.5, "one"), figure.text(0.32, 0.52, "two"), figure.text(0.9, 0.1, "too long")
    assert text_faults(figure) == ["too long", ("one", "two")]


LONG = [f"the agent {verb} the rule of the office" for verb in ("broke", "kept", "forgot", "made")]


@pytest.mark.parametrize(
    "levels",
    [
        {"a": LONG, "b": LONG[:3]},
        {"a": [f"uncharacteristically{n}" for n in range(30)]},
        {"a": LONG[:2], "b": "xy", "c": LONG[:2], "d": "xyz"},
        {"a": ["違反した規範", "규범 준수", "הפרה"]},
    ],
)
def test_long_and_many_labels_stay_apart(tmp_path, levels):
    assert not faults_of(figures.figures(of_design(tmp_path, levels)))


def test_a_sparse_design_shows_only_the_conditions_that_occur(tmp_path):
    inputs = of_design(tmp_path, dict.fromkeys("abcde", "xyz"), slice(None, None, 7))
    (drawn,) = figures.figures(inputs)
    assert len(drawn.figure.axes[0].get_yticks()) == 35
    assert drawn.figure.get_figheight() < 7
    assert not text_faults(drawn.figure)


def test_a_figure_is_the_same_each_time(tmp_path):
    inputs = of_design(tmp_path, {"a": "xy"})
    for name in ("first", "second"):
        save_figure(next(figures.figures(inputs)).figure, tmp_path / name, False)
    for suffix in ("png", "pdf"):
        first, second = (tmp_path / f"{name}.{suffix}" for name in ("first", "second"))
        assert first.read_bytes() == second.read_bytes()


def test_chinese_labels_are_of_regular_weight():
    text = (figure := new_figure(1, 1)).text(0, 0, "規範")
    finish(figure, simulated=False)
    path = font_manager.findfont(
        font_manager.FontProperties(family=text.get_fontfamily()[-1:]), fallback_to_default=False
    )
    assert TTFont(path)["OS/2"].usWeightClass == 400


def test_tables_have_the_scale_and_the_sign_of_the_sentences(tmp_path):
    answers = [-1, 2, -2, 1, 0, 3] * 2
    inputs = of_design(
        tmp_path, {"group": ["early", "late"]}, answer=answers, scales={"judgment": [-3, 3]}
    )
    section = write_up("effects", words, inputs)
    assert "2.00 against −1.00, a difference of 3.00" in section.findings[0]  # noqa: RUF001
    assert list(section.tables["means"][1]["mean"]) == pytest.approx([-1, 2])
    effect = section.tables["effects"][1].iloc[0]
    assert (effect["contrast"], effect["estimate"]) == ("“late” minus “early”", pytest.approx(3))
    assert f"[{effect['low95']:.2f}, {effect['high95']:.2f}]" in section.findings[0]


def test_peoples_rows_come_before_the_models():
    table = pd.DataFrame({"source": ["best_guess", "people", "model", "people"]})
    assert list(people_first(table).index) == [1, 3, 0, 2]


@pytest.mark.parametrize(("ages", "least"), [([0.39, 20, 30, 40], 20), ([0.39, 0.5, 1.5, 2], 0.39)])
def test_an_age_under_a_year_counts_only_among_children(tmp_path, ages, least):
    data = pd.DataFrame({"participant": range(4), "judgment": [0.1, 0.2, 0.3, 0.5], "age": ages})
    row = cleaned(tmp_path, data, describe={"age": "age"})["demographics"].iloc[0]
    assert (row["min"], row["mean_as_given"]) == (least, pytest.approx(np.mean(ages)))
