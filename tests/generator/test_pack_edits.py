"""After an edit to a pack, a fault in a stored task is the task's, and one in the code is the pack's."""

import json

import pytest

import clausewalk
from clausewalk.generator.store import Store


@pytest.fixture
def pack(tmp_path):
    return clausewalk.init(tmp_path / "shop")


@pytest.fixture
def run(pack, tmp_path):
    return clausewalk.generate(pack, n=6, out=tmp_path / "run").path


def append(path, text):
    path.write_text(path.read_text() + text)


def lose_a_table(task):
    task["rows"].popitem()


def lose_the_arguments(task):
    for ladder in task["case"]["ladders"]:
        for ask in ladder["asks"]:
            for call in ask["calls"]:
                call["arguments"] = {}


def name_an_unknown_tool(task):
    for ladder in task["case"]["ladders"]:
        for ask in ladder["asks"]:
            for call in ask["calls"]:
                call["name"] = "no_such_tool"


@pytest.mark.parametrize("damage", [lose_a_table, lose_the_arguments, name_an_unknown_tool])
def test_fill_sets_a_damaged_task_aside(gen, pack, run, damage):
    tasks = [json.loads(line) for line in (run / "tasks.jsonl").read_text().splitlines()]
    damage(tasks[2])
    (run / "tasks.jsonl").write_text("".join(json.dumps(task) + "\n" for task in tasks))
    append(pack / "rules.py", "# edited\n")
    result = gen("fill", run, "--n", 1)
    assert result.status == 0, result.err
    assert Store(run).statuses() == {tasks[2]["id"]: "set-aside"}


def test_an_error_in_a_rule_stops_generate_and_fill_and_names_the_file(gen, pack, run, tmp_path):
    rules = pack / "rules.py"
    rules.write_text(rules.read_text().replace("    return ", "    raise KeyError('slip')\n    return "))
    for command in ("--domain", pack, "--out", tmp_path / "new"), ("fill", run):
        result = gen(*command)
        assert result.status == 2 and "rules.py:" in result.err and "slip" in result.err
    assert Store(run).statuses() == {}
