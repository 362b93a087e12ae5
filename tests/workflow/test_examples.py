"""The example studies, as `make example` runs them: their reports and their reproducibility."""

import json
import re
import shutil
import zipfile
from urllib.parse import urlparse

import pytest
from helpers import causalcog, run_workflow, table, table_bytes
from playwright.sync_api import sync_playwright
from reading import faults_of, figures_of, page_faults

from causalcog.study.load import load_study

pytestmark = pytest.mark.heavy
EXAMPLES = ("example_factorial", "example_ratings", "example_learning")


@pytest.fixture(scope="module")
def examples(tmp_path_factory):
    folder = tmp_path_factory.mktemp("examples")
    output = causalcog(folder, "run", *EXAMPLES, "--cores", 2)
    reports = [f"{folder}/results/{study}/report.html" for study in EXAMPLES]
    assert re.findall("^Report: (.*)", output, re.MULTILINE) == reports
    return folder


def captions(folder, study):
    figures = json.loads((folder / f"results/{study}/.causalcog/captions.json").read_text())
    return {figure["name"]: figure["caption"] for figure in figures}


def test_the_examples_recover_what_made_them(examples):
    overall = table(examples, "example_ratings", "ranking").query("response == 'both'")
    assert overall.set_index("model")["r"].idxmax() == "necessity_sufficiency"
    evidence = table(examples, "example_learning", "evidence").iloc[0]
    assert evidence["favours_both"] > 0.8 * evidence["participants"]
    assert evidence["lapse_both"] == pytest.approx(0.3, abs=0.1)


@pytest.mark.parametrize("study", EXAMPLES)
def test_every_figure_has_both_formats_and_a_caption(examples, study):
    named = captions(examples, study)
    assert "means" in named
    assert all(re.match(r"Simulated data\. \S", caption) for caption in named.values())
    files = {path.name for path in (examples / "results" / study / "figures").iterdir()}
    assert files == {f"{name}.{suffix}" for name in named for suffix in ("png", "pdf")}


@pytest.mark.parametrize("width", [1280, 360])
def test_pages_in_a_browser(examples, width):
    chromium = next(
        filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
    )
    if not chromium:
        pytest.skip("needs Chromium or Chrome on the PATH")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        page, requests = (
            browser.new_page(viewport={"width": width, "height": 800}, offline=True),
            [],
        )
        page.on("request", lambda request: requests.append(request.url))
        for study in EXAMPLES:
            page.goto((examples / "results" / "index.html").as_uri())
            page.click(f"text={study}")
            page.wait_for_load_state()
            page.evaluate("document.querySelectorAll('details').forEach(one => one.open = true)")
            assert "simulated" in page.title()
            widths = page.evaluate("[...document.images].map(image => image.naturalWidth)")
            assert len(widths) >= len(captions(examples, study))
            assert all(widths)
            assert page.evaluate("document.documentElement.scrollWidth") <= width
            assert not re.search(r"\b(nan|None)\b", page.inner_text("body"))
    fetched = [url for url in requests if urlparse(url).scheme != "data"]
    assert all(url.startswith("file:") and url.endswith(".html") for url in fetched)


def test_snakemakes_own_report_has_captions(examples):
    causalcog(examples, "run", "--report", "all.zip", *EXAMPLES)
    archive = zipfile.ZipFile(examples / "all.zip")
    figures = sum(len(captions(examples, study)) for study in EXAMPLES)
    assert sum(name.endswith(".png") for name in archive.namelist()) == figures
    assert archive.read("all/report.html").decode().count("Simulated data. ") >= figures


@pytest.mark.slow
def test_one_core_in_another_folder_gives_the_same_bytes(examples, tmp_path):
    (folder := tmp_path / "mes données").mkdir()
    run_workflow(folder, *EXAMPLES, cores=1)
    assert table_bytes(folder) == table_bytes(examples)


def test_the_learning_example_names_the_learner_that_made_it(examples):
    answer = (examples / "results/example_learning/.causalcog/answer.txt").read_text()
    assert "Edge by edge best describes the judgments" in answer


@pytest.mark.parametrize("study", EXAMPLES)
def test_what_a_reader_sees(examples, study):
    assert not page_faults(examples / "results" / study / "report.html")
    assert not faults_of(figures_of(examples, load_study(study)))
