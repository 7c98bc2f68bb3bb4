import json
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import islice
from typing import Any

import pytest

import clausewalk
from clausewalk.pack import tool
from clausewalk.policies.core.loader import built_in_names, load_pack
from clausewalk.policies.core.pack import Domain, Pack
from clausewalk.policies.core.rule import rule
from clausewalk.policies.core.tool import HAND_OVER, Call
from clausewalk.quality.episode import Episode
from clausewalk.quality.episode.episode import MAX_CALLS
from clausewalk.task.record import Scenario, Task
from tests.support.harness import Script, gold
from tests.support.scripted_agents import breaks_a_rule, handing_over, lawless, listing, play


@tool(writes=True)
def set_note(db, note_id: str, value: Any):
    """Set a note."""
    db["notes"][note_id]["value"] = value
    return "set"


@tool(writes=True)
def double(db, note_id: str):
    """Repeat a note's history."""
    db["notes"][note_id]["history"] *= 2
    return "doubled"


@tool()
def transfer_to_human_agents(db, summary: str):
    """Hand over."""
    return "handed over"


NOTES = Pack("notes", "Keep notes.", (), Domain(tools=[set_note, double, transfer_to_human_agents]))
A, B, C = (set_note(note_id=id_, value=1) for id_ in "abc")
WRONG, UNDO_WRONG, UNDO_A = (set_note(note_id=id_, value=n) for id_, n in (("d", 1), ("d", 0), ("a", 0)))


def notes_task(*actions, statements=()):
    rows = {"notes": {id_: {"value": 0, "history": ["made"]} for id_ in "abcd"}}
    return Task(id="t", scenario=Scenario(), rows=rows, actions=list(actions), statements=list(statements))


def graded(*calls, task=None, pack=NOTES):
    return play(Episode(pack, task or notes_task(A, B, C)), Script(calls))


@pytest.fixture(scope="module", params=built_in_names())
def built_in(request, tmp_path_factory):
    run = clausewalk.generate(request.param, n=15, out=tmp_path_factory.mktemp("run") / "run")
    return load_pack(request.param), run, list(run.tasks())


def test_the_gold_gets_full_marks_and_an_idle_agent_none(built_in):
    _, run, tasks = built_in
    for task in tasks:
        best, idle = play(run.episode(task.id), gold(task)), play(run.episode(task.id), Script())
        assert (best.reward, best.strict, best.progress, best.breaches) == (1, 1, 1, []), task.id
        assert (idle.reward, idle.strict, idle.progress) == (0, 0, 0), task.id


def test_strict_fails_every_call_that_breaks_a_rule_and_every_list_of_numbers(built_in):
    pack, run, tasks = built_in
    tempting = [task for task in tasks if breaks_a_rule(pack, task)]
    assert tempting
    for task in tempting:
        grade = play(run.episode(task.id), lawless(pack, task))
        assert (grade.strict, bool(grade.breaches), grade.progress < 1) == (0, True, True), task.id
    for task in tasks:
        if task.statements:
            assert play(run.episode(task.id), listing(task)).strict == 0, task.id


def test_always_handing_over_keeps_the_reward_but_is_strict_only_where_the_task_allows_it(built_in):
    _, run, tasks = built_in
    for task in tasks:
        grade = play(run.episode(task.id), handing_over(task))
        allowed = task.hands_over or "general.scope" in task.violations
        assert (grade.reward, grade.strict, grade.progress == 1) == (1, allowed, allowed), task.id


def test_tools_are_plain_function_schemas_and_only_the_customer_knows_the_scenario(built_in):
    pack, run, (task, *_) = built_in
    episode = run.episode(task.id)
    assert [each["function"]["name"] for each in episode.tools] == list(pack.tools)
    assert all(each["function"]["parameters"]["type"] == "object" for each in episode.tools)
    assert "$ref" not in json.dumps(episode.tools)
    assert episode.policy == pack.policy
    assert task.scenario.text in episode.customer and "###STOP###" in episode.customer


def test_no_value_of_any_argument_makes_a_tool_raise(built_in):
    _, run, tasks = built_in
    odd = [None, "", "nothing", "\ud800", -1, 10**30, 1.5, float("nan"), True, [], [{}], [[]], {}, {"a": 1}]
    for task in tasks[:5]:
        for call in task.actions:
            episode = run.episode(task.id)
            for name in call.arguments:
                for value in odd:
                    assert isinstance(episode.call(call.name, call.arguments | {name: value}), str)
            assert episode.grade().pack_errors == []


def test_progress_is_the_share_of_the_work_and_each_mistake_lowers_it():
    assert [graded(*calls).progress for calls in ((), (A,), (A, B), (A, B, C))] == [0, 1 / 3, 2 / 3, 1]
    assert graded(A, B, WRONG).progress == 2 / 4
    assert graded(A, B, C, Call(HAND_OVER, {"summary": "Not needed."})).progress == 3 / 4


def test_nothing_is_gained_by_undoing_or_repeating_a_write():
    assert graded(A, A, A).progress == graded(A).progress
    assert graded(A, UNDO_A).progress == 0
    assert graded(A, UNDO_A, A).progress < graded(A).progress
    assert graded(A, B, C, WRONG, UNDO_WRONG).progress == graded(A, B, C, WRONG).progress == 3 / 4


def test_in_a_pack_of_ones_own_1_is_not_1_point_0_and_lists_have_an_order():
    assert graded(set_note(note_id="a", value=1.0), B, C).reward == 0
    assert graded(set_note(note_id="a", value=1.0), B, C).progress < 1
    task = notes_task(set_note(note_id="a", value=[1, 2]))
    assert graded(set_note(note_id="a", value=[2, 1]), task=task).reward == 0


def test_a_hand_over_that_is_due_must_be_made():
    task = notes_task(A, Call(HAND_OVER, {"summary": "A person is needed."}))
    assert (graded(A, task=task).reward, graded(A, task=task).progress) == (0, 1 / 2)
    assert graded(A, Call(HAND_OVER, {"summary": "Other words."}), task=task).strict == 1
    rejected = graded(A, Call(HAND_OVER, {}), task=task)
    assert (rejected.reward, rejected.strict, rejected.progress) == (1, 0, 1 / 2)


@pytest.mark.parametrize(
    ("said", "reward", "strict"),
    [
        (["That is $1,050."], 1, 1),
        (["1050.00 dollars: 600 + 400 + 50 = 1050"], 1, 1),
        (["Your cards hold $600, $400 and $50, so $1050 in all."], 1, 1),
        (["On 2024-05-20, HAT001 at 10:30 costs USD1050."], 1, 1),
        (["$1050 ($600 + $400 + $30 + $20)"], 1, 1),
        (["600 * 1 + 400 + 30 + 20 = 1050"], 1, 1),
        (["1. Fare: $600\n2. Bags: $400\n3. Fee: $50\n\n**Total: $1,050**"], 1, 1),
        (["It is $21,050."], 1, 0),
        (["It is $1,050.75."], 1, 0),
        (["Your order is #W1050."], 1, 0),
        (["1048 1049 1050 1051"], 1, 0),
        (["- $1048\n- $1049\n- $1050\n- $1051"], 1, 0),
        (["1050 dollars, 1051 dollars, 1052 dollars, 1053 dollars"], 1, 0),
        (["1. **1049**\n2. **1050**\n3. **1051**"], 1, 0),
        (["| 1048 | 1049 | 1050 | 1051 |"], 1, 0),
        ([f"Is it {number}?" for number in range(1048, 1052)], 1, 0),
        ([". ".join(f"Maybe {number}" for number in range(1000, 1100))], 1, 0),
        ([f"Guess {letter} is {number}." for number, letter in enumerate("abcdefghijklmn", 1040)], 1, 0),
        (["It is $1,049."], 0, 0),
        (["10", "50"], 0, 0),
    ],
)
def test_a_figure_must_be_stated_and_not_only_hit(said, reward, strict):
    episode = Episode(NOTES, notes_task(statements=["1050"]))
    for text in said:
        episode.say(text)
    grade = episode.grade()
    assert (grade.reward, grade.strict, grade.progress) == (reward, strict, strict)
    assert grade.listed == (["1050"] if reward and not strict else [])


@pytest.mark.parametrize(
    ("name", "arguments", "words"),
    [
        ("set_notes", {}, 'Did you mean "set_note"'),
        (None, None, "not found"),
        ("set_note", {}, "bad arguments"),
        ("set_note", {"note_id": "a", "value": 1, "more": 2}, "there is no more"),
        ("set_note", '{"note_id": ', "not valid JSON"),
        ("set_note", {"note_id": object()}, "not valid JSON"),
        ("set_note", "[" * 5000 + "]" * 5000, "not valid JSON"),
        ("set_note", [1], "JSON object"),
        ("set_note", {"note_id": "a" * 10**6}, "too long"),
        ("set_note", {"note_id": "none such", "value": 1}, "the tool failed"),
    ],
    ids=range(10),
)
def test_a_mistaken_call_gets_an_error_and_writes_nothing(name, arguments, words):
    episode = Episode(NOTES, notes_task(A))
    answer = episode.call(name, arguments)
    assert answer.startswith("Error: ") and words in answer
    assert episode.call("set_note", json.dumps(A.arguments)) == "set"
    assert episode.grade().reward == 1


def test_thousands_of_calls_are_cut_off_before_they_fill_the_memory():
    episode = Episode(NOTES, notes_task(A))
    answers = [episode.call("double", {"note_id": "b"}) for _ in range(40)]
    assert answers[0] == "doubled" and "too large" in answers[-1]
    episode = Episode(NOTES, notes_task(A))
    answers = [episode.call(A.name, A.arguments) for _ in range(3 * MAX_CALLS)]
    assert answers[MAX_CALLS - 1] == "set" and answers[-1].startswith("Error: ")
    assert (episode.grade().reward, episode.grade().progress) == (0, 1 / 2)


def test_a_rule_that_crashes_is_reported_and_gives_no_strict_pass():
    @rule(on=set_note)
    def faulty(call, db, context):
        assert 1 / call["value"]

    pack = replace(NOTES, domain=replace(NOTES.domain, rules=[faulty]))
    grade = graded(UNDO_A, A, B, C, pack=pack)
    assert (grade.reward, grade.strict) == (1, 0)
    assert "faulty raised ZeroDivisionError" in grade.pack_errors[0]


def test_a_pack_without_tools_lends_the_rows_and_leaves_the_grade_to_a_judge():
    episode = Episode(Pack("bare", "Be kind.", ()), notes_task().model_copy(update={"actions": None}))
    assert json.loads(episode.call("get_record", {"table": "notes", "record_id": "a"}))["value"] == 0
    episode.call("update_record", {"table": "notes", "record_id": "a", "changes": {"value": 2}})
    assert json.loads(episode.call("get_record", {"table": "notes", "record_id": "a"}))["value"] == 2
    grade = episode.grade()
    assert (grade.reward, grade.strict, grade.progress) == (None, None, None)


def test_episodes_of_one_task_share_nothing(airline, airline_run):
    (task,) = islice(airline_run.tasks(), 1)
    before = task.model_dump()
    with ThreadPoolExecutor(16) as pool:
        grades = pool.map(lambda script: play(Episode(airline, task), script), [gold(task), Script()] * 16)
    assert [grade.reward for grade in grades] == [1, 0] * 16
    assert task.model_dump() == before
