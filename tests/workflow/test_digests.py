import re

from causalcog.files import PACKAGE
from causalcog.workflow.digests import SCRIPTS, code_files


def test_no_rule_hides_an_import_from_its_digest():
    for script in SCRIPTS.glob("*.py"):
        for source in code_files(script.stem):
            hidden = re.search(r"^( +(from|import) causalcog| *from \.)", source.read_text(), re.M)
            assert not hidden, source


def test_the_two_kinds_of_study_never_import_each_other():
    for kind, other in (("ratings", "learning"), ("learning", "ratings")):
        assert not any(f"causalcog.{other}" in p.read_text() for p in (PACKAGE / kind).glob("*.py"))
