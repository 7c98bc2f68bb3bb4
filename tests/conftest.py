import json
import shutil
from dataclasses import dataclass

import pytest

import clausewalk
from clausewalk.cli import main
from clausewalk.policies.core.loader import load_pack


@pytest.fixture(autouse=True)
def private_model_cache(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("CLAUSEWALK_CACHE", str(tmp_path_factory.mktemp("cache")))


@pytest.fixture(scope="session")
def airline():
    return load_pack("airline")


@pytest.fixture(scope="session")
def airline_run(tmp_path_factory):
    """The main job, seed 0. Read it only; `own_run` is a copy to change."""
    return clausewalk.generate("airline", n=100, out=tmp_path_factory.mktemp("airline") / "run")


@pytest.fixture
def own_run(airline_run, tmp_path):
    return shutil.copytree(airline_run.path, tmp_path / "run")


@dataclass
class Result:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def gen(capsys):
    """Runs the command in this process: `gen("show", folder, "--json").json`."""

    def run(*arguments):
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        return Result(stop.value.code or 0, *capsys.readouterr())

    return run
