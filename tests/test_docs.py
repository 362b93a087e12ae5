"""Every study file, command and piece of Python in the manual runs."""

import re
import shlex

import pytest
from helpers import NO_MIRROR, run

from causalcog.commands.check import check
from causalcog.files import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r'^```(\w+)(?: title="(.+?)")?\n(.*?)^```', re.MULTILINE | re.DOTALL)


def run_line(line, title, folder):
    program, *arguments = shlex.split(line, comments=True)
    if program == "make":  # these build environments; what they then run has tests of its own
        planned = run(["make", "--dry-run", *arguments], ROOT)
        assert re.search(r" run .*(snakemake --cores|pytest|benchmarks)", planned)
        return
    if program == "snakemake":
        arguments = ["--snakefile", str(ROOT / "Snakefile"), *arguments]
    if title == "long":
        arguments.insert(
            arguments.index("--") if "--" in arguments else len(arguments), "--dry-run"
        )
    output = run([program, *arguments], folder, env=NO_MIRROR)
    assert output.strip()


@pytest.mark.heavy
@pytest.mark.parametrize("page", [p for p in PAGES if "```" in p.read_text()], ids=lambda p: p.name)
def test_the_blocks_of_a_page(page, tmp_path):
    for language, title, text in BLOCK.findall(page.read_text()):
        if "." in title:
            (tmp_path / title).write_text(text)
            if "\nkind: " in text:
                assert check(str(tmp_path / title)).startswith(title.removesuffix(".yaml"))
        elif language == "python":
            exec(text, {})
        elif language == "sh" and title != "set-up":  # test_installed.py does that offline
            for line in text.splitlines():
                run_line(line, title, tmp_path)
        else:
            assert language in ("sh", "mermaid"), "give the block a file name, so that it is tested"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.+)", target.read_text(), re.MULTILINE)
            assert anchor in [heading.lower().replace(" ", "-") for heading in headings]


def test_the_rule_graph_has_every_rule():
    rules = "".join(path.read_text() for path in (ROOT / "workflow" / "rules").iterdir())
    named = set(re.findall(r"^(?:rule|use rule \w+ as) (\w+)", rules, re.MULTILINE))
    graph = BLOCK.search((ROOT / "docs" / "architecture.md").read_text())[3]
    assert set(re.findall(r"\w+", graph)) - {"flowchart", "LR"} == named - {"data", "recovery"}
