"""`Episode` gives the reward that the real harness gives."""

import json
from pathlib import Path

import pytest

import clausewalk
from clausewalk.policies.core.loader import built_in_names, load_pack
from clausewalk.policies.core.tool import Call
from clausewalk.quality.episode import Episode
from tests.support.harness import Harness, Script
from tests.support.scripted_agents import play, slipped

RUNS = Path(__file__).parents[3] / "shared" / "corpus" / "runs"
pytestmark = pytest.mark.filterwarnings("ignore:Pydantic serializer warnings")


@pytest.mark.parametrize("domain", built_in_names())
def test_random_slips_get_the_same_reward(domain, tmp_path):
    run = clausewalk.generate(domain, n=12, out=tmp_path / "run")
    pack, harness, seen = load_pack(domain), Harness(run.path, keep_rows=True), set()
    for task in run.tasks():
        for script in (slipped(pack, task, seed) for seed in range(3)):
            reward = play(run.episode(task.id), script).reward
            assert reward == harness.play(task.id, script.calls, script.statements).reward, (task.id, script)
            seen.add(reward)
    assert seen == {0, 1}


@pytest.mark.parametrize(
    ("tool", "count", "kind", "reward"),
    [
        ("update_reservation_baggages", "total_baggages", float, 0),
        ("update_reservation_baggages", "total_baggages", str, 0),
        ("book_reservation", "total_baggages", float, 1),
        ("book_reservation", "total_baggages", str, 1),
        ("book_reservation", "nonfree_baggages", float, 1),
        ("book_reservation", "nonfree_baggages", str, 0),
    ],
)
def test_a_count_of_another_type_fails_only_where_it_does_in_the_harness(
    airline_run, tool, count, kind, reward
):
    task = next(t for t in airline_run.tasks() if [call.name for call in t.actions].count(tool) == 1)
    calls = [
        Call(tool, call.arguments | {count: kind(call.arguments[count])}) if call.name == tool else call
        for call in task.actions
    ]
    assert Harness(airline_run.path).play(task.id, calls, task.statements).reward == reward
    assert play(airline_run.episode(task.id), Script(calls, task.statements)).reward == reward


@pytest.mark.skipif(not RUNS.is_dir(), reason="the corpus is not beside the repository")
@pytest.mark.parametrize("domain", ["airline", "retail"])
def test_a_real_models_conversations_get_the_recorded_reward_and_a_strict_pass(domain):
    run = clausewalk.open_run(RUNS / f"{domain}-hard")
    simulations = json.loads((run.path / "simulations" / "live.json").read_text("utf-8"))["simulations"]
    assert len(simulations) == 10
    for simulation in simulations:
        episode = Episode(load_pack(domain), run.task(simulation["task_id"]))
        for message in simulation["messages"]:
            if message["role"] == "assistant":
                episode.say(message["content"])
                for call in message["tool_calls"] or ():
                    episode.call(call["name"], call["arguments"])
        grade = episode.grade()
        assert grade.reward == grade.strict == simulation["reward_info"]["reward"], (
            simulation["task_id"],
            grade,
        )
