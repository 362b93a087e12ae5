"""The package, installed outside the checkout."""

import sys

import pytest
from helpers import run

from causalcog.files import ROOT

pytestmark = pytest.mark.slow


@pytest.mark.parametrize(
    ("origin", "study"), [("wheel", "example_ratings"), ("git", "example_learning")]
)
def test_an_example_runs_and_the_installation_is_left_alone(tmp_path, origin, study):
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
    command = [str(site / "bin" / "causalcog"), "run", study, "--config", "seed=3", "-p"]
    assert str(site / "causalcog" / "bundle") in run(command, work, env={"PYTHONPATH": site})
    page = (work / "results" / study / "report.html").read_text()
    assert "<dd>3</dd>" in page
    assert ("not recorded in this installation" in page) == (origin == "wheel")
    assert contents() == before
