"""The workflow is an ordinary one: Snakemake's options, and a user's own rules, work on it."""

import re

import pytest
from helpers import (
    FACTORS,
    NO_MIRROR,
    SURFACE,
    causalcog,
    contents,
    edit,
    planned_rules,
    run_workflow,
    simulated_ratings,
    table,
    two_by_two,
    write_study,
)

from causalcog.files import ROOT

pytestmark = pytest.mark.heavy
MEANS = "results/study/tables/means.csv"
CHAIN = {
    *("obtain", "clean_ratings", "predictions", "compile", "fit", "surfaces", "correlations"),
    *("theories", "clean_learning", "replay", "analyses", "fit_learners", "learners", "curves"),
    *("curve_tables", "as_published", "effects", "audit", "figures", "report", "index"),
    "theory_effects",
}
OWN_RULE = """
include: "{snakefile}"

rule top:
    input: "results/{{study}}/tables/means.csv", "note.txt"
    output: "results/{{study}}/figures/top.csv"
    params: rows=2
    shell: "head -q -n {{params.rows}} {{input}} > {{output}}"
"""


def ran(folder, *words):
    return planned_rules(causalcog(folder, "run", "study.yaml", *words, "-p"))


def test_a_fresh_folder_shows_the_whole_chain_of_both_papers(tmp_path):
    planned = run_workflow(tmp_path, options=["--dry-run"], env=NO_MIRROR)
    assert planned_rules(planned) == CHAIN
    assert "checkpoint" not in planned
    graph = run_workflow(tmp_path, options=["--rulegraph"], env=NO_MIRROR)
    assert set(re.findall(r'label = "(\w+)"', graph)) >= CHAIN
    assert [path.name for path in tmp_path.iterdir()] == [".snakemake"]


def test_a_stage_that_is_declared_and_impossible_is_refused(tmp_path):
    study = write_study(tmp_path, two_by_two(), requires=["theories"], **FACTORS)
    assert "This study has no theories" in causalcog(tmp_path, "run", study, check=False)


def test_until_reaches_a_stage_that_the_data_decide(tmp_path):
    write_study(tmp_path, simulated_ratings(confidence=False))
    assert ran(tmp_path, "--until", "correlations") == {
        "clean_ratings",
        "predictions",
        "correlations",
    }


def test_omit_from_leaves_out_only_what_follows(tmp_path):
    write_study(tmp_path, simulated_ratings(**SURFACE, confidence=False))
    made = ran(tmp_path, "--omit-from", "compile", "theories")
    assert made == {"clean_ratings", "effects", "predictions"}
    planned = ran(tmp_path, "--omit-from", "figures", "--dry-run")
    assert planned == {"compile", "fit", "surfaces", "correlations", "theories", "theory_effects"}


def test_touch_moves_nothing_and_makes_results_current(finished):
    def public():
        return {k: v for k, v in contents(finished / "results").items() if ".causalcog" not in k}

    before = public()
    two_by_two(8).to_csv(finished / "study.csv", index=False)
    causalcog(finished, "run", "study.yaml", "--touch")
    assert public() == before
    assert "Nothing to be done" in causalcog(finished, "run", "study.yaml", "--dry-run")
    two_by_two(12).to_csv(finished / "study.csv", index=False)
    assert "clean_ratings" in ran(finished, "--dry-run")


def test_forcing_reruns_a_rule_and_what_follows(finished):
    tables = contents(finished / "results/study/tables")
    assert ran(finished, "-R", "effects") == {"effects", "figures", "report", "index"}
    assert ran(finished, "-F", MEANS) == {"clean_ratings", "effects"}
    assert contents(finished / "results/study/tables") == tables


def test_a_figure_is_a_target(tmp_path):
    study, figure = (
        write_study(tmp_path, two_by_two(), **FACTORS),
        "results/study/figures/means.png",
    )
    assert causalcog(tmp_path, "run", study, figure).endswith(f"Results: {tmp_path / figure}\n")
    assert (tmp_path / figure).read_bytes().startswith(b"\x89PNG")
    assert not ran(tmp_path, figure)
    absent = causalcog(tmp_path, "run", study, "results/study/figures/ranks.pdf", check=False)
    assert "These data allow no figure 'ranks'. They have: means" in absent


def test_a_rule_of_ones_own(finished):
    (finished / "lab.smk").write_text(OWN_RULE.format(snakefile=ROOT / "Snakefile"))
    (finished / "note.txt").write_text("")
    top = finished / "results/study/figures/top.csv"
    words = ["--snakefile", "lab.smk", "results/study/figures/top.csv"]
    assert ran(finished, *words) == {"top"}
    assert not ran(finished, *words)
    edit(finished / "lab.smk", "rows=2", "rows=3")
    assert ran(finished, *words) == {"top"}
    assert len(top.read_text().splitlines()) == 3

    made = top.read_text()
    two_by_two(8).to_csv(finished / "study.csv", index=False)
    assert "top" not in ran(finished)
    assert top.read_text() == made
    assert ran(finished, *words) == {"top"}
    assert top.read_text() != made
    assert table(finished, "study", "means")["participants"].sum() == 8


@pytest.mark.parametrize(
    "words", [["--profile", "site"], ["--default-resources", "slurm_account=mylab"]]
)
def test_a_sites_account_reaches_every_job_and_each_keeps_its_time(tmp_path, words):
    (tmp_path / "site").mkdir()
    (tmp_path / "site/config.yaml").write_text("default-resources: {slurm_account: mylab}")
    (tmp_path / "default").mkdir()  # which Snakemake would take for the workflow's profile
    planned = causalcog(tmp_path, "run", "-n", "--profile", "slurm", *words, env=NO_MIRROR)
    resources = dict(re.findall(r"(?s)\nrule (\w+):.*?resources: ([^\n]*)", planned))
    for rule in ("compile", "fit", "theories", "curves", "fit_learners"):
        assert "slurm_account=mylab" in resources[rule]
        assert "runtime=" in resources[rule]


def test_touch_before_the_first_run_blocks_nothing(tmp_path):
    study = write_study(tmp_path, two_by_two(), **FACTORS)
    causalcog(tmp_path, "run", study, "--touch")
    causalcog(tmp_path, "run", study, MEANS)
    assert len(table(tmp_path, "study", "means")) == 4


def test_a_stale_answer_is_not_printed_by_a_run_that_stops_short(finished):
    edit(finished / "study.yaml", "First", "Second")
    assert "First" not in causalcog(finished, "run", "study.yaml", "--until", "effects")


def test_a_rule_of_ones_own_can_make_the_data_and_have_a_setting(tmp_path):
    write_study(tmp_path, two_by_two(), **FACTORS)
    (tmp_path / "study.csv").rename(tmp_path / "raw.csv")
    (tmp_path / "lab.smk").write_text(
        f'include: "{ROOT / "Snakefile"}"\nrule cut:\n    output: "study.csv"\n'
        '    shell: "head -n {config[rows]} raw.csv > {output}"\n'
    )
    causalcog(tmp_path, "run", "study.yaml", "-s", "lab.smk", MEANS, "--config", "rows=17")
    assert table(tmp_path, "study", "means")["n"].sum() == 16
