"""Designs unlike the papers', from a study file to a report, under default settings."""

import re

import numpy as np
import pandas as pd
import pytest
from helpers import run_workflow, simulated_learning, simulated_ratings, table, write_study

from causalcog.study.design import read_design
from causalcog.study.simulations import TENTHS
from causalcog.tables import select
from causalcog.workflow.paths import DESIGN

pytestmark = pytest.mark.slow

AWKWARD = ["=1+1", "<b>", "$x$", "a; b"]
SECRET = "203.0.113.7"
OWN_MODEL = "def surprise(worlds):\n    return worlds.on - worlds.chance(worlds.effect)\n"


def likert():
    """One structure, no confidence, five points, a 2 x 2 grid and six ratings in one cell."""
    design = {"p_focal": [0.2, 0.8], "p_alternate": [0.2, 0.8], "structures": ["conjunctive"]}
    trials = simulated_ratings(**design, confidence=False, between_subjects=True, icc=0.5)
    return trials.assign(judgment=1 + (4 * trials["judgment"]).round()), {
        "scales": {"judgment": [1, 5]}
    }


def ragged():
    """Unequal axes, probabilities of 0, empty cells, missing ratings, no 0s, and the user's own
    structure and model."""
    trials = simulated_ratings(
        p_focal=[0, 0.3, 0.5, 0.8, 1], participants=80, cutpoints=(-30, 1.5), phi=10
    )
    trials = trials.query("p_focal < 1 or p_alternate > 0.5").replace(
        {"disjunctive": "=1+1 <b>$x$"}
    )
    trials.loc[trials.index[::7], "confidence"] = trials.loc[trials.index[1::9], "judgment"] = (
        np.nan
    )
    structure = {
        "equations": ["R = U and not D", "E = C and not R"],
        "cause": "D",
        "p_alternate": "U",
    }
    return trials.assign(IPAddress=SECRET), {
        "structures": {"=1+1 <b>$x$": structure | {"probabilities": {"C": 0.5}}},
        "models": {"surprise": "models.py"},
        "fit_stability": True,
    }


def one_level():
    """An axis with one level, the other binned, and no 1s."""
    trials = simulated_ratings(
        p_focal=list(np.linspace(0, 1, 300)), p_alternate=[0.5], cutpoints=(-3, 30), phi=10
    )
    return trials, {"bins": {"p_focal": 5}}


def four_conditions():
    conditions = dict(zip(AWKWARD, ["observations", "explanations", "both", "both"]))
    trials = simulated_learning(participants=24, conditions=conditions)
    return trials.assign(IPAddress=SECRET), {"kind": "learning", "conditions": conditions}


def mixed_nodes():
    """One condition, no explanations, interventions, and two to five nodes."""
    settings = {"conditions": {"all": "observations"}, "interventions": True, "sets": 2}
    parts = (
        simulated_learning(**settings, nodes=n).eval(f"set = set + 10 * {n}") for n in (2, 3, 4, 5)
    )
    return pd.concat(parts).drop(columns="condition"), {"kind": "learning"}


def large():
    levels = list(np.linspace(0.04, 1, 25).round(2))
    return simulated_ratings(p_focal=levels, p_alternate=levels, participants=1500), {}


def triangle():
    trials = simulated_ratings(p_focal=TENTHS, p_alternate=TENTHS, participants=2000)
    return trials.query("p_focal >= p_alternate"), {}


def one_cell():
    return simulated_ratings(p_focal=[0.5], p_alternate=[0.5]), {"fit_stability": True}


def last_trial_only():
    trials = simulated_learning(nodes=2, participants=12)
    return trials.assign(response_AB=trials["response_AB"].where(trials["trial"] == 4)), {
        "kind": "learning"
    }


def run_designs(folder, *designs):
    (folder / "models.py").write_text(OWN_MODEL)
    built = {design.__name__: design() for design in designs}
    run_workflow(
        folder,
        *(write_study(folder, data, name, **keys) for name, (data, keys) in built.items()),
        cores=2,
    )
    return folder


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return run_designs(
        tmp_path_factory.mktemp("designs"), likert, ragged, one_level, four_conditions, mixed_nodes
    )


def page(folder, study):
    return (folder / "results" / study / "report.html").read_text()


def left_out(folder, study):
    return set(table(folder, study, "left_out")["analysis"])


def test_what_does_not_apply_is_left_out_with_its_reason(folder):
    assert left_out(folder, "likert") == {"confidence", "surfaces", "theory_effects"}
    assert "The data hold no confidence ratings" in page(folder, "likert")
    assert table(folder, "one_level", "surfaces")["slope_alternate_median"].isna().all()
    assert left_out(folder, "mixed_nodes") == {"evidence", "named_edge", "third_node"}
    assert len(select(table(folder, "four_conditions", "pairs"), response="accuracy")) == 6


def test_a_likert_scale_with_repeated_ratings(folder):
    judgment = read_design(folder / DESIGN.format(study="likert")).responses["judgment"]
    assert (judgment.kind, judgment.points) == ("ordinal", 5)
    assert "clustered by participant" in page(folder, "likert")


def test_empty_cells_are_not_correlated(folder):
    assert table(folder, "ragged", "correlations")["n_cells"].max() == 14


def test_a_model_of_ones_own_is_in_every_table(folder):
    for name in ("predictions", "correlations", "ranking", "consistency", "theories"):
        assert "surprise" in set(table(folder, "ragged", name)["model"])


def test_devices_of_every_size_are_analysed(folder):
    for name in ("information", "final_accuracy"):
        assert set(table(folder, "mixed_nodes", name)["nodes"]) == {2, 3, 4, 5}


def test_labels_stay_text(folder):
    assert "&lt;b&gt;" in page(folder, "four_conditions")
    assert "<b>$x$" not in page(folder, "ragged")
    assert set(table(folder, "four_conditions", "design")["condition"]) == set(AWKWARD)
    for path in (folder / "results").rglob("*.csv"):
        assert ",=" not in (text := path.read_text())
        assert "\n=" not in text


def test_unnamed_columns_and_ids_stay_out(folder):
    written = [*(folder / "results").rglob("*"), *(folder / ".snakemake").rglob("*")]
    assert not [p for p in written if p.is_file() and SECRET.encode() in p.read_bytes()]
    for study in ("ragged", "four_conditions"):
        words = re.sub(r"base64,[^\"]*", "", page(folder, study))
        assert not re.search(r"sim\d", words)


def test_extreme_designs(tmp_path):
    run_designs(tmp_path, large, triangle, one_cell, last_trial_only)
    assert len(table(tmp_path, "large", "surfaces")) == 2500
    assert set(table(tmp_path, "triangle", "correlations")["n_cells"]) >= {55}
    assert {"correlations", "surfaces"} <= left_out(tmp_path, "one_cell")
    assert {"curves", "switches"} <= left_out(tmp_path, "last_trial_only")
