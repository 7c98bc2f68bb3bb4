"""`gen score`: the strict rate, plain logs, whose fault an ending is, twins, and thresholds."""

import json
from itertools import islice

import pytest

import clausewalk
from clausewalk.inputs.agent_runs import open_agent_runs
from clausewalk.policies.core.loader import load_pack
from clausewalk.policies.core.tool import HAND_OVER
from clausewalk.quality.episode.grade import may_hand_over
from tests.support.harness import Script, gold
from tests.support.saved_results import results, save, simulation, write
from tests.support.scripted_agents import breaks_a_rule, handing_over, lawless, listing


@pytest.fixture(scope="module")
def tasks(airline_run):
    return list(islice(airline_run.tasks(), 20))


def idle(task):
    return Script()


def log(task, script):
    messages = [{"role": "system", "content": "Help."}, {"role": "user", "content": "Hello."}]
    for call in script.calls:
        function = {"name": call.name, "arguments": json.dumps(call.arguments)}
        messages.append({"role": "assistant", "tool_calls": [{"id": "1", "function": function}]})
        messages.append({"role": "tool", "tool_call_id": "1", "content": "{}"})
    return {"task_id": task.id, "messages": [*messages, {"role": "assistant", "content": script.last_words}]}


def write_logs(path, logs):
    path.write_text("".join(json.dumps(each) + "\n" for each in logs), "utf-8")
    return path


def test_plain_logs_are_graded_and_a_listed_figure_fails_only_strict(gen, airline_run, tmp_path):
    tasks = list(islice((task for task in airline_run.tasks() if task.statements), 4))
    scripts = gold(tasks[0]), gold(tasks[1]), listing(tasks[2]), Script()
    path = write_logs(tmp_path / "mine.jsonl", map(log, tasks, scripts))
    (agent,) = gen("score", path, "--run", airline_run.path, "--json").json["agents"]
    assert (agent["pass_hat_k"], agent["strict"]) == ({"1": 0.75}, 0.5)
    assert agent["replayed_calls"] == sum(len(script.calls) for script in scripts)
    last = 2 * len(scripts[2].calls) + 1
    assert {(each["task"], each["message"]) for each in agent["listed"]} == {(tasks[2].id, last)}


def test_a_hand_over_that_is_not_due_fails_only_strict_and_is_named(airline_run, tasks, tmp_path):
    task = next(task for task in tasks if not may_hand_over(task))
    path = write_logs(tmp_path / "mine.jsonl", [log(task, handing_over(task))])
    (agent,) = clausewalk.score(path, run=airline_run.path).agents
    assert (agent.pass_hat_k[1], agent.strict) == (1, 0)
    assert [(each.tool, each.message) for each in agent.extra] == [(HAND_OVER, 2 * len(task.actions) + 1)]


def test_a_log_of_an_unknown_task_or_of_none_is_refused(gen, airline_run, tasks, tmp_path):
    path = write_logs(tmp_path / "mine.jsonl", [log(tasks[0], Script())])
    assert (done := gen("score", path)).status == 2 and "--run" in done.err
    write_logs(path, [{"messages": []}])
    assert (done := gen("score", path, "--run", airline_run.path)).status == 2 and "task_id" in done.err


def test_a_breach_says_at_which_message_it_happened(airline, airline_run, tasks, tmp_path):
    task = next(task for task in tasks if breaks_a_rule(airline, task))
    script = lawless(airline, task)
    path = save(tmp_path / "lax.json", airline, [task], lambda _: script)
    (agent,) = clausewalk.score(path, run=airline_run.path).agents
    assert agent.breaches and agent.strict == 0
    for each in agent.breaches:
        assert each.message % 2 and script.calls[each.message // 2].arguments == each.arguments


def test_strict_is_unknown_where_a_pass_was_not_replayed(airline, airline_run, tasks, tmp_path):
    played = [simulation(airline, tasks[0], gold(tasks[0])), simulation(airline, tasks[1], gold(tasks[1]))]
    played[1]["messages"] = []
    path = write(tmp_path / "part.json", results(airline, tasks[:2], played))
    (agent,) = clausewalk.score(path, run=airline_run.path).agents
    assert (agent.pass_hat_k[1], agent.strict) == (1, None)


def test_its_own_errors_are_failures_and_others_are_given_both_ways(airline, airline_run, tasks, tmp_path):
    endings = "user_stop", "user_stop", "agent_error", "user_error"
    played = [
        simulation(airline, task, gold(task), termination_reason=ending)
        | ({} if ending == "user_stop" else {"reward_info": {"reward": 0}})
        for task, ending in zip(tasks, endings, strict=False)
    ]
    scores = clausewalk.score(
        write(tmp_path / "a.json", results(airline, tasks, played)), run=airline_run.path
    )
    (agent,) = scores.agents
    assert (agent.pass_hat_k[1], agent.pass_with_crashes) == (pytest.approx(2 / 3), 0.5)
    assert (agent.agent_errors, agent.crashes) == (1, {"customer error": 1})
    assert any("With them as failures, pass^1 is 0.500" in warning for warning in scores.warnings)


def test_a_customer_who_leaves_with_the_yes_is_blamed_for_the_missing_write(gen, airline, tasks, tmp_path):
    task = next(task for task in tasks if task.actions and not task.hands_over)
    early = simulation(airline, task, Script())
    early["messages"] += [
        {"role": "assistant", "content": "Shall I go ahead?"},
        {"role": "user", "content": "Yes, please. ###STOP###"},
    ]
    path = write(tmp_path / "early.json", results(airline, [task], [early]))
    done = gen("score", path)
    assert "no turn to write" in done.err and "undone" not in done.out


@pytest.mark.parametrize(("least", "status"), [(0.7, 0), (0.71, 1), (70, 2)])
def test_min_pass_sets_the_status(gen, airline, tasks, tmp_path, least, status):
    path = save(
        tmp_path / "a.json", airline, tasks[:10], lambda task: (gold if task in tasks[:7] else idle)(task)
    )
    assert gen("score", path, "--min-pass", least).status == status


def test_a_run_that_mostly_crashed_cannot_pass(gen, airline, tasks, tmp_path):
    crash = {"termination_reason": "infrastructure_error", "reward_info": None}
    played = [simulation(airline, t, gold(t), **(crash if t != tasks[0] else {})) for t in tasks[:3]]
    path = write(tmp_path / "a.json", results(airline, tasks, played))
    done = gen("score", path, "--min-pass", 0)
    assert done.status == 1 and "2 of 3 conversations crashed" in done.out
    assert gen("score", save(tmp_path / "b.json", airline, tasks), "--baseline", path).status == 2


def test_a_regression_names_its_clauses_and_tasks(gen, airline, airline_run, tasks, tmp_path):
    old = save(tmp_path / "old.json", airline, tasks)
    new = save(tmp_path / "new.json", airline, tasks, lambda task: lawless(airline, task))
    done = gen("score", new, "--baseline", old, "--run", airline_run.path, "--json")
    (regression,) = done.json["thresholds"]["regressions"]
    failed = {
        each["task_id"]
        for each in json.loads(new.read_text())["simulations"]
        if not each["reward_info"]["reward"]
    }
    assert (done.status, set(regression["tasks"])) == (1, failed)
    assert set(regression["breaches"]) == set(done.json["agents"][1]["breaches_by_clause"])
    assert set(regression["clauses"]) == {c for task in tasks if task.id in failed for c in task.violations}
    printed = gen("score", new, "--baseline", old, "--run", airline_run.path).out.split("Failed")[1]
    assert next(iter(regression["breaches"])) in printed and next(iter(regression["tasks"])) in printed
    assert gen("score", old, "--baseline", new).status == 0


def test_a_drop_within_the_noise_passes_unless_the_tasks_are_too_few_to_test(gen, airline, tasks, tmp_path):
    for count, status in ((20, 0), (5, 1)):
        old = save(tmp_path / "old.json", airline, tasks[:count])
        new = save(
            tmp_path / "new.json", airline, tasks[:count], lambda t: (idle if t in tasks[:2] else gold)(t)
        )
        assert gen("score", new, "--baseline", old).status == status


def test_a_baseline_on_other_tasks_or_of_itself_is_refused(gen, airline, tasks, tmp_path):
    old, new = (
        save(tmp_path / "old.json", airline, tasks[:5]),
        save(tmp_path / "new.json", airline, tasks[5:]),
    )
    assert (done := gen("score", new, "--baseline", old)).status == 2 and "no task in common" in done.err
    assert (done := gen("score", new, "--baseline", new)).status == 2 and "its own baseline" in done.err


@pytest.fixture(scope="module")
def small_run(tmp_path_factory):
    return clausewalk.generate("airline", n=14, out=tmp_path_factory.mktemp("small") / "run")


def test_twins_give_the_share_of_pairs_in_which_both_passed(small_run, tmp_path):
    twins = clausewalk.vary(small_run.path, twins=True, out=tmp_path / "twins")
    first, *others = twins.tasks()
    ours = write_logs(tmp_path / "a.jsonl", [log(task, gold(task)) for task in small_run.tasks()])
    theirs = write_logs(tmp_path / "b.jsonl", [log(first, Script()), *(log(t, gold(t)) for t in others)])
    scores = clausewalk.score([ours, theirs], run=[small_run.path, twins.path])
    (pairs,) = scores.twins
    count = len(others) + 1
    assert (pairs.pairs, pairs.both, pairs.only_task) == pytest.approx((count, 1 - 1 / count, 1 / count))
    assert scores.variations == scores.comparisons == []


def test_a_drop_under_other_terms_is_not_called_memorised_tasks(small_run, tmp_path):
    varied = clausewalk.vary(small_run.path, terms={"bag_fee": 35}, out=tmp_path / "varied")
    ours = write_logs(tmp_path / "a.jsonl", [log(task, gold(task)) for task in small_run.tasks()])
    theirs = write_logs(tmp_path / "b.jsonl", [log(task, Script()) for task in varied.tasks()])
    (pair,) = clausewalk.score([ours, theirs], run=[small_run.path, varied.path]).variations
    assert pair.terms == {"bag_fee": 35}
    assert "real drop under other terms (bag_fee=35)" in pair.verdict and "memorised" not in pair.verdict


def test_results_without_their_run_are_judged_under_the_terms_of_their_policy(tmp_path):
    terms = {"bag_fee": 35}
    run = clausewalk.generate("airline", n=2, terms=terms, out=tmp_path / "run")
    path = save(tmp_path / "a.json", load_pack("airline", terms), list(run.tasks()))
    (agent_run,) = open_agent_runs([path])
    assert agent_run.pack.terms["bag_fee"] == 35
