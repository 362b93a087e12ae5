"""Making small studies, and running the workflow on them."""

import hashlib
import json
import os
import re
import signal
import subprocess
import sys
import threading
import time
from collections import defaultdict
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib import import_module
from pathlib import Path

import pandas as pd
import pytest

from causalcog.analyses.inputs import Inputs
from causalcog.analyses.running import run_analyses
from causalcog.cleaning import clean_study
from causalcog.data.obtain import MIRROR
from causalcog.errors import UserError
from causalcog.files import ROOT
from causalcog.learning import simulate as learning
from causalcog.ratings.simulation import simulate as ratings
from causalcog.report.page import Report
from causalcog.study.columns import AXES, RATINGS
from causalcog.study.design import Design, Response
from causalcog.study.load import load_study
from causalcog.study.simulations import LearningSimulation, RatingsSimulation
from causalcog.tables import read_table

SMALL_GRID = {"p_focal": [0.2, 0.5, 0.9], "p_alternate": [0.1, 0.6, 1.0], "participants": 40}
FIVE = [0.1, 0.3, 0.5, 0.7, 0.9]
SURFACE = {"p_focal": FIVE, "p_alternate": [0.1, 0.6, 1.0]}
FACTORS = {"factors": ["norm", "agent"]}
REAL_PEOPLE = {"slopes": 1.0, "scale_use": 0.25, "midpoint": 0.07}
CAUSALCOG = [str(Path(sys.executable).with_name("causalcog"))]


def expected(name):
    return pd.read_csv(Path(__file__).parent / "expected" / f"{name}.csv", dtype={"published": str})


def simulated_ratings(**settings):
    return ratings.simulate(RatingsSimulation(**SMALL_GRID | settings), {}, {}, 0)


def two_by_two(participants=16):
    """The cheapest study to run: it has no theories, and needs no Stan. Give it `FACTORS`."""
    design = {"factors": {"norm": ["broken", "kept"], "agent": ["Al", "Bo"]}, "confidence": False}
    means = [0.8, 0.4, 0.5, 0.5]
    return simulated_ratings(**design, means=means, participants=participants, ratings_each=2)


def simulated_learning(**settings):
    return learning.simulate(LearningSimulation(**{"participants": 9, "trials": 4} | settings))


def write_study(folder, data=None, name="study", kind="ratings", **keys):
    """`data` is a table, text or bytes. JSON is YAML, so the study file is written as that."""
    folder.mkdir(parents=True, exist_ok=True)
    if isinstance(data, pd.DataFrame):
        data = data.to_csv(index=False)
    if data is not None:
        (folder / f"{name}.csv").write_bytes(data.encode() if isinstance(data, str) else data)
    path = folder / f"{name}.yaml"
    path.write_text(json.dumps({"name": name, "kind": kind, "files": [f"{name}.csv"]} | keys))
    return path


def cleaning(folder, data=None, **keys):
    return clean_study(load_study(write_study(folder, data, **keys)))


def cleaned(folder, data=None, **keys):
    return cleaning(folder, data, **keys).tables


def plain(table):
    """Without categories, so that it compares equal to one typed out."""
    return table.astype(dict.fromkeys(table.select_dtypes("category"), "str"))


def grid_design(trials):
    """The design of simulated ratings, with a surface however few its levels."""
    columns = ["structure", *AXES]
    responses = {name: Response(kind="slider") for name in RATINGS if name in trials}
    about = {"conditions": columns, "scenario": columns, "axes": list(AXES)}
    return Design(kind="ratings", simulated=True, responses=responses, factors={}, **about)


def analysed(folder, data, *analyses, **keys):
    """The tables and the sentences of some analyses, without the workflow."""
    return analysed_study(load_study(write_study(folder, data, **keys)), *analyses)


def analysed_study(study, *analyses):
    found = clean_study(study)
    settings = dict(study) | {"seed": 1, "resamples": 1000}
    modules = [import_module(f"causalcog.{name}.tables") for name in analyses]
    tables, outcomes = run_analyses(modules, Inputs(found.design, found.tables, settings))
    inputs = Inputs(found.design, defaultdict(pd.DataFrame, found.tables | tables), settings)
    report = Report("study", inputs, [f"causalcog.{name}.words" for name in analyses], outcomes)
    findings = " ".join(text for one in report.sections for text in one.findings)
    return tables, [one.text for one, _ in report.headlines], findings


def refusal(folder, data=None, **keys):
    with pytest.raises(UserError) as caught:
        cleaned(folder, data, **keys)
    return str(caught.value)


def workflow_command(*studies, options=(), cores=1, root=ROOT):
    snakefile = ["--snakefile", str(root / "Snakefile"), "--cores", str(cores)]
    config = ["--config", f"studies={','.join(map(str, studies))}"] if studies else []
    return [sys.executable, "-m", "snakemake", *snakefile, *config, *options]


def environment(changes):
    """None removes a variable."""
    return {k: str(v) for k, v in (os.environ | (changes or {})).items() if v is not None}


def run(command, folder, check=True, env=None):
    """What the command printed."""
    done = subprocess.run(
        command,
        cwd=folder,
        env=environment(env),
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    assert (done.returncode == 0) == check, done.stdout[-4000:]
    return done.stdout


def run_workflow(folder, *studies, check=True, env=None, **arguments):
    return run(workflow_command(*studies, **arguments), folder, check, env)


@contextmanager
def started(command, folder, env=None):
    """A process in a group of its own, as a shell would start it. None outlives the block."""
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(
        command, cwd=folder, env=environment(env), start_new_session=True, **streams
    ) as process:
        try:
            yield process
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


def wait_until(condition, process):
    while not condition():
        assert process.poll() is None, "the run ended first"
        time.sleep(0.01)


def edit(path, old, new):
    """Keeps the file's time, as a copy or an unzip may."""
    text, times = path.read_text(), path.stat()
    assert old in text
    path.write_text(text.replace(old, new, 1))
    os.utime(path, ns=(times.st_atime_ns, times.st_mtime_ns))


def contents(folder):
    return {str(p.relative_to(folder)): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


BOOKKEEPING = {"all", "tidy", "design"}


def planned_rules(output):
    """The rules that a dry run would start."""
    named = re.findall(r"^(?:local)?(?:rule|checkpoint) (\w+):", output, re.MULTILINE)
    return set(named) - BOOKKEEPING


def causalcog(folder, *arguments, check=True, env=None):
    return run([*CAUSALCOG, *map(str, arguments)], folder, check, env)


def table(folder, study, name):
    return read_table(folder / "results" / study / "tables" / f"{name}.csv")


def table_bytes(folder):
    paths = sorted((folder / "results").glob("*/**/*.csv"))
    assert paths
    return {str(path.relative_to(folder)): path.read_bytes() for path in paths}


NO_MIRROR = {MIRROR: None, "no_proxy": "127.0.0.1"}


@contextmanager
def serving(respond):
    """A loopback server. `respond(handler)` answers each request. Gives its address."""

    class Handler(BaseHTTPRequestHandler):
        do_GET = respond

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def remote_study(folder, address, data, **keys):
    file = {"url": f"{address}/data.csv", "sha256": hashlib.sha256(data).hexdigest()}
    return write_study(folder, files=[file], **keys)


def send(handler, body, length=None, status=200):
    handler.send_response(status)
    handler.send_header("Content-Length", str(length or len(body)))
    handler.end_headers()
    handler.wfile.write(body)


def changed(table, row, **cells):
    table = table.astype(object)
    for column, value in cells.items():
        table.loc[row, column] = value
    return table
