"""The `recovery` target."""

import html

import pandas as pd
import pytest
from helpers import causalcog, simulated_learning, simulated_ratings, write_study

pytestmark = pytest.mark.heavy


def recovered(folder, study):
    output = causalcog(folder, "run", study, "recovery")
    place = folder / "results/study/recovery"
    assert output.endswith(f"Report: {place}/report.html\n")
    finding = output.splitlines()[-2].removeprefix("- ")
    assert "the true" in finding
    assert finding in html.unescape((place / "report.html").read_text())
    assert list(place.glob("figures/*.png"))
    assert not (folder / "results/_stan").exists()
    return pd.read_csv(place / "recovery.csv")


def test_theories_from_a_study_file_of_version_1(tmp_path):
    settings = {"participants": [20, 30], "datasets": 1, "basis": "cell_means"}
    trials = simulated_ratings(confidence=False)
    found = recovered(tmp_path, write_study(tmp_path, trials, recovery=settings))
    assert set(found["participants"]) == {20, 30}
    assert "necessity_sufficiency" in set(found["truth"])


def test_learners(tmp_path):
    keys = {"kind": "learning", "fit_learners": ["baseline", "rational"]}
    found = recovered(tmp_path, write_study(tmp_path, simulated_learning(), **keys))
    assert set(found["truth"]) == {"baseline", "rational"}
    assert found.groupby("truth")["share"].sum().tolist() == pytest.approx([1, 1])
