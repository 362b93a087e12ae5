"""The authors' data, end to end, against values computed without this project."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from helpers import expected, planned_rules, run_workflow, table, write_study
from reading import faults_of, figures_of, page_faults

from causalcog.api import posterior
from causalcog.audit.claims.tables import NOT_REPRODUCED, REPRODUCED
from causalcog.cleaning import clean_study
from causalcog.files import sha256
from causalcog.learning.learners.ideal import BELIEFS
from causalcog.study.load import data_paths, load_study, parse_study
from causalcog.tables import read_table, select

pytestmark = pytest.mark.heavy


@pytest.fixture(scope="module")
def papers(mirror, tmp_path_factory):
    folder = tmp_path_factory.mktemp("papers")
    run_workflow(folder, cores=2)
    return folder


def test_a_second_run_does_nothing(papers):
    assert "Nothing to be done" in (output := run_workflow(papers, options=["--dry-run"]))
    assert not planned_rules(output)


@pytest.mark.parametrize("study", ["oneill2021", "nam2023"])
def test_every_published_number(papers, study):
    wanted, found = expected(f"{study}_claims").set_index("claim"), table(papers, study, "claims")
    assert sorted(found["claim"]) == sorted(wanted.index)
    both = found.merge(wanted.reset_index(), on="claim", suffixes=("", "_wanted"))
    assert (both["published"] == both["published_wanted"]).all()
    off = both[~((both["reproduced"] - both["expected"]).abs() <= both["tolerance"])]
    assert off[["claim", "reproduced", "expected"]].to_numpy().tolist() == []
    assert (found["verdict"] == NOT_REPRODUCED).sum() == {"oneill2021": 0, "nam2023": 7}[study]


def test_conclusions(papers):
    found = pd.concat(table(papers, one, "conclusions") for one in ("oneill2021", "nam2023"))
    verdicts = found.drop_duplicates("statement").set_index("statement")["verdict"]
    wanted = {
        "The effect size model follows judgments": "holds in part",
        "Delta P does not predict": "does not hold",
        "Only necessity-sufficiency predicts": "holds",
        "The other three measures": "holds in part",
        "People learn better from explanations": "holds",
        "Adding observations to explanations": "holds",
        "Of the 53 who saw both": "does not hold",
        "Explanations keep people": "holds in part",
        "Explanations alone do little more": "holds in part",
        "Only with observations": "holds",
        "After a denial, the model": "does not hold",
        "After a denial, people": "holds",
        "With observations alone": "holds in part",
    }
    assert len(verdicts) == len(wanted)
    assert {w: verdicts[verdicts.index.str.startswith(w)].item() for w in wanted} == wanted


def test_the_journal_versions_comparison(papers):
    """Its coefficient of variation is another quantity than ours."""
    wanted = expected("oneill2024_loo").query("measure != 'cv'")
    found = wanted.iloc[:, :3].merge(table(papers, "oneill2021", "theories"), how="left")
    assert len(found) == 45
    np.testing.assert_allclose(found["elpd_difference"], wanted["elpd_difference"], atol=6)


def test_nams_learners(papers):
    found = table(papers, "nam2023", "learners").set_index("model")["log_likelihood"]
    single = {
        "baseline": -30128.7,
        "stay": -17955.1,
        "random_edits": -16520.4,
        "win_stay_lose_sample": -21209.7,
    }
    assert found[list(single)].to_dict() == pytest.approx(single, abs=1)
    assert found["edge_by_edge"] == pytest.approx(-15493, abs=2)
    # These have several modes, so a higher value is no fault.
    several = {"rational": -25564.8, "neuraths_ship": -15045.6, "forgetful_conservative": -15639.9}
    assert (found[list(several)] > pd.Series(several) - 1).all()


def test_correlations(papers):
    key, wanted = ["structure", "response", "model", "measure"], expected("oneill2021_correlations")
    rows = select(table(papers, "oneill2021", "correlations"), basis="posterior")
    found = wanted[key].merge(rows, how="left")
    for column, tolerance in (("r", 0.02), ("low95", 0.05), ("high95", 0.05)):
        np.testing.assert_allclose(found[column], wanted[column], atol=tolerance)
    constant = select(rows, structure="disjunctive", model="power_pc")
    assert constant["r"].isna().all()
    assert set(constant["note"]) == {"the prediction is constant"}
    assert set(select(rows, model="crediting", measure="cv")["n_cells"]) == {90, 81}


def test_surfaces_and_slopes(papers):
    wanted = expected("oneill2021_surfaces")
    found = wanted.iloc[:, :4].merge(table(papers, "oneill2021", "surfaces"), how="left")
    np.testing.assert_allclose(found["mean_median"], wanted["mean_median"], atol=0.005)
    for slope in ("slope_focal", "slope_alternate"):
        gap = (found[f"{slope}_median"] - wanted[f"{slope}_median"]).abs()
        assert (gap < wanted[f"{slope}_sd"] / 4).all()
        np.testing.assert_allclose(found[f"{slope}_sd"], wanted[f"{slope}_sd"], rtol=0.15)


def test_the_report_names_the_misfit_and_the_prior_conflict(papers):
    page = (papers / "results" / "oneill2021" / "report.html").read_text()
    for words in ("17,412 trials from 2,902", "misfits judgment", "midpoint", "A prior conflicts"):
        assert words in page


def test_edge_marginals_equal_the_authors(papers, mirror):
    theirs = pd.read_csv(mirror / "nam2023" / "df_optimal.tsv", sep="\t")
    sets = pd.read_csv(mirror / "nam2023" / "df_trials.tsv", sep="\t")
    theirs = theirs.merge(sets[["pid", "graphType", "setIndex"]].drop_duplicates())
    evidence = {"activations_only": "observations", "explanations_only": "explanations"}
    keys = {
        "participant": theirs["pid"].astype(str),
        "set": theirs["setIndex"].astype(str),
        "trial": theirs["obsIndex"],
        "pair": theirs["edge"],
        "evidence": theirs["condition"].replace(evidence),
    }
    ours = pd.DataFrame(keys).merge(table(papers, "nam2023", "replay"), how="left")
    ours.loc[ours["trial"] == 0, BELIEFS] = posterior([]).edges.iloc[0].to_numpy()
    assert len(ours) == 30_888
    np.testing.assert_allclose(ours[BELIEFS], theirs[BELIEFS], atol=5.01e-5, rtol=0)


SWITCH = {"among": "could_switch", "condition": "observations", "other": "explanations"}
LEAVE, FIND = ({"switch": name} for name in ("correct_to_incorrect", "incorrect_to_correct"))
# In percent. Interval ends come from a separate bootstrap or fit.
CORRECTED = [
    ("accuracy", "share", {"source": "model", "device": "all", "condition": "observations"}, 52.1),
    ("accuracy", "share", {"source": "model", "device": "all", "condition": "explanations"}, 67.5),
    ("accuracy", "share", {"source": "model", "device": "all", "condition": "both"}, 75.7),
    ("accuracy", "share", {"source": "people", "device": "all", "condition": "both"}, 58.6),
    (
        "as_published_accuracy",
        "share",
        {"source": "model", "device": "all", "condition": "both"},
        69.9,
    ),
    ("curves", "accuracy", {"trial": 0}, 45.7, 44.4, 46.9),
    ("curves", "accuracy", {"trial": 10, "condition": "explanations"}, 70.6, 69.0, 72.2),
    ("switches", "share", LEAVE | {"among": "all", "condition": "observations"}, 8.6, 6.9, 10.4),
    ("switches", "share", LEAVE | {"among": "could_switch", "condition": "both"}, 14.1),
    ("switch_differences", "difference", LEAVE | SWITCH, 9.0, 3.6, 14.3),
    ("switch_differences", "difference", FIND | SWITCH, -6.4, -10.0, -2.7),
    (
        "named_edge_differences",
        "difference",
        {"source": "people", "answer": "reverse", "condition": "both"},
        13.1,
        6.8,
        20.2,
    ),
    (
        "third_node_differences",
        "difference",
        {"source": "people", "answer": "z_to_y"},
        9.4,
        5.6,
        13.3,
    ),
]


@pytest.mark.parametrize("case", CORRECTED)
def test_corrected_values(papers, case):
    name, column, where, value, *ends = case
    ((_, row),) = select(table(papers, "nam2023", name), **where).iterrows()
    assert 100 * row[column] == pytest.approx(value, abs=0.1)
    if ends:  # an end of 4,000 resamples errs by about 1% of the interval's width, on each side
        reach = 0.05 + 0.05 * (ends[1] - ends[0])
        assert [100 * row["low95"], 100 * row["high95"]] == pytest.approx(ends, abs=reach)


def test_lapse_rates(papers):
    found = table(papers, "nam2023", "evidence").set_index("method")
    shared, persistent = found.loc["shared_lapse"], found.loc["persistence"]
    assert [shared["favours_explanations"], persistent["favours_explanations"]] == [34, 26]
    assert persistent["low95"] < 0 < persistent["high95"]
    assert list(shared.filter(like="lapse")) == pytest.approx([0.31, 0.41], abs=0.005)
    assert list(shared.filter(like="log_lik")) == pytest.approx([-8341.3, -8543.2], abs=0.05)


def test_the_raw_export_gives_the_same_trials(papers, mirror):
    export = mirror / "oneill2021" / "qualtrics-export.csv"
    study, before = load_study("qualtrics_example").model_dump(), sha256(export)
    found = clean_study(parse_study(study | {"files": [str(export)]})).tables
    wanted = read_table(papers / "results/oneill2021/clean.csv")
    assert len(wanted) == 17_412
    ordered = (
        one.sort_values(["participant", "vignette"], ignore_index=True)
        for one in (found["clean"], wanted)
    )
    pd.testing.assert_frame_equal(*ordered, check_dtype=False)
    assert list(found["exclusions"]["participants"]) == [14, 106, 12]
    assert sha256(export) == before


def test_half_the_participants_change_the_verdicts(papers, tmp_path):
    study = load_study("nam2023")
    trials, *others = (papers / path for path in data_paths(study))
    half = pd.read_csv(trials, sep="\t").query("pid % 2 == 0")
    keys = study.model_dump(mode="json", exclude={"name", "kind"})
    for file, path in zip(keys["files"], ["half.csv", *others]):
        file |= {"url": None, "sha256": None, "path": str(path)}
    keys["published"] = str(Path(keys["published"]).resolve())
    study_file = write_study(tmp_path, half, "half", "learning", **keys)
    run_workflow(tmp_path, study_file, options=["--until", "audit"])
    found, whole = table(tmp_path, "half", "claims"), table(papers, "nam2023", "claims")
    assert (found["reproduced"] != whole["reproduced"]).mean() > 0.9
    assert (found["verdict"] == NOT_REPRODUCED).mean() > 0.5
    assert (whole["verdict"] == REPRODUCED).mean() > 0.8


def test_morris_and_bramley(mirror, tmp_path):
    data = [str(mirror / "bramley2017" / "experiment1.csv")]
    run_workflow(
        tmp_path,
        "morris2019",
        write_study(tmp_path, None, "bramley", "learning", files=data, fit_learners=["stay"]),
        cores=2,
    )

    assert table(tmp_path, "morris2019", "design")[["trials", "participants"]].iloc[0].tolist() == [
        4964,
        999,
    ]
    raw = select(table(tmp_path, "morris2019", "correlations"), basis="cell_means")
    assert list(raw["r"]) == pytest.approx([0.6207, 0.6207, 0.7283, 0.7343, 0.8705], abs=5e-5)
    assert "cumulative logit" in (tmp_path / "results/morris2019/report.html").read_text()

    final = select(table(tmp_path, "bramley", "final_accuracy"), condition="(all)")
    assert final.query("source != 'chance'").set_index(["source", "nodes"])[
        "share"
    ].to_dict() == pytest.approx(
        {
            ("best_guess", 3): 0.7109,
            ("best_guess", 4): 0.7110,
            ("people", 3): 0.5611,
            ("people", 4): 0.5414,
            ("model", 3): 0.6388,
            ("model", 4): 0.6344,
        },
        abs=5e-5,
    )


@pytest.mark.parametrize("study", ["oneill2021", "nam2023"])
def test_what_a_reader_sees(papers, study):
    assert not page_faults(papers / "results" / study / "report.html")
    assert not faults_of(figures_of(papers, load_study(study)))
