"""`causalcog check`."""

import pytest
from helpers import (
    FACTORS,
    contents,
    simulated_learning,
    simulated_ratings,
    two_by_two,
    write_study,
)

from causalcog.commands.check import check
from causalcog.commands.main import main


def test_it_says_what_it_found_and_writes_nothing(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    study = write_study(tmp_path, two_by_two(), **FACTORS)
    before = contents(tmp_path)
    said = check(str(study))
    assert "32 trials from 16 participants" in said
    assert "Factor agent: “Al”, “Bo”" in said
    assert "The study names no causal `structure`" in said
    assert "on simulated data" in check("example_factorial")
    assert contents(tmp_path) == before


def test_it_lists_what_each_brace_matched(tmp_path):
    data = "participant,broken_rating,kept_rating\na,0.91,0.23\nb,0.74,0.35\n"
    study = write_study(tmp_path, data, columns={"judgment": "{norm}_rating"})
    assert "{norm} matched broken, kept" in check(str(study))


@pytest.mark.parametrize(
    ("kind", "key", "data"),
    [("ratings", "models", simulated_ratings), ("learning", "learners", simulated_learning)],
)
def test_it_tries_the_users_own_code(tmp_path, kind, key, data):
    (tmp_path / "mine.py").write_text("import math\nimport not_installed\n")
    study = write_study(tmp_path, data(), kind=kind, **{key: {"mine": "mine.py"}})
    with pytest.raises(SystemExit, match=r"mine\.py, line 2"):
        main(["check", str(study)])


def test_an_unknown_study_suggests_a_bundled_one():
    with pytest.raises(SystemExit, match="Did you mean 'morris2019'"):
        main(["check", "moris2019"])
