import json
import random
import shutil

import pytest

import clausewalk
from clausewalk.api.export import export
from clausewalk.api.init import init
from clausewalk.generator.manifest import TaskVerdict
from clausewalk.generator.store import Store
from clausewalk.policies.core.tool import HAND_OVER, Call
from clausewalk.quality.tau1_fit import unfit
from clausewalk.task.identity import case_key

FORMATS = ["tau2", "tau1", "jsonl"]


def read(path):
    return json.loads(path.read_text("utf-8"))


def splits_in(out):
    return read(next(out.rglob("split_tasks.json")))


def snapshot(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def rewrite(run, tasks):
    (run / "tasks.jsonl").write_text("".join(task.model_dump_json() + "\n" for task in tasks), "utf-8")


def assert_refused(result, words):
    assert (result.status, result.err.count("\n")) == (2, 1)
    assert words in result.err


@pytest.fixture(scope="module")
def small_run(tmp_path_factory):
    return clausewalk.generate("airline", n=6, out=tmp_path_factory.mktemp("small") / "run")


@pytest.fixture
def small(small_run, tmp_path):
    return shutil.copytree(small_run.path, tmp_path / "small")


def test_the_tau2_export_is_what_the_run_folder_holds(small, tmp_path):
    out = export(small, out=tmp_path / "out").path
    exported = {
        path.relative_to(out): data for path, data in snapshot(out).items() if path.name != "export.json"
    }
    assert len(exported) == 8
    assert exported == {name: (small / name).read_bytes() for name in exported}


@pytest.mark.parametrize("format", FORMATS)
def test_splits_cover_every_task_and_train_and_test_share_no_case(airline_run, tmp_path, format):
    done = export(airline_run.path, format=format, out=tmp_path / "out")
    tasks = {task.id: task for task in airline_run.tasks() if task.id not in done.left_out}
    splits = splits_in(done.path)
    assert splits["base"] == list(tasks) == sorted(splits["train"] + splits["test"])
    assert done.tasks == len(tasks) >= 80
    assert 8 <= len(splits["test"]) <= 35
    for level in ("easy", "medium", "hard"):
        assert splits[level] == [id_ for id_, task in tasks.items() if task.difficulty == level]
    train, test = ({case_key(tasks[id_]) for id_ in splits[part]} for part in ("train", "test"))
    assert train.isdisjoint(test)


def test_a_case_under_other_names_stays_on_its_side(small_run, small, tmp_path):
    tasks = list(small_run.tasks())
    rewrite(small, [task.model_copy(update={"id": f"{task.id}/{n}"}) for task in tasks for n in range(5)])
    splits = splits_in(export(small, out=tmp_path / "out").path)
    train, test = ({id_.split("/")[0] for id_ in splits[part]} for part in ("train", "test"))
    assert len(train) + len(test) == len(tasks)


def test_grade_talk_puts_the_assertions_into_the_reward(gen, small, tmp_path):
    result = gen("export", small, "--format", "tau2", "--out", tmp_path / "out", "--grade-talk")
    assert "--assertion-llm MODEL" in result.out
    for task in read(tmp_path / "out/tau2/domains/airline/tasks.json"):
        assert {"DB", "NL_ASSERTION"} <= set(task["evaluation_criteria"]["reward_basis"])


@pytest.mark.parametrize("format", FORMATS)
def test_reviews_decide_what_is_exported(gen, small_run, small, tmp_path, format):
    ids = [task.id for task in small_run.tasks()]
    arguments = "export", small, "--format", format, "--out", tmp_path / "out", "--json"
    assert_refused(gen(*arguments, "--confirmed"), "no confirmed tasks")
    store = Store(small)
    for number, status in [(0, "confirmed"), (1, "confirmed"), (2, "confirmed"), (1, "rejected")]:
        store.append(TaskVerdict(task=ids[number], status=status))
    store.close()
    for flags, expected in [(["--confirmed"], [ids[0], ids[2]]), ([], [ids[0], *ids[2:]])]:
        left_out = gen(*arguments, *flags).json["left_out"]
        assert sorted([*splits_in(tmp_path / "out")["base"], *left_out]) == expected


def test_jsonl_loads_in_hugging_face_datasets(airline_run, tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    datasets = pytest.importorskip("datasets")
    out = export(airline_run.path, format="jsonl", out=tmp_path / "out").path
    options = {"cache_dir": str(tmp_path / "cache")}
    # One line a chunk: without the card's types, a first task with no statements would fix a wrong one.
    by_card = datasets.load_dataset(str(out), split="base", chunksize=1000, **options)
    by_file = datasets.load_dataset("json", data_files=str(out / "tasks.jsonl"), split="train", **options)
    assert by_card.to_list() == by_file.to_list()
    for line, task in zip(by_card, airline_run.tasks(), strict=True):
        assert (line["id"], line["violations"], line["statements"]) == (
            task.id,
            task.violations,
            task.statements,
        )
        assert line["scenario"] == task.scenario.model_dump()
        assert json.loads(line["rows"]) == task.rows
        assert [Call(**call) for call in json.loads(line["actions"])] == task.actions
        assert line["policy"] == (airline_run.path / "policy.md").read_text("utf-8")


def rests_on_a_new_cabin(task):
    moved = set()
    for call in task.actions:
        trip = call.arguments.get("reservation_id")
        if trip in moved:
            return True
        booked = task.rows["reservations"].get(trip)
        if booked and call.arguments.get("cabin", booked["cabin"]) != booked["cabin"]:
            moved.add(trip)
    return False


def test_tau1_tasks_carry_their_rows_and_those_that_rest_on_a_new_cabin_are_named(gen, tmp_path):
    """That harness charges for a cabin and keeps the old one: no more free bags, and still a basic fare."""
    run = clausewalk.generate("airline", n=80, difficulty="hard", out=tmp_path / "run")
    result = gen("export", run.path, "--format", "tau1", "--out", tmp_path / "out")
    tasks = {task.id: task for task in run.tasks()}
    resting = {id_: rests_on_a_new_cabin(task) for id_, task in tasks.items()}
    assert any(resting.values())
    for entry in read(tmp_path / "out/tasks.json"):
        task = tasks.pop(entry["id"])
        assert (entry["instruction"], entry["rows"]) == (task.scenario.text, task.rows)
        assert [Call(each["name"], each["kwargs"]) for each in entry["actions"]] == task.actions
        assert not resting[task.id]
    assert read(tmp_path / "out/export.json")["left_out"].keys() == tasks.keys()
    assert len(tasks) < 30
    assert min(tasks) in result.out


@pytest.mark.parametrize(
    ("actions", "reason"),
    [
        (None, "no gold actions"),
        ([Call(HAND_OVER, {"summary": ""})], "does not grade a hand-over"),
        ([Call("cancel_reservation", {"reservation_id": "NOSUCH"})], "NOSUCH"),
    ],
)
def test_tau1_leaves_out_what_it_would_grade_wrongly(airline, small_run, actions, reason):
    task = next(small_run.tasks()).model_copy(update={"actions": actions, "case": None, "statements": []})
    assert reason in unfit(airline.in_tau1(), task)


def test_tasks_without_gold_say_what_running_them_takes(gen, small_run, small, tmp_path):
    rewrite(small, [task.model_copy(update={"actions": None, "case": None}) for task in small_run.tasks()])
    said = gen("export", small, "--out", tmp_path / "out").out
    assert "6 have no gold actions" in said
    assert "--assertion-llm MODEL" in said
    assert_refused(gen("export", small, "--format", "tau1", "--out", tmp_path / "first"), "--format tau2")
    assert not (tmp_path / "first").exists()


def test_exporting_again_keeps_results_and_other_files_of_the_user(small_run, small, tmp_path):
    out = export(small, out=tmp_path / "out").path
    theirs = [out / "simulations" / "first.json", out / "tau2" / "domains" / "airline" / "notes.txt"]
    for path in theirs:
        path.parent.mkdir(exist_ok=True)
        path.write_text("mine")
    other = clausewalk.generate(init(tmp_path / "shop"), n=2, out=tmp_path / "other")
    assert export(other.path, out=out).tasks == 2
    assert [path.read_text() for path in theirs] == ["mine", "mine"]
    assert not (out / "tau2" / "domains" / "airline" / "tasks.json").exists()


@pytest.mark.parametrize(
    "held", ["a file", "other files", "a foreign record", "a run", "a format", "an edit"]
)
def test_nothing_that_is_not_ours_is_overwritten(gen, small, tmp_path, held):
    out = small if held == "a run" else tmp_path / "out"
    if held == "a file":
        out.write_text("mine")
    elif held in ("other files", "a foreign record"):
        out.mkdir()
        (out / ("run_tau2.py" if held == "other files" else "export.json")).write_text('{"format": "tau2"}')
    elif held == "a format":
        export(small, format="jsonl", out=out)
    elif held == "an edit":
        export(small, out=out)
        (out / "tau2/domains/airline/policy.md").write_text("mine")
    before = snapshot(tmp_path)
    assert_refused(gen("export", small, "--out", out, "--grade-talk"), str(out))
    assert snapshot(tmp_path) == before


@pytest.mark.parametrize(
    ("flags", "words"),
    [(["--format", "json"], 'mean "jsonl"'), (["--format", "tau1", "--grade-talk"], "grades no assertions")],
)
def test_bad_options_get_one_line(gen, small, tmp_path, flags, words):
    assert_refused(gen("export", small, "--out", tmp_path / "out", *flags), words)


def test_a_moved_pack_is_asked_for_only_where_the_copy_will_not_do(gen, tmp_path):
    run = clausewalk.generate(init(tmp_path / "shop"), n=3, out=tmp_path / "run").path
    moved = (tmp_path / "shop").rename(tmp_path / "moved")
    assert (export(run, out=tmp_path / "copy").path / "tau2/pack/tools.py").is_file()
    shutil.rmtree(run / "tau2")
    for format in ("tau2", "tau1"):
        arguments = "export", run, "--format", format, "--out", tmp_path / format
        assert_refused(gen(*arguments), "--domain DIR")
        assert gen(*arguments, "--domain", moved).status == 0


@pytest.mark.parametrize("seed", range(30))
def test_a_damaged_run_or_record_never_gives_a_traceback_or_half_an_export(gen, small, tmp_path, seed):
    rng, format = random.Random(seed), FORMATS[seed % 3]
    out = export(small, format=format, out=tmp_path / "out").path
    path = rng.choice(
        [small / "tasks.jsonl", small / "tasks.jsonl", small / "manifest.json", out / "export.json"]
    )
    data = path.read_bytes()
    at = rng.randrange(len(data))
    path.write_bytes(data[:at] + rng.choice([b"", b"\xff", b'"', b"7"]) + data[at + rng.choice([0, 1, 40]) :])
    before = snapshot(out)
    status = gen("export", small, "--format", format, "--out", out).status
    assert status == 0 or (status == 2 and snapshot(out) == before)


def test_tau1_leaves_out_a_task_whose_rows_the_pack_cannot_read(airline_run, own_run, tmp_path):
    task = next(each for each in airline_run.tasks() if "cancel.no-ground" in each.violations)
    task.rows["users"].clear()
    rewrite(own_run, [task, *list(airline_run.tasks())[-1:]])
    assert task.id in export(own_run, format="tau1", out=tmp_path / "out").left_out
