"""An edit reruns what depends on it and nothing else, and changes no other number."""

import re
import shutil

import pytest
from helpers import (
    SURFACE,
    causalcog,
    edit,
    planned_rules,
    run_workflow,
    simulated_learning,
    simulated_ratings,
    table,
    table_bytes,
    write_study,
)

from causalcog.files import ROOT

pytestmark = pytest.mark.heavy
STUDIES = ("mine.yaml", "other.yaml")


def run_copy(root, *words, **env):
    return causalcog(root, "run", "--cores=2", *words, env={"PYTHONPATH": root / "src"} | env)


def planned(root, *words, **env):
    return planned_rules(run_copy(root, "--dry-run", *words, **env))


@pytest.fixture(scope="module")
def checkout(tmp_path_factory):
    """A copy of the project, with two small studies already run."""
    root = tmp_path_factory.mktemp("checkout")
    for name in ("src", "stan", "workflow", "config", "profiles"):
        shutil.copytree(ROOT / name, root / name)
    for name in ("Snakefile", "environment.yml"):
        shutil.copy(ROOT / name, root)
    ratings = simulated_ratings(**SURFACE, structures=["conjunctive"], confidence=False)
    write_study(root, ratings, "mine", title="Title", priors={"phi_sd": 50})
    write_study(root, simulated_learning(), "other", "learning")
    run_copy(root, *STUDIES)
    return root


@pytest.fixture
def copy(checkout, tmp_path):
    return shutil.copytree(checkout, tmp_path / "mes données", ignore=lambda *_: [".snakemake"])


PAGES = {"report", "index"}
DRAWN = {"figures"} | PAGES
THEORIES = {"predictions", "correlations", "theories", "theory_effects"} | DRAWN
FIT = {"compile", "fit", "surfaces", "correlations"} | DRAWN
APPEND = ("\n", "\n\n")


@pytest.mark.parametrize(
    ("path", "change", "reruns"),
    [
        # The stages that a study does not declare are planned only once it is cleaned.
        ("mine.csv", ("sim1,", "sim99,"), {"clean_ratings", "effects"} | DRAWN),
        (
            "mine.yaml",
            ('"files"', '"missing": [-1], "files"'),
            {"clean_ratings", "effects"} | DRAWN,
        ),
        (
            "other.csv",
            ("sim1,", "sim99,"),
            {"clean_learning", "effects", "replay", "analyses"} | DRAWN,
        ),
        ("mine.yaml", ("50", "60"), FIT),
        ("mine.yaml", ("Title", "Another"), PAGES),
        ("mine.yaml", ('"files"', '"stability": 0.5, "files"'), THEORIES),
        ("mine.yaml", ("{", "# a comment\n{"), set()),
        ("config/config.yaml", ("draws: 1000", "draws: 900"), FIT | {"curves", "curve_tables"}),
        ("stan/functions/ordered_beta.stan", APPEND, FIT),
        ("src/causalcog/analyses/effects/tables.py", APPEND, {"effects", "theory_effects"} | DRAWN),
        ("src/causalcog/learning/analyses/switches/tables.py", APPEND, {"analyses"} | DRAWN),
        ("src/causalcog/learning/analyses/switches/words.py", APPEND, PAGES),
        ("src/causalcog/ratings/analyses/theories/figures.py", ("How well", "How far"), DRAWN),
        (
            "src/causalcog/presentation/labels.py",
            ('"Crediting"', '"Credit"'),
            {"effects", "theory_effects", "surfaces"} | DRAWN,
        ),
        ("src/causalcog/report/templates/base.html", APPEND, PAGES),
    ],
)
def test_an_edit_reruns_what_depends_on_it(copy, path, change, reruns):
    edit(copy / path, *change)
    assert planned(copy, *STUDIES) == reruns


def test_editing_a_theory_reruns_no_cleaning_no_fit_and_no_learning_study(copy):
    edit(copy / "src/causalcog/causal/theories.py", *APPEND)
    assert planned(copy, "mine.yaml") - {"surfaces"} == THEORIES
    assert not planned(copy, "other.yaml")


def test_results_hold_nothing_of_the_environment(copy, tmp_path):
    """Its CmdStan may move, and a program that was compiled with it then no longer starts."""
    assert not planned(copy, *STUDIES, CMDSTAN="nowhere", CAUSALCOG_CACHE=tmp_path / "cache")
    files = (path for path in (copy / "results").rglob("*") if path.is_file())
    assert not [path for path in files if path.stat().st_mode & 0o100]


def test_leaving_an_analysis_out_changes_no_others_numbers(checkout, copy):
    edit(copy / "workflow/scripts/analyses.py", "    accuracy,\n", "")
    shutil.rmtree(copy / "results")
    run_copy(copy, "other.yaml", "results/other/tables/switches.csv")
    without = table_bytes(copy)
    before = table_bytes(checkout)
    assert all("accuracy" in name for name in without if without[name] != before[name])
    assert without["results/other/tables/accuracy.csv"] == b"left_out\n"


@pytest.mark.slow
def test_one_core_gives_the_same_bytes_and_another_seed_changes_what_is_random(checkout, copy):
    shutil.rmtree(copy / "results")
    targets = ["results/mine/tables/surfaces.csv", "results/other/tables/switches.csv"]
    run_copy(copy, *STUDIES, *targets, "--cores=1")
    first = table_bytes(copy)
    assert first.items() < table_bytes(checkout).items()

    run_copy(copy, *STUDIES, *targets, "--config", "seed=2")
    second = table_bytes(copy)
    same = {path.rsplit("/")[-1][:-4] for path in first if first[path] == second[path]}
    assert {"clean", "exclusions", "replay", "asymptotes"} <= same
    assert not {"surfaces", "diagnostics", "switch_differences"} & same
    shares = (table(root, "other", "switches")["share"] for root in (checkout, copy))
    assert next(shares).equals(next(shares))


def test_learners_tables_are_the_same_however_the_work_is_spread(copy):
    trials = simulated_learning(nodes=4, participants=24, trials=10)
    write_study(copy, trials, "wide", "learning", fit_learners=["baseline", "stay", "rational"])

    def fitted(cores):
        shutil.rmtree(copy / "results")
        run_copy(copy, "wide.yaml", "results/wide/tables/learners.csv", "--cores", cores)
        assert len(list(copy.glob("results/wide/logs/fit_learners-*"))) > 1
        return table_bytes(copy)

    assert fitted(1) == fitted(2)


def test_an_edit_to_a_learner_of_ones_own_refits(tmp_path):
    (lab := tmp_path / "lab").mkdir()
    (lab / "mine.py").write_text(
        "from causalcog.api import learner\n"
        "@learner()\n"
        "def mine(history):\n"
        "    return history.likelihood / history.likelihood.sum(axis=1, keepdims=True)\n"
    )
    keys = {"kind": "learning", "learners": {"mine": "mine.py"}, "fit_learners": ["mine"]}
    words = [
        "run",
        write_study(lab, simulated_learning(), **keys),
        "results/study/tables/learners.csv",
    ]
    causalcog(tmp_path, *words)
    assert "mine" in set(table(tmp_path, "study", "learners")["model"])
    edit(lab / "mine.py", *APPEND)
    assert planned_rules(causalcog(tmp_path, *words, "-n")) == {"fit_learners", "learners"}


@pytest.mark.parametrize(
    ("studies", "cores", "threads"),
    [(["oneill2021"], 4, 4), (["oneill2021", "nam2023"], 4, 2), (["oneill2021", "nam2023"], 16, 4)],
)
def test_a_sampler_leaves_half_of_the_cores_to_other_studies(tmp_path, studies, cores, threads):
    output = run_workflow(tmp_path, *studies, cores=cores, options=["--dry-run"])
    assert re.search(r"rule fit:.*?threads: (\d+)", output, re.DOTALL)[1] == str(threads)
