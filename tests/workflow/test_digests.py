"""A job's digest sees all the code that it runs."""

import re

from causalcog.files import PACKAGE
from causalcog.workflow.digests import SCRIPTS, code_files
from causalcog.workflow.plan import EVERY_ANALYSIS


def test_no_rule_hides_an_import_from_its_digest():
    for script in SCRIPTS.glob("*.py"):
        for source in code_files(script.stem, EVERY_ANALYSIS):
            assert not re.search(r"^ *(import causalcog|from \.)", source.read_text(), re.M), source


def test_packages_hold_no_code_that_a_digest_would_miss():
    for path in set(PACKAGE.glob("*/**/__init__.py")) - {PACKAGE / "api" / "__init__.py"}:
        assert re.fullmatch(r'(""".*"""\n)?', path.read_text(), re.DOTALL), path


def test_the_two_kinds_of_study_never_import_each_other():
    for kind, other in (("ratings", "learning"), ("learning", "ratings")):
        assert not any(
            f"causalcog.{other}" in p.read_text() for p in (PACKAGE / kind).rglob("*.py")
        )
