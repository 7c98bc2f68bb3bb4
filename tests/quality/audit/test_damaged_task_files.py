"""Whatever is wrong with a tasks file, a side file or a database: a finding or one message, no traceback."""

import json
import random
from contextlib import suppress

import pytest

import clausewalk
from clausewalk.formats.databases import merged
from clausewalk.formats.task_files import read_tasks
from clausewalk.inputs.task_set import open_task_set
from clausewalk.plumbing.errors import InputError
from clausewalk.quality.audit.offline import check_all
from clausewalk.quality.calibration.sampled_task import places, put

ODD = (None, "", "x", -1, 1e308, True, [], {}, [[]], {"a": None}, "2024-13-45", "\ud83d", [1, 2])


@pytest.fixture(scope="module", params=["airline", "retail"])
def exported(request, tmp_path_factory):
    run = clausewalk.generate(request.param, n=6, out=tmp_path_factory.mktemp("few") / "run")
    (file,) = run.path.glob("tau2/domains/*/tasks.json")
    cases = file.with_name("cases.jsonl").read_text("utf-8").splitlines()
    return json.loads(file.read_text("utf-8")), list(map(json.loads, cases))


def audited(path):
    found = open_task_set(path)
    return list(check_all(found.pack, found.entries()))


def mutated(value, rng):
    """First a top-level part, so that the small ones are hit as often as the rows."""
    key = rng.choice(sorted(value))
    place, _ = rng.choice(list(places(value[key], (key,))) or [((key,), None)])
    return put(value, place[: rng.randint(max(1, len(place) - 2), len(place))], rng.choice(ODD))


@pytest.mark.parametrize("target", ["task", "task without its case", "case", "database"])
def test_any_value_may_be_wrong(exported, tmp_path, target):
    rng, read = random.Random(target), 0
    for _ in range(80):
        task, case = rng.choice(list(zip(*exported, strict=True)))
        if target == "database":
            rows = task["initial_state"]["initialization_data"]["agent_data"]
            (tmp_path / "db.json").write_text(json.dumps(mutated(rows, rng)))
            task = task | {"initial_state": None}
        elif target == "case":
            case = case | {"case": mutated(case["case"], rng)}
        else:
            task = mutated(task, rng)
        if target in ("task", "case"):
            (tmp_path / "cases.jsonl").write_text(json.dumps(case))
        (tmp_path / "tasks.json").write_text(json.dumps([task]))
        with suppress(InputError):
            read += len(audited(tmp_path / "tasks.json"))
    assert read > 5


def test_a_file_cut_short_is_refused_by_name(exported, tmp_path):
    text, rng = json.dumps(exported[0][:2]), random.Random(0)
    for _ in range(20):
        (tmp_path / "tasks.json").write_text(text[: rng.randrange(len(text))])
        with pytest.raises(InputError, match=r"tasks\.json"):
            audited(tmp_path / "tasks.json")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_reads_the_same(exported, tmp_path, encoding):
    text = json.dumps(exported[0], indent=1, ensure_ascii=False)
    (tmp_path / "plain.json").write_text(text, "utf-8")
    (tmp_path / "saved.json").write_text(text, encoding, newline="\r\n")
    assert list(read_tasks(tmp_path / "saved.json")) == list(read_tasks(tmp_path / "plain.json"))


def test_a_tasks_own_rows_are_laid_over_the_database_as_the_harness_does():
    base = {"users": {"a": {"tier": "gold", "trips": [1, 2]}, "b": {}}}
    assert merged(base, {"users": {"a": {"trips": [3]}}}) == {
        "users": {"a": {"tier": "gold", "trips": [3]}, "b": {}}
    }
    assert base["users"]["a"]["trips"] == [1, 2]


def test_a_number_in_quotes_is_named_and_not_blamed_on_the_pack(exported, tmp_path):
    task = next(task for task in exported[0] if '"price"' in json.dumps(task["initial_state"]))
    place, price = next((at, value) for at, value in places(task["initial_state"]) if at[-1] == "price")
    (tmp_path / "tasks.json").write_text(json.dumps([put(task, ("initial_state", *place), str(price))]))
    (finding,) = audited(tmp_path / "tasks.json")[0].findings
    assert (finding.check, finding.detail.endswith("price is a number in quotes.")) == ("rows", True)
