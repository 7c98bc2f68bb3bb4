"""The verifiers taskset, run as its page says, against a loopback server."""

import json
from importlib.util import find_spec

import pytest

import clausewalk
from clausewalk.task.identity import split_of
from tests.support.fake_openai import FakeOpenAI, chat, error
from tests.support.harness import Script, gold
from tests.support.scripted_chat import Players, text_of

pytestmark = pytest.mark.skipif(not find_spec("verifiers"), reason="verifiers has an environment of its own")


def test_sixteen_rollouts_at_once_each_get_their_own_reward(follow, tmp_path):
    run = clausewalk.generate("airline", n=32, out=tmp_path / "bench")
    tasks = [task for task in run.tasks() if split_of(task) == "train"]
    lost_customer, lost_provider, silent, *others = (task.id for task in tasks)
    idle = others[::2]
    players = Players(tasks, overlap=16, gold=lambda task: Script() if task.id in idle else gold(task))

    def script(body):
        messages = body["messages"]
        if body["model"] == "customer":
            assert "tools" not in body
            lost = len(messages) > 2 and players.task_of(messages).id == lost_customer
            return error(401) if lost else players(body)
        faults = {lost_provider: error(401), silent: chat("")}
        return faults.get(text_of(messages[1])) or players(body)

    with FakeOpenAI(script) as server:
        list(follow("training.md", server.url))

    (saved,) = tmp_path.glob("outputs/*/traces.jsonl")
    rewards = {}
    for episode in map(json.loads, saved.read_text("utf-8").splitlines()):
        (trace,) = (each for each in episode["traces"] if each["agent"]["name"] == "agent")
        earned = [each["score"] * each["weight"] for each in trace["rewards"].values() if each]
        assert episode["ok"] == bool(earned), episode["task"]["key"]
        rewards[episode["task"]["key"]] = sum(earned) if earned else None
    expected = {lost_customer: None, lost_provider: None, silent: 0}
    assert rewards == expected | {id_: 0 if id_ in idle else 1 for id_ in others}
