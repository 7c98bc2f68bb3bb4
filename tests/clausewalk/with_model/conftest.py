import os
from functools import partial
from pathlib import Path
from unittest import mock

import pytest

from clausewalk.llm.options import RetryOptions
from tests.support.fake_openai import FakeOpenAI
from tests.support.scripted_staff import POLICY, Staff, stage_of


class Desk:
    """The command, pointed at a scripted server whose `staff` can be swapped between commands."""

    def __init__(self, gen):
        self._gen, self.staff = gen, Staff()
        self.server = FakeOpenAI(lambda body: self.staff(body))

    def __call__(self, *arguments):
        return self._gen(*arguments, "--api-base", self.server.url)

    def generate(self, *arguments, out="run", model="openai/gpt-4.1"):
        return self("--policy", "hire.md", "--model", model, "--out", out, *arguments)

    def asked(self, stage=None):
        return [each.body for each in self.server.requests if stage in (None, stage_of(each.body))]


@pytest.fixture
def desk(gen, tmp_path, monkeypatch, private_model_cache):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(
        "clausewalk.llm.models.RetryOptions", partial(RetryOptions, attempts=2, first_wait=0.01)
    )
    Path("hire.md").write_text(POLICY)
    kept = {name: value for name, value in os.environ.items() if not name.startswith("OPENAI_")}
    desk = Desk(gen)
    with mock.patch.dict(os.environ, kept, clear=True), desk.server:
        yield desk
