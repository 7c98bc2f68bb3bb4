import json
from collections import Counter

import pytest

import clausewalk
from clausewalk.generator.store import Store
from clausewalk.inputs.steering import failure_focus, traffic_mix
from clausewalk.plumbing.errors import InputError
from clausewalk.quality.scoring.flows import tool_flows
from tests.support.harness import Script, gold
from tests.support.saved_results import results, save, simulation, write
from tests.support.scripted_agents import ignoring

CLAUSE = "bags.no-removal"


@pytest.fixture(scope="module")
def tasks(airline_run):
    return list(airline_run.tasks())


def log(path, **conversations):
    def line(name):
        call = {"function": {"name": name, "arguments": '{"reservation_id": "PRIVATE1"}'}}
        messages = [{"role": "user", "content": "I am PRIVATE2"}, {"role": "assistant", "tool_calls": [call]}]
        return json.dumps({"messages": messages}) + "\n"

    path.write_text("".join(line(name) * count for name, count in conversations.items()))
    return path


def test_fill_adds_tasks_on_the_clause_that_was_failed(gen, airline, own_run, tasks, tmp_path):
    file = save(tmp_path / "a.json", airline, tasks, lambda task: ignoring(airline, task, CLAUSE))
    assert gen("fill", own_run, "--from", file, "--n", 10).status == 0
    now = list(clausewalk.open_run(own_run).tasks())
    assert now[:100] == tasks
    assert [CLAUSE in task.violations for task in now[100:]] == [True] * 10


def test_a_failure_with_no_breach_points_at_its_tasks_clauses_and_work(airline, airline_run, tasks, tmp_path):
    failed = next(task for task in tasks if len(task.actions) == 1 and not task.hands_over)
    file = save(tmp_path / "a.json", airline, tasks, lambda task: Script() if task is failed else gold(task))
    aim = failure_focus(Store(airline_run.path), airline, [file])
    assert sorted(aim.focus) == sorted(failed.violations)
    assert [name for name, weight in aim.tools.items() if weight == 1] == [failed.actions[0].name]


def test_results_with_no_rows_use_the_database_beside_them(airline, airline_run, tasks, tmp_path, caplog):
    task = next(task for task in tasks if CLAUSE in task.violations).model_copy(update={"id": "foreign"})
    saved = results(airline, [task], [simulation(airline, task, ignoring(airline, task, CLAUSE))])
    del saved["tasks"][0]["initial_state"]
    file, store = write(tmp_path / "a.json", saved), Store(airline_run.path)
    assert {CLAUSE} < failure_focus(store, airline, [file]).focus.keys()
    assert "cannot be replayed" in caplog.text
    write(tmp_path / "db.json", task.rows)
    assert failure_focus(store, airline, [file]).focus == {CLAUSE: 1}


def test_results_with_no_failure_or_of_another_domain_change_nothing(gen, airline, own_run, tasks, tmp_path):
    before = (own_run / "manifest.json").read_bytes()
    gold_calls = {"task": {"actions": [{"name": "cancel_pending_order"}]}}
    files = {
        "no failure": save(tmp_path / "good.json", airline, tasks[:5]),
        "not results on the airline domain": write(
            tmp_path / "b.json", [{"task_id": 0, "reward": 0, "info": gold_calls}]
        ),
    }
    for cause, file in files.items():
        done = gen("fill", own_run, "--from", file, "--n", 5)
        assert done.status == 2 and cause in done.err
    assert (own_run / "manifest.json").read_bytes() == before


def test_like_moves_the_mix_keeps_coverage_and_copies_nothing(gen, airline, tasks, tmp_path):
    file, out = log(tmp_path / "log.jsonl", cancel_reservation=7, send_certificate=3), tmp_path / "like"
    assert (
        gen("--domain", "airline", "--n", 100, "--like", file, "--out", out, "--json").json["coverage"] == 1
    )
    flow_of = tool_flows(airline)

    def flows(tasks):
        return Counter(flow for task in tasks for flow in {flow_of.get(call.name) for call in task.actions})

    plain, like = flows(tasks), flows(clausewalk.open_run(out).tasks())
    assert like["cancel"] > 1.3 * plain["cancel"] and like["book"] < plain["book"]
    assert not any(b"PRIVATE" in each.read_bytes() for each in out.rglob("*") if each.is_file())


def test_the_mix_depends_on_shares_and_not_on_order_or_size(airline, tmp_path):
    small = log(tmp_path / "a.jsonl", cancel_reservation=3, book_reservation=1)
    large = log(tmp_path / "b.jsonl", book_reservation=10, get_user_details=5, cancel_reservation=30)
    mix = traffic_mix(airline, [small])
    assert mix == traffic_mix(airline, [large])
    assert min(mix.favour.values()) > 0 and min(mix.tools.values()) > 0


def test_logs_of_another_domain_are_refused(airline, tmp_path):
    with pytest.raises(InputError, match="no conversation calls a writing tool of the airline"):
        traffic_mix(airline, [log(tmp_path / "log.jsonl", cancel_pending_order=3)])
