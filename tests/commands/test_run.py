"""`causalcog run`: its options, and what it prints."""

import json
import shlex
from pathlib import Path

import pytest
from helpers import CAUSALCOG, FACTORS, causalcog, started, table, two_by_two, write_study

from causalcog.commands.run import parse
from causalcog.errors import UserError


@pytest.fixture
def parsed(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("s.yaml", "a=b, c.yml", "plain"):
        Path(name).write_text("kind: ratings")
    Path("c.yaml").write_text("seed: 2  # of no special kind")

    def studies_and_the_rest(line):
        _, args = parse(shlex.split(line))
        config = dict(one.split("=", 1) for one in args.config)
        return [Path(one).name for one in json.loads(config.pop("studies"))], config, args

    return studies_and_the_rest


@pytest.mark.parametrize(
    "line",
    [
        "s.yaml --config seed=2 resamples=200",
        "s.yaml --config=seed=2 --config=resamples=200",
        "s.yaml --config seed=2 --config resamples=200",
        "--config seed=2 resamples=200 s.yaml",
        "--config=seed=2 s.yaml -C resamples=200",
        "-Cseed=2 -c1 s.yaml -kC resamples=200",
        "--config seed=1 resamples=200 --cores 1 s.yaml --config seed=2",
        "--config seed=2 resamples=200 -- s.yaml",
        "--config seed=2 resamples=200 --forcerun effects s.yaml",
    ],
)
def test_settings_in_any_order_and_spelling(parsed, line):
    assert parsed(line)[:2] == (["s.yaml"], {"seed": "2", "resamples": "200"})


@pytest.mark.parametrize(
    "line", ["s.yaml --profile slurm", "--profile=slurm s.yaml", "--prof slurm s.yaml"]
)
def test_the_bundled_profile(parsed, line):
    studies, _, args = parsed(line)
    assert (studies, args.executor) == (["s.yaml"], "slurm")


@pytest.mark.parametrize("line", ["--configfile c.yaml s.yaml", "s.yaml --configfiles=c.yaml"])
def test_a_file_of_settings_is_no_study(parsed, line):
    studies, _, args = parsed(line)
    assert (studies, list(map(str, args.configfile))) == (["s.yaml"], ["c.yaml"])


@pytest.mark.parametrize(
    ("line", "studies", "targets"),
    [
        ("recovery s.yaml", ["s.yaml"], ["recovery"]),
        ("s.yaml --config seed=2 recovery", ["s.yaml"], ["recovery"]),
        ("s.yaml -R effects -- data", ["s.yaml"], ["data"]),
        ("s.yaml ./results/s/clean.csv", ["s.yaml"], ["results/s/clean.csv", "tidy"]),
        ("s.yaml {here}/results/s/clean.csv", ["s.yaml"], ["results/s/clean.csv", "tidy"]),
        ("-c 1 plain 'a=b, c.yml'", ["a=b, c.yml", "plain"], []),
        ("--report example_factorial", ["example_factorial.yaml"], []),
        ("-d example_ratings s.yaml", ["s.yaml"], []),
    ],
)
def test_studies_are_told_from_targets(parsed, line, studies, targets):
    found, _, args = parsed(line.format(here=Path.cwd()))
    assert (found, args.targets) == (studies, targets)


@pytest.mark.parametrize(
    ("line", "message"),
    [("-c 1 moris2019", "Did you mean 'morris2019'"), ("s.yaml --bogus", "arguments: --bogus")],
)
def test_a_slip_never_runs_the_papers(parsed, line, message):
    with pytest.raises(UserError, match=message):
        parsed(line)


@pytest.mark.heavy
def test_an_ordinary_run_prints_its_answer_and_logs_the_rest(tmp_path):
    study, folder = write_study(tmp_path, two_by_two(), **FACTORS), tmp_path / "elsewhere"
    command = [*CAUSALCOG, "run", "--config=seed=7", study.name, "--directory", folder.name]
    answers = []
    for _ in ("first", "with nothing to do"):
        with started(command, tmp_path) as process:
            answer, progress = process.communicate()
        assert len((answer + progress).splitlines()) <= 25
        answers.append(answer)
    assert answers[0] == answers[1]
    assert answer.startswith("study\n- ")
    assert answer.endswith(f"Report: {folder}/results/study/report.html\n")
    assert "<dd>7</dd>" in (folder / "results/study/report.html").read_text()
    assert "rule effects:" in (folder / ".snakemake/log/causalcog.log").read_text()


@pytest.mark.heavy
def test_one_table_by_its_path_and_snakemakes_log_on_request(tmp_path):
    study, path = write_study(tmp_path, two_by_two(), **FACTORS), "results/study/tables/means.csv"
    output = causalcog(tmp_path, "run", study, path, "-p")
    assert "rule effects:" in output
    assert output.endswith(f"Results: {tmp_path / path}\n")
    assert len(table(tmp_path, "study", "means")) >= 4
    assert not (tmp_path / "results/study/report.html").exists()
