"""A run that fails says why, in one message."""

import pytest
from helpers import (
    NO_MIRROR,
    SURFACE,
    causalcog,
    changed,
    remote_study,
    run_workflow,
    send,
    serving,
    simulated_learning,
    simulated_ratings,
    write_study,
)

pytestmark = pytest.mark.heavy


def test_bad_data_stop_the_run_before_compiling(tmp_path):
    study = write_study(tmp_path, changed(simulated_ratings(**SURFACE), 0, p_focal=9))
    output = run_workflow(tmp_path, study, check=False)
    last_words = output.rsplit("\n\n", 1)[-1]
    assert "column 'p_focal': '9' is off the scale" in last_words
    assert last_words.endswith("(log: results/study/logs/clean_ratings.log)\n")
    assert "rule compile" not in output
    assert "Traceback" not in output
    assert causalcog(tmp_path, "run", study, check=False) == last_words


def test_a_wrong_checksum(tmp_path):
    with serving(lambda handler: send(handler, b"other data")) as address:
        study = remote_study(tmp_path, address, b"data")
        output = causalcog(tmp_path, "run", study, check=False, env=NO_MIRROR)
    assert "the study file expects" in output
    assert not (tmp_path / "data/study/data.csv").exists()


def test_an_unconverged_fit_gives_no_results(tmp_path):
    study = write_study(tmp_path, simulated_learning(), kind="learning")
    words = [study, "results/study/posterior.nc", "--config", "sampler={draws: 10}"]
    assert "did not converge" in causalcog(tmp_path, "run", *words, check=False)
    assert (tmp_path / "results/study/unconverged.nc").exists()
    assert not (tmp_path / "results/study/posterior.nc").exists()


def test_jobs_that_fail_alike_give_one_message(finished):
    output = causalcog(finished, "run", "study.yaml", "recovery", "--keep-going", check=False)
    assert output.count("This study has no theories") == 1


def test_a_table_that_no_rule_makes(finished):
    output = causalcog(finished, "run", "study.yaml", "results/study/tables/mean.csv", check=False)
    assert output.startswith("No rule makes results/study/tables/mean.csv for")


def test_a_mistyped_table_in_an_audit_stops_the_run_at_once(tmp_path):
    (tmp_path / "p.yaml").write_text("claims: [{claim: a, published: 1, table: mean, column: n}]")
    output = causalcog(tmp_path, "run", write_study(tmp_path, "", published="p.yaml"), check=False)
    assert "no table 'mean'. Did you mean 'means'" in output
    assert not (tmp_path / "results").exists()
