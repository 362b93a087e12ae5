"""The SLURM profile, on a real one-node cluster that has no network."""

import os
import shutil
from pathlib import Path

import pytest
from helpers import (
    CAUSALCOG,
    SURFACE,
    run,
    run_workflow,
    simulated_ratings,
    table_bytes,
    write_study,
)

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(
        not shutil.which("slurmctld") or os.geteuid() != 0,
        reason="needs root, and Debian's slurm-wlm, munge and iproute2",
    ),
]
CLUSTER = str(Path(__file__).with_name("slurm_cluster.sh"))
EXAMPLES = ("example_ratings", "example_learning")


def on_cluster(folder, *arguments, check=True):
    return run([CLUSTER, *CAUSALCOG, "run", "--profile=slurm", *arguments, "-p"], folder, check)


def test_the_examples_give_the_same_tables(tmp_path):
    (cluster := tmp_path / "cluster").mkdir()
    assert on_cluster(cluster, *EXAMPLES).count("has been submitted with SLURM jobid") >= 4
    run_workflow(tmp_path, *EXAMPLES, cores=2)
    assert table_bytes(cluster) == table_bytes(tmp_path)


def test_a_failing_job_is_retried_and_reported_with_its_log(tmp_path):
    study = write_study(tmp_path, simulated_ratings(**SURFACE))
    output = on_cluster(tmp_path, str(study), "--config", "sampler={draws: 10}", check=False)
    assert output.count("Trying to restart") == 2
    assert "did not converge" in output
    assert output.endswith("(log: results/study/logs/fit.log)\n")
