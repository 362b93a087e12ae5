import os
from pathlib import Path

import pytest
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
