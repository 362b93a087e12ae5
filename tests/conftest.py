import os
import shutil
from pathlib import Path

import pytest
from helpers import FACTORS, causalcog, two_by_two, write_study
from hypothesis import settings

from causalcog.data.obtain import MIRROR
from causalcog.stats.stan.runner import Runner
from causalcog.workflow.config import default_config

settings.register_profile("seeded", derandomize=True, max_examples=25, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def mirror():
    if not os.environ.get(MIRROR):
        pytest.skip(f"needs the authors' data: set {MIRROR}")
    return Path(os.environ[MIRROR])


def _runner(program):
    return Runner.of(program, default_config().sampler, seed=1)


@pytest.fixture(scope="session")
def ratings_runner():
    return _runner("ratings")


@pytest.fixture(scope="session")
def learning_runner():
    return _runner("learning")


@pytest.fixture(scope="session")
def _finished(tmp_path_factory):
    folder = tmp_path_factory.mktemp("finished")
    data = two_by_two().assign(IPAddress="203.0.113.7")
    causalcog(folder, "run", write_study(folder, data, title="First", **FACTORS).name)
    return folder


@pytest.fixture
def finished(_finished, tmp_path):
    """A folder where study.yaml, a 2 x 2, has been run."""
    return shutil.copytree(_finished, tmp_path / "project")
