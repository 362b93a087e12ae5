"""Other labs' public experiments, from short study files, against values computed elsewhere."""

import numpy as np
import pandas as pd
import pytest
from helpers import analysed, analysed_study, cleaned, expected

from causalcog.api import fit_learners
from causalcog.study.load import BUNDLED, load_study
from causalcog.tables import select

pytestmark = pytest.mark.heavy

THEORIES = "ratings.analyses.theories"
SLIDER = {"scales": {"judgment": [0, 100]}}
PARTIAL = SLIDER | {
    "columns": {
        "participant": "ResponseId",
        "judgment": "{vignette}_{causes}_{structure}_{normality}_Rating_1",
    },
    "factors": ["structure", "causes", "normality"],
    "labels": {"structure": {"C": "conjunctive", "D": "disjunctive"}},
    "keep": [{"column": "Q50", "is": "Yes."}],
}
PREVENTION = {
    "columns": {"participant": "id", "judgment": "cause", "story": "vignette", "judged": "factor"},
    "factors": ["story", "judged"],
    "keep": [{"column": "attention_check", "is": "Yes."}],
}
# The expected values have no term for a story.
KOMINSKY = SLIDER | {
    "columns": {"participant": "ResponseId", "structure": "setup"},
    "factors": ["structure", "norm"],
    "labels": {"norm": {"abnormal": "V", "normal": "N"}},
    "keep": [{"column": "understood", "is": True}],
}


@pytest.mark.parametrize(
    ("name", "file", "keys", "first_words"),
    [
        ("partial_causation", "export.csv", PARTIAL, "Structure, causes and normality"),
        ("double_prevention", "exp1.csv", PREVENTION, "Story and judged interact"),
        ("kominsky2019", "study2.csv", KOMINSKY, "Structure and norm interact"),
    ],
)
def test_means_and_effects(mirror, tmp_path, name, file, keys, first_words):
    entry = {"path": str(mirror / name / file)}
    if keys is KOMINSKY:
        entry["prepare"] = str(BUNDLED[name].with_suffix(".py"))
    tables, leads, _ = analysed(tmp_path, None, "analyses.effects", files=[entry], **keys)
    assert leads[0].startswith(f"Exploratory: {first_words}")

    means = tables["means"].astype(dict.fromkeys(keys["factors"], "str"))
    if keys is PARTIAL:
        means["structure"] = means["structure"].str[0].str.upper()
    wanted = select(expected("condition_means"), data=name)
    found = means.set_index(means[keys["factors"]].agg("/".join, axis=1)).loc[wanted["condition"]]
    assert list(found["n"]) == list(wanted["n"])
    for column, tolerance in (("mean", 1e-4), ("low95", 0.003), ("high95", 0.003)):
        np.testing.assert_allclose(found[column], wanted[column], atol=tolerance)
    wanted = select(expected("condition_effects"), data=name)
    found = tables["effects"].set_index("effect").loc[wanted["effect"]]
    np.testing.assert_allclose(found["F"], wanted["F"], rtol=0.05)


def test_theories_of_double_prevention(mirror, tmp_path):
    """The words for each story's double preventer are made up, to exercise the fit."""
    keys = PREVENTION | {
        "columns": {"participant": "id", "judgment": "cause", "cause": "factor", "p_D": "vignette"},
        "factors": [],
        "files": [
            {
                "path": str(mirror / "double_prevention" / "exp1.csv"),
                "constants": {"structure": "dp"},
            }
        ],
        "labels": {
            "cause": {"productive_factor": "P", "double_preventer": "D"},
            "p_D": {"base": "usual", "adversarial": "even", "reversal": "rare"},
        },
        "probability_words": ["rare", "even", "usual"],
        "structures": {
            "dp": {
                "equations": ["B = X and not D", "E = P and not B"],
                "probabilities": {"P": "even", "X": "even"},
            }
        },
    }
    tables, leads, _ = analysed(tmp_path, None, THEORIES, **keys)
    assert "these data do not choose" in leads[0]
    assert len(tables["theory_means"]) == 6
    assert tables["theories"]["elpd"].notna().all()


@pytest.mark.parametrize(
    ("stability", "effect_size"), [({"stability": 0}, -128.74), ({"stability": 0.7}, -120.19)]
)
def test_gerstenberg_and_icards_choices(mirror, tmp_path, stability, effect_size):
    equations = {"conjunctive": "A and B", "disjunctive": "A or B", "xor": "A + B == 1"}
    structures = {name: {"equations": f"E = {one}"} for name, one in equations.items()}
    files = [str(mirror / "gerstenberg2020" / "choices.csv")]
    tables = analysed(tmp_path, None, THEORIES, files=files, structures=structures, **stability)[0]
    assert tables["theories"].set_index("model")["log_likelihood"].drop(
        "free"
    ).to_dict() == pytest.approx(
        {
            "delta_p": -128.16,
            "power_pc": -166.51,
            "crediting": -122.59,
            "necessity_sufficiency": -172.11,
            "effect_size": effect_size,
            "flat": -207.94,
        },
        abs=0.05,
    )


def test_psiturks_database(mirror, tmp_path):
    columns = {"participant": "uniqueid", "choice": "datastring.questiondata.sentenceChoice"}
    files = [str(mirror / "gerstenberg2020" / "psiturk.db")]
    assert len(cleaned(tmp_path, files=files, columns=columns)["clean"]) == 399


def test_bramleys_r_data_gives_the_trials_of_its_csv(mirror, tmp_path):
    columns = {
        **{"participant": "upi_num", "set": "prob_num", "trial": "test", "nodes": "n_nodes"},
        **{"p_root": "sar", "p_nonroot": "sar", "p_edge": "pow"},
        **{"true": "graph_orig", "response": "belief_orig"},
        **{f"forced_{node}": f"into{n}" for n, node in enumerate("ABCD", 1)},
        **{f"active_{node}": f"acto{n}" for n, node in enumerate("ABCD", 1)},
    }
    labels = {f"forced_{node}": {1: "on", -1: "off", 0: "free"} for node in "ABCD"}
    path = mirror / "bramley2017" / "experiment1.rdata"
    found = cleaned(tmp_path, kind="learning", files=[str(path)], columns=columns, labels=labels)
    wanted = cleaned(tmp_path, kind="learning", files=[str(path.with_suffix(".csv"))])
    shared = "^(set|trial|p_|true_|response_|forced_|active_)"
    pd.testing.assert_frame_equal(*(one["clean"].filter(regex=shared) for one in (found, wanted)))


def test_bramleys_learners(mirror):
    tables = fit_learners(pd.read_csv(mirror / "bramley2017" / "experiment1.csv"))
    found = tables["learners"].set_index(["task", "model"])["log_likelihood"]
    single = {
        ("judgment", "baseline"): -41814.1,
        ("judgment", "random_edits"): -29235.5,
        ("judgment", "simple_endorser"): -27735.5,
        ("judgment", "win_stay_lose_sample"): -28771.5,
        ("test", "baseline"): -32958.4,
        ("test", "information_gain"): -26651.8,
        ("test", "confirmatory"): -28720.7,
    }
    assert found[list(single)].to_dict() == pytest.approx(single, abs=1)
    # These have several modes, so a higher value is no fault.
    assert found["judgment", "rational"] > -36185.8 - 1
    assert found["judgment", "neuraths_ship"] > -26962.7 - 1
    medians = select(tables["learner_parameters"], condition="(all)").set_index(
        ["model", "parameter"]
    )
    printed = {
        ("random_edits", "lambda"): 1.23,
        ("random_edits", "lapse"): 0.25,
        ("simple_endorser", "rho"): 0.51,
        ("simple_endorser", "lapse"): 0.56,
        ("win_stay_lose_sample", "lapse"): 0.32,
        ("information_gain", "theta"): 4.9,
        ("confirmatory", "eta"): 3.8,
    }
    assert medians["median"][list(printed)].to_dict() == pytest.approx(printed, rel=0.05)


def test_nussenbaums_children_choose_between_two_graphs(mirror, tmp_path):
    constants = {"trial": 1, "p_root": 0, "p_nonroot": 0, "p_edge": 0.8, "tests": "one on"}
    columns = {
        **{"participant": "person", "condition": "age_group", "set": "puzzle"},
        **{"true": "true_graph", "response": "chosen_graph", "forced_on": "clicked"},
        **{f"active_{node}": f"node{n}" for n, node in enumerate("ABCD", 1)},
    }
    keys = {
        "kind": "learning",
        "files": [{"path": str(mirror / "nussenbaum2020" / "trials.csv"), "constants": constants}],
        "columns": columns,
        "candidates": ["other_graph"],
    }
    names = (
        f"learning.analyses.{one}" for one in ("replay", "asymptotes", "accuracy", "information")
    )
    tables = analysed(tmp_path, None, *names, **keys)[0]
    bits = tables["information"][["chosen", "best", "random"]].mean()
    assert list(bits) == pytest.approx([0.5096, 0.6586, 0.3654], abs=0.001)
    right = select(tables["graph_accuracy"], condition="(all)").set_index("source")["share"]
    assert list(right[["people", "best_guess"]]) == pytest.approx([0.8008, 0.8325], abs=0.001)

    fits = fit_learners(
        pd.read_csv(keys["files"][0]["path"]).assign(**constants),
        columns=columns | {"tests": "tests"},
        candidates=keys["candidates"],
    )["learner_parameters"]
    weights = select(fits, parameter="w_posterior_mean").set_index("condition")["mean"]
    assert list(weights[["Children", "Adolescents", "Adults"]]) == pytest.approx(
        [0.383, 0.604, 0.683], abs=0.01
    )


def first_screen(name):
    analyses = "analyses.questions", THEORIES, "analyses.effects", "ratings.analyses.theory_effects"
    return analysed_study(load_study(name), *analyses)[:2]


def test_kominskys_study(mirror):
    tables, leads = first_screen("kominsky2019")
    assert list(tables["means"]["mean"]) == pytest.approx([0.817, 0.502, 0.408, 0.560], abs=6e-4)
    assert tables["means"]["n"].sum() == 467
    parts = tables["question_parts"][["estimate", "se"]]
    np.testing.assert_allclose(parts, [[0.3196, 0.0355], [-0.1410, 0.0429]], atol=5e-4)
    assert leads[0].startswith("Setup and norm interact")
    assert leads[1].startswith("No theory accounts for judgment")
    assert leads[2].startswith("Crediting, one of those that fit best, misses")
    assert "where setup is “disjunctive”" in leads[2]
    assert leads[2].endswith("in people, and 0.0 in the theory.")


def test_the_study_of_graded_causation(mirror):
    tables, leads = first_screen("graded_causation")
    assert "lean towards the verdict rises with confidence in the verdict" in leads[0]
    assert list(tables["questions"]["n"]) == [125 + 230, 702]
    assert tables["theories"]["elpd"].notna().all()


def test_the_study_of_partial_causation(mirror):
    tables, leads = first_screen("partial_causation")
    assert leads[0].startswith("With confidence held constant, setup and norm interact")
    assert "judgment falls with number of causes" in leads[1]
    assert leads[2].startswith("No theory accounts for judgment")
    assert len(select(tables["theory_means"], response="judgment")) == 16


def test_kirfels_study(mirror):
    tables, leads = first_screen("kirfel2024")
    shares = select(
        tables["means"], response="choice orange", outcome="bad", structure="conjunctive"
    )
    assert list(shares["mean"]) == pytest.approx([0.172, 0.444, 0.172], abs=5e-4)
    assert leads[0].startswith("Intervention and outcome interact in the choice")
    of_context = select(tables["theory_effects"], effect="intervention").query("verdict != ''")
    assert set(of_context["verdict"]) == {"misses"}
