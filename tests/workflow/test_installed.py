"""The package, installed outside the checkout."""

import sys

import pytest
from helpers import run, table

from causalcog.files import ROOT

pytestmark = pytest.mark.heavy


@pytest.mark.parametrize("origin", ["wheel", pytest.param("git", marks=pytest.mark.slow)])
def test_the_example_runs_and_the_installation_is_left_alone(tmp_path, origin):
    site, work = tmp_path / "site", tmp_path / "work"
    pip = [sys.executable, "-m", "pip", "--disable-pip-version-check"]
    offline = ["--no-deps", "--no-build-isolation", "--no-index"]
    source = f"git+{ROOT.as_uri()}"
    if origin == "wheel":
        run([*pip, "wheel", *offline, str(ROOT)], tmp_path)
        (source,) = tmp_path.glob("*.whl")
    run([*pip, "install", *offline, "--target", str(site), str(source)], tmp_path)

    def contents():
        return {path: path.stat().st_mtime_ns for path in site.rglob("*")}

    before = contents()
    work.mkdir()
    command = [
        str(site / "bin" / "causalcog"),
        "run",
        "example_learning",
        "--config",
        "seed=3",
        "--cores",
        "2",
    ]
    run(command, work, env={"PYTHONPATH": site})
    assert table(work, "example_learning", "diagnostics")["max_rhat"][0] < 1.01
    page = (work / "results/example_learning/report.html").read_text()
    assert "<dd>3</dd>" in page
    assert ("not recorded in this installation" in page) == (origin == "wheel")
    assert contents() == before
