import json
import re
import shutil

import pytest

import clausewalk
from clausewalk.api.vary import vary
from clausewalk.formats.task_files import read_tasks
from clausewalk.generator.manifest import TaskVerdict
from clausewalk.generator.store import Store, locked
from clausewalk.generator.variation import Variation, record_ids
from clausewalk.policies.core.loader import load_pack
from clausewalk.policies.core.scene import Draw
from clausewalk.task.identity import split_of
from tests.support.harness import Harness

# What ids look like in each domain, written without the help of the code under test.
IDS = {
    "airline": r'[a-z]+_[a-z]+_\d{4,}|certificate_\d+|HAT\d+|(?<=")[A-Z0-9]{6}(?=")',
    "retail": r'[a-z]+_[a-z]+_\d{4,}|paypal_\d+|#W\d+|(?<=")\d{10,}(?=")',
}


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    return clausewalk.generate("airline", n=12, out=tmp_path_factory.mktemp("source") / "run").path


@pytest.fixture(scope="module")
def varied(source, tmp_path_factory):
    return vary(source, seed=1, out=tmp_path_factory.mktemp("varied") / "run").path


def files(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def tools(task):
    return [call.name for call in task.actions]


def edited(source, folder, edit):
    """A copy of the run, with `edit` applied to the list of its tasks as JSON."""
    shutil.copytree(source, folder)
    tasks = [json.loads(line) for line in (folder / "tasks.jsonl").read_text("utf-8").splitlines()]
    edit(tasks)
    (folder / "tasks.jsonl").write_text("".join(json.dumps(task) + "\n" for task in tasks), "utf-8")
    return folder, [task["id"] for task in tasks]


@pytest.mark.parametrize("difficulty", ["easy", "mixed", "hard"])
@pytest.mark.parametrize("domain", ["airline", "retail"])
def test_a_variation_keeps_the_cases_shares_no_id_and_passes_the_real_harness(tmp_path, domain, difficulty):
    first = clausewalk.generate(domain, n=30, difficulty=difficulty, out=tmp_path / "first")
    second = vary(first.path, seed=1, out=tmp_path / "second")
    harness, pack = Harness(second.path), load_pack(domain)
    assert second.shortfall is None
    for old, new in zip(first.tasks(), second.tasks(), strict=True):
        assert (new.varied_from, new.violations, tools(new)) == (old.id, old.violations, tools(old))
        assert (new.difficulty, new.assurance) == (old.difficulty, "proved")
        assert harness.disagreement(pack, new) is None
    before, after = (
        set(re.findall(IDS[domain], json.dumps([task.rows for task in run.tasks()])))
        for run in (first, second)
    )
    assert len(before) > 150 and len(after) > 150
    assert not before & after


def test_ids_are_row_keys_and_id_fields_at_any_depth(airline_run):
    task = next(airline_run.tasks())
    task.rows = {
        "orders": {"o1": {"note": "x", "lines": [{"item_id": "i1"}], "tracking_id": ["t1"], "id": "o2"}}
    }
    assert record_ids(task) == {"o1", "i1", "t1", "o2"}


def test_another_seed_gives_other_customers(source, varied, tmp_path):
    runs = clausewalk.open_run(varied), vary(source, seed=2, out=tmp_path)
    for one, other in zip(*(run.tasks() for run in runs), strict=True):
        assert one.id != other.id and one.rows["users"].keys() != other.rows["users"].keys()


@pytest.mark.parametrize("share", [0, 0.03, 0.5, 0.999])
def test_a_variation_cut_off_anywhere_resumes_to_the_same_bytes(source, varied, tmp_path, share):
    folder = shutil.copytree(varied, tmp_path / "run", ignore=shutil.ignore_patterns("tau2", "report.*"))
    log = (folder / "tasks.jsonl").read_bytes()
    (folder / "tasks.jsonl").write_bytes(log[: int(share * len(log))])
    vary(source, seed=1, out=folder)
    assert files(folder) == files(varied)


def test_a_variation_stopped_before_its_first_step_was_saved_resumes(source, varied, tmp_path):
    Store.create(tmp_path, load_pack("airline"), Store(varied).manifest.settings)
    vary(source, seed=1, out=tmp_path)
    assert files(tmp_path) == files(varied)


def test_fill_covers_a_variation_and_varying_again_keeps_what_it_added(gen, source, varied, tmp_path):
    folder = shutil.copytree(varied, tmp_path / "run")
    filled = gen("fill", folder, "--json")
    assert (filled.status, filled.json["coverage"]) == (0, 1.0)
    assert (folder / "tasks.jsonl").read_bytes().startswith((varied / "tasks.jsonl").read_bytes())
    assert gen("vary", source, "--seed", 1, "--out", folder, "--json").json["tasks"] == filled.json["tasks"]


def test_a_case_that_cannot_be_drawn_is_replaced_or_else_named(gen, source, tmp_path):
    def damage(tasks):
        tasks[1]["case"] = None
        tasks[4]["case"]["draws"][0]["request"] = tasks[5]["case"]["draws"][0]["request"] = "retired"
        tasks[5]["violations"] = ["retired.clause"]
        tasks[7]["actions"] *= 2

    folder, ids = edited(source, tmp_path / "source", damage)
    for _ in ("at first", "when resumed"):
        done = gen("vary", folder, "--seed", 1, "--out", tmp_path / "out", "--json")
        assert (done.status, done.json["tasks"], done.json["rejected"]) == (1, 10, {"vary": 2})
        assert "2 of 12 cases could not be varied" in done.err
        assert f"{ids[1]}: It has no stored case" in done.err
        assert f"{ids[5]}: The pack no longer has the request retired. No other case" in done.err
        assert f"2 of 12 stored cases, such as that of {ids[4]}, can no longer be drawn" in done.err
    before = {task.id: task.violations for task in Store(folder).tasks()}
    assert all(task.violations == before[task.varied_from] for task in Store(tmp_path / "out").tasks())


def test_twins_keep_the_scenario_and_the_split_and_a_task_without_one_is_no_failure(gen, tmp_path):
    made = clausewalk.generate(clausewalk.init(tmp_path / "shop"), n=20, out=tmp_path / "made")
    first = clausewalk.open_run(edited(made.path, tmp_path / "first", lambda tasks: tasks[3].pop("case"))[0])
    out, sources = tmp_path / "twins", {task.id: task for task in first.tasks()}
    done = gen("vary", first.path, "--twins", "--out", out, "--json")
    missing = done.json["rejected"]["twin"]
    assert (done.status, done.json["tasks"] + missing) == (0, 20)
    assert f"{missing} of 20 tasks have no twin" in done.err
    assert done.json["coverage"] < 1 and "gen fill" not in done.err
    splits = json.loads((out / "tau2/domains/shop/split_tasks.json").read_text("utf-8"))
    for twin in Store(out).tasks():
        source = sources[twin.twin_of]
        assert twin.scenario == source.scenario and twin.id not in sources
        assert (twin.actions, twin.statements) != (source.actions, source.statements)
        assert twin.id in splits[split_of(source)]
    whole = files(out)
    (out / "tasks.jsonl").write_bytes(b"")
    (out / "rejected.jsonl").write_bytes(b"")
    assert vary(first.path, twins=True, out=out).shortfall is None and files(out) == whole
    assert "not this variation" in gen("vary", first.path, "--seed", 1, "--out", out).err


def test_a_task_rejected_in_review_is_not_varied_and_an_earlier_variation_is_kept(
    gen, source, varied, tmp_path
):
    folder, ids = edited(source, tmp_path / "source", lambda tasks: None)
    store = Store(folder)
    store.append(TaskVerdict(task=ids[2], status="rejected"))
    store.close()
    out = shutil.copytree(varied, tmp_path / "out")
    refused = gen("vary", folder, "--seed", 1, "--out", out)
    assert (refused.status, "--overwrite" in refused.err, files(out)) == (2, True, files(varied))
    again = vary(folder, seed=1, out=out, overwrite=True)
    assert [task.varied_from for task in again.tasks()] == ids[:2] + ids[3:]


def test_a_variation_of_another_run_of_the_same_size_is_not_resumed(source, varied, tmp_path):
    other = clausewalk.generate("airline", n=12, seed=5, out=tmp_path / "other")
    out = shutil.copytree(varied, tmp_path / "out")
    with pytest.raises(clausewalk.InputError, match="not this variation"):
        vary(other.path, seed=1, out=out)
    assert files(out) == files(varied)


def test_ids_that_a_pack_fixes_are_kept_with_a_notice(gen, tmp_path):
    gen("init", tmp_path / "pack")
    stage = tmp_path / "pack" / "stage.py"
    stage.write_text(stage.read_text("utf-8").replace('scene.new_id("C")', '"C1000001"'), "utf-8")
    gen("--domain", tmp_path / "pack", "--n", 8, "--out", tmp_path / "run")
    done = gen("vary", tmp_path / "run", "--seed", 1, "--out", tmp_path / "out", "--json")
    assert (done.status, done.json["tasks"]) == (0, 8)
    assert "The pack fixes 1 of the ids, such as C1000001" in done.err


def test_bad_usage_is_refused_and_changes_nothing(gen, source, tmp_path):
    caseless, _ = edited(source, tmp_path / "caseless", lambda tasks: [task.pop("case") for task in tasks])
    changed = shutil.copytree(load_pack("airline").folder, tmp_path / "airline")
    with (changed / "policy.md").open("a") as policy:
        policy.write("\nPets travel free.\n")
    before, out = files(source), tmp_path / "out"
    for arguments, cause in [
        ((source, "--seed", 1, "--out", source / ".." / "run", "--overwrite"), "is the run to vary"),
        ((source, "--out", out), "Say what to vary"),
        ((source, "--twins", "--random-terms", "--out", out), "keeps its source's terms"),
        ((source, "--seed", 0, "--out", out), "was made with seed 0"),
        ((source, "--seed", 1, "--out", tmp_path), "not a clausewalk run"),
        (
            (source, "--seed", 1, "--out", out, "--domain", changed),
            "policy has changed. Follow the edit with `gen fill",
        ),
        ((source, "--seed", 1, "--out", out, "--domain", "retail"), "Check --domain"),
        ((caseless, "--seed", 1, "--out", out), "no proved task"),
        ((tmp_path / "absent", "--seed", 1, "--out", out), "not a clausewalk run"),
    ]:
        done = gen("vary", *arguments)
        assert done.status == 2 and cause in done.err
    assert files(source) == before and not out.exists()
    with locked(out):
        assert "another process" in gen("vary", source, "--seed", 1, "--out", out).err


def test_the_side_file_says_what_a_task_was_varied_from(tmp_path):
    source = clausewalk.generate("retail", n=3, out=tmp_path / "source")
    varied = clausewalk.vary(source.path, seed=1, out=tmp_path / "varied")
    entries = read_tasks(varied.path / "tau2" / "domains" / "retail" / "tasks.json")
    assert [entry.task.varied_from for entry in entries] == [task.id for task in source.tasks()]


def test_violations_that_no_longer_fit_into_one_task_give_way_to_most_of_them(airline, airline_run):
    six = [
        "book.one-certificate", "cancel.no-ground", "general.user-id", "modify.kept-price",
        "modify.trip-type", "payment.in-profile",
    ]  # fmt: skip
    task = next(airline_run.tasks())
    case = task.case.model_copy(update={"draws": [Draw("a_request_that_is_gone", {})]})
    stored = task.model_copy(update={"violations": six, "case": case})
    varied = Variation(airline, 1, (), other_terms=False).of(stored, id="varied", index=0)
    assert set(varied.violations) < set(six)
    assert len(varied.violations) >= 4
