import importlib.util

import pytest

import clausewalk
from clausewalk.api.init import init


@pytest.fixture(autouse=True)
def harness_is_installed():
    if importlib.util.find_spec("tau2") is None:
        pytest.skip("τ²-bench is not installed")


@pytest.fixture(scope="session")
def shop_run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("shop")
    return clausewalk.generate(init(folder / "shop"), n=20, out=folder / "run")
