"""The example studies: their reports, their reproducibility and their caching."""

import os
import re
import shutil
import zipfile
from urllib.parse import urlparse

import pytest
from causalcog.report.captions import CAPTIONS
from helpers import (
    planned_rules,
    run_workflow,
    simulated_learning,
    simulated_ratings,
    table,
    table_bytes,
    write_study,
)
from playwright.sync_api import sync_playwright

from causalcog.files import ROOT

pytestmark = pytest.mark.heavy
EXAMPLES = ("example_ratings", "example_learning")


@pytest.fixture(scope="module")
def examples(tmp_path_factory):
    folder = tmp_path_factory.mktemp("examples")
    output = run_workflow(folder, *EXAMPLES, cores=2)
    assert "example_ratings: sampled chain 4 of 4" in output
    assert output.splitlines()[-1] == f"Report: {folder}/results/example_learning/report.html"
    return folder


def test_the_examples_recover_what_made_them(examples):
    overall = table(examples, "example_ratings", "ranking").query("response == 'both'")
    assert overall.set_index("model")["r"].idxmax() == "necessity_sufficiency"
    evidence = table(examples, "example_learning", "evidence").iloc[0]
    assert evidence["favours_both"] > 0.8 * evidence["participants"]
    assert evidence["lapse_both"] == pytest.approx(0.3, abs=0.1)


def test_every_figure_has_both_formats_and_a_caption(examples):
    figures = list(examples.glob("results/*/figures/*.png"))
    assert len(figures) == 18
    assert all(path.stem in CAPTIONS and path.with_suffix(".pdf").exists() for path in figures)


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
            assert len(widths) >= 8
            assert all(widths)
            assert page.evaluate("document.documentElement.scrollWidth") <= width
            assert not re.search(r"\b(nan|None)\b", page.inner_text("body"))
    fetched = [url for url in requests if urlparse(url).scheme != "data"]
    assert all(url.startswith("file:") and url.endswith(".html") for url in fetched)


def test_snakemakes_own_report_has_captions(examples):
    run_workflow(examples, *EXAMPLES, options=["--report", "all.zip"])
    page = zipfile.ZipFile(examples / "all.zip").read("all/report.html").decode()
    assert "Simulated data. Accuracy after each trial" in page


def test_one_core_in_another_folder_gives_the_same_bytes(examples, tmp_path):
    (folder := tmp_path / "mes données").mkdir()
    run_workflow(
        folder,
        *EXAMPLES,
        cores=1,
        options=["--until", "surfaces", "correlations", "fit_checks", "analyses", "curves"],
    )
    assert table_bytes(folder) == table_bytes(examples)


@pytest.fixture(scope="module")
def checkout(tmp_path_factory):
    """A copy of the project, to edit, with two small studies already run."""
    root = tmp_path_factory.mktemp("checkout")
    for name in ("src", "stan", "workflow", "config", "profiles"):
        shutil.copytree(ROOT / name, root / name)
    for name in ("Snakefile", "environment.yml"):
        shutil.copy(ROOT / name, root)
    write_study(
        root, simulated_ratings(confidence=False), "mine", title="Title", priors={"phi_sd": 50}
    )
    write_study(root, simulated_learning(), "other", "learning")
    run_copy(root)
    return root


def run_copy(root, *options, studies=("mine.yaml", "other.yaml")):
    return run_workflow(
        root, *studies, options=options, root=root, cores=2, env={"PYTHONPATH": root / "src"}
    )


PAGES = {"report", "index"}
AFTER_FIT = {"fit", "surfaces", "correlations", "fit_checks", "figures_ratings"} | PAGES
RATINGS = AFTER_FIT | {"clean_ratings", "compile", "predictions"}
LEARNING = {"clean_learning", "compile", "replay", "analyses", "curves", "figures_learning"} | PAGES
APPEND = ("\n", "\n\n")


@pytest.mark.parametrize(
    ("path", "edit", "reruns"),
    [
        ("mine.csv", ("sim1,", "sim99,"), RATINGS),
        ("mine.yaml", ('"files"', '"missing": [-1], "files"'), RATINGS),
        ("mine.yaml", ("50", "60"), AFTER_FIT),
        ("mine.yaml", ("Title", "Another"), PAGES),
        (
            "mine.yaml",
            ('"files"', '"stability": 0.5, "files"'),
            {"predictions", "correlations", "figures_ratings"} | PAGES,
        ),
        ("mine.yaml", ("{", "# a comment\n{"), set()),
        ("other.csv", ("sim1,", "sim99,"), LEARNING),
        (
            "config/config.yaml",
            ("draws: 1000", "draws: 900"),
            AFTER_FIT | {"curves", "figures_learning"},
        ),
        ("stan/functions/ordered_beta.stan", APPEND, AFTER_FIT | {"compile"}),
        ("src/causalcog/ratings/surface/normal_approximation.py", APPEND, AFTER_FIT),
        ("src/causalcog/ratings/surface/figure.py", APPEND, {"figures_ratings"} | PAGES),
        ("src/causalcog/plotting.py", APPEND, {"figures_ratings", "figures_learning"} | PAGES),
        ("src/causalcog/learning/figures.py", APPEND, {"figures_learning"} | PAGES),
        ("src/causalcog/report/templates/base.html", APPEND, PAGES),
    ],
)
def test_an_edit_reruns_what_depends_on_it(checkout, path, edit, reruns):
    file = checkout / path
    before, times = file.read_text(), file.stat()
    try:
        file.write_text(before.replace(*edit, 1))
        os.utime(file, ns=(times.st_atime_ns, times.st_mtime_ns))  # as a copy or an unzip may
        assert planned_rules(run_copy(checkout, "--dry-run")) == reruns
    finally:
        file.write_text(before)
        os.utime(file, ns=(times.st_atime_ns, times.st_mtime_ns))


def test_dropping_a_study_refits_nothing(checkout):
    assert planned_rules(run_copy(checkout, "--dry-run", studies=["mine.yaml"])) == {"index"}


def test_another_seed_changes_only_what_is_random(checkout, tmp_path):
    studies = (checkout / "mine.yaml", checkout / "other.yaml")
    run_workflow(
        tmp_path, *studies, options=["seed=2", "--until", "surfaces", "predictions", "analyses"]
    )
    first, second = table_bytes(checkout), table_bytes(tmp_path)
    same = {path.rsplit("/")[-1][:-4] for path in second if first[path] == second[path]}
    assert {"clean", "exclusions", "predictions", "replay", "asymptotes", "evidence"} <= same
    assert not {"surfaces", "diagnostics", "contrasts"} & same
    assert table(tmp_path, "other", "switches")["share"].equals(
        table(checkout, "other", "switches")["share"]
    )
