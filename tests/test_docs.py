"""The manual's study files, commands and Python run, and print what it says that they print.

docs/architecture.md lists the kinds of fenced block.
"""

import re
import shlex

import pytest
from helpers import NO_MIRROR, causalcog, planned_rules, run
from pydantic import BaseModel

from causalcog import api
from causalcog.causal.theories import with_own_models
from causalcog.commands.check import check
from causalcog.commands.main import main
from causalcog.files import ROOT
from causalcog.study import collection, priors, questions, schema, simulations, sources, structures
from causalcog.study.collection import load_collection

DOCS = ROOT / "docs"
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(DOCS.glob("*.md"))]
RULES = "".join(path.read_text() for path in (ROOT / "workflow" / "rules").iterdir())
BLOCK = re.compile(r'^```(\w+)(?: title="(.+?)")?\n(.*?)^```', re.MULTILINE | re.DOTALL)


def assert_quotes(excerpt, whole):
    """Spaces and line breaks may differ, and `...` stands for any text."""
    rest = "".join(whole.split())
    for piece in excerpt.split("..."):
        if squeezed := "".join(piece.split()):
            assert squeezed in rest, f"The manual has:\n{piece}\n\nThat is not in:\n{whole}"
            rest = rest.partition(squeezed)[2]


def make(target, folder):
    """These build environments, and what they then run has tests of its own."""
    planned = run(["make", "--dry-run", "--always-make", *target], ROOT)
    assert re.search(r" run .*(causalcog run|pytest|benchmarks|validation|pip install)", planned)
    if target == ["example"]:  # the README goes on to read these data
        assert "example_factorial" in planned
        causalcog(folder, "run", "example_factorial", "data", "--cores=1")


def dry_run(program, arguments, folder):
    if program == "snakemake":
        arguments = ["--snakefile", str(ROOT / "Snakefile"), *arguments]
        arguments = [str(ROOT / one) if one.startswith("workflow/") else one for one in arguments]
    planned = planned_rules(run([program, *arguments, "--dry-run"], folder, env=NO_MIRROR))
    assert ({"data", "recovery", "calibration"} & set(arguments) or {"report"}) <= planned


def run_line(line, title, folder, capsys):
    """What it printed, if the manual should show that."""
    program, *arguments = shlex.split(line, comments=True)
    if program == "make":
        make(arguments, folder)
    elif arguments[0] == "activate":
        assert (ROOT / arguments[1]).name in (ROOT / "Makefile").read_text()
    elif title == "long":
        dry_run(program, arguments, folder)
    elif arguments[0] == "run":
        return causalcog(folder, *arguments, "--cores=1", env=NO_MIRROR)
    else:
        assert main(arguments) == 0
        return capsys.readouterr().out
    return ""


@pytest.mark.heavy
@pytest.mark.parametrize("page", [p for p in PAGES if "```" in p.read_text()], ids=lambda p: p.name)
def test_the_blocks_of_a_page(page, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    printed, names, studies = "", {}, []
    for language, title, text in BLOCK.findall(page.read_text()):
        if title == "output":
            assert_quotes(text, printed)
            printed = ""
            continue
        assert not printed, f"show some of this in a block titled output:\n{printed}"
        if title.startswith("src/"):
            assert_quotes(text, (ROOT / title).read_text())
        elif "." in title:
            (tmp_path / title).write_text(text)
            studies += [tmp_path / title] * ("\nkind: " in text)
        elif language == "python":
            exec(text, names)
            printed = capsys.readouterr().out
            assert printed, "an example should print its result"
        elif language == "sh" and title != "set-up":  # test_installed.py does that offline
            printed = "".join(run_line(one, title, tmp_path, capsys) for one in text.splitlines())
        else:
            assert language in ("sh", "mermaid"), "give the block a file name, so that it is tested"
    assert not printed, f"show some of this in a block titled output:\n{printed}"
    for study in studies:
        if "public_judgments" in study.read_text():  # tests/workflow/test_collections.py runs it
            assert with_own_models(load_collection(study)[0].models)
        else:
            assert re.match(rf"(?s){study.stem}: a .* It has [\d,]+ trials", check(str(study)))


def test_a_quotation_must_match_and_be_in_order():
    assert_quotes("r =\n  0.5 ... end", "so r = 0.5 in the end")
    for excerpt in ("r = 0.6", "end ... r = 0.5"):
        with pytest.raises(AssertionError):
            assert_quotes(excerpt, "so r = 0.5 in the end")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.+)", target.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


def names_in(*pages):
    """The words that stand in backticks."""
    text = BLOCK.sub("", "".join((DOCS / page).read_text() for page in pages))
    return set(re.findall(r"\w+", " ".join(re.findall(r"`(.+?)`", text))))


def test_every_key_of_a_study_file_is_described():
    modules = (collection, schema, questions, sources, structures, simulations, priors)
    classes = (one for module in modules for one in vars(module).values() if isinstance(one, type))
    fields = (one.model_fields for one in classes if issubclass(one, BaseModel))
    keys = {field.alias or name for own in fields for name, field in own.items()}
    assert keys - names_in("study-file.md", "methods.md") <= {"pattern"}  # set on loading


def test_every_table_is_described():
    tables = set(re.findall(r"\w+", " ".join(re.findall(r"(?<!def )\btables\(([^)]*)\)", RULES))))
    assert "means" in tables
    assert not tables - names_in("outputs.md")


def test_the_whole_interface_is_described():
    assert not set(api.__all__) - names_in("python.md")


def test_the_rule_graph_has_every_rule():
    named = set(re.findall(r"^(?:rule|checkpoint) (\w+)", RULES, re.MULTILINE))
    graph = BLOCK.search((DOCS / "architecture.md").read_text())[3]
    assert set(re.findall(r"\w+", graph)) - {"flowchart", "LR"} == named - {"data", "recovery"}


def test_the_readme_gives_the_command_that_ci_runs():
    command = (ROOT / ".ci" / "run").read_text().splitlines()[-1]
    assert re.search(rf"^{command}\b", (ROOT / "README.md").read_text(), re.MULTILINE)
