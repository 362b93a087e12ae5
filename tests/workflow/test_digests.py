"""A job's digest sees all the code that it runs, and no more."""

import re

import pytest

from causalcog.files import PACKAGE
from causalcog.workflow.digests import SCRIPTS, code_files


def test_no_import_is_hidden_from_a_digest():
    for source in (*SCRIPTS.glob("*.py"), *PACKAGE.rglob("*.py")):
        assert not re.search(r"^ *(import causalcog|from \.)", source.read_text(), re.M), source


def test_packages_hold_no_code_that_a_digest_would_miss():
    for path in set(PACKAGE.glob("*/**/__init__.py")) - {PACKAGE / "api" / "__init__.py"}:
        assert re.fullmatch(r'(""".*"""\n)?', path.read_text(), re.DOTALL), path


@pytest.mark.parametrize(
    "rule",
    [
        *("simulate_ratings", "simulate_learning", "clean_ratings", "clean_learning"),
        *("fit", "curves", "theories", "fit_learners", "replay", "recover_theories"),
    ],
)
def test_no_fit_depends_on_words_or_figures(rule):
    parts = {part for path in code_files(rule, {}) for part in path.with_suffix("").parts[-3:]}
    assert "files" in parts
    assert not parts & {"presentation", "report", "words", "figures"}


def test_the_two_kinds_of_study_never_import_each_other():
    for kind, other in (("ratings", "learning"), ("learning", "ratings")):
        assert not any(
            f"causalcog.{other}" in p.read_text() for p in (PACKAGE / kind).rglob("*.py")
        )
