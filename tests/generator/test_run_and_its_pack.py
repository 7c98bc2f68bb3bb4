"""A run stays sound when it is moved, when its pack changes, and when a command is stopped."""

import errno
import json
import shutil
import subprocess
import sys

import pytest

import clausewalk
from clausewalk.generator.manifest import TaskVerdict
from clausewalk.generator.store import Store
from clausewalk.task.identity import case_key
from tests.support.shop import FORMAT_1, copy_shop, edit

INDUCTION = '["heavy"] and not inducted', '["heavy"] and inducted'


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    folder = tmp_path_factory.mktemp("original")
    clausewalk.generate(copy_shop(folder / "shop"), n=12, out=folder / "run")
    return folder


@pytest.fixture
def project(original, tmp_path):
    return shutil.copytree(original, tmp_path / "project")


def record(run, *verdicts):
    store = Store(run)
    for verdict in verdicts:
        store.append(verdict)
    store.close()


def ids(run):
    return [task.id for task in Store(run).tasks()]


def test_a_copied_project_uses_its_own_pack(gen, original, project):
    edit(project / "shop" / "policy.md", "# Equipment", "# Tool")
    assert gen("fill", project / "run", "--n", 1).status == 0
    assert Store(project / "run").policy.startswith("# Tool")
    assert str(original) not in (project / "run" / "manifest.json").read_text("utf-8")


def test_a_run_that_moves_alone_still_finds_its_pack(gen, project, tmp_path):
    gen("fill", project / "run", "--n", 1)
    moved = (project / "run").rename(tmp_path / "moved")
    assert f"so the one in {project / 'shop'} is used" in gen("fill", moved, "--n", 1).err
    assert gen("fill", moved, "--n", 1).err == ""


def test_a_packs_new_place_is_remembered(gen, project):
    gen("fill", project / "run", "--n", 1)
    run, moved = project / "run", (project / "shop").rename(project / "elsewhere")
    assert "is gone. Give --domain" in gen("fill", run, "--n", 1).err
    assert gen("fill", run, "--n", 1, "--domain", moved).status == 0
    edit(moved / "policy.md", "# Equipment", "# Tool")
    assert gen("fill", run, "--n", 1).status == 0
    assert {task.domain for task in Store(run).tasks()} == {"shop"}


def test_no_file_of_a_run_spells_out_the_home_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path / "alex-home"))
    shop = copy_shop(tmp_path / "alex-home" / "shop")
    for run in (tmp_path / "outside", tmp_path / "alex-home" / "inside"):
        clausewalk.generate(shop, n=1, out=run)
        assert not [path for path in run.rglob("*") if path.is_file() and b"alex-home" in path.read_bytes()]
        assert Store(run).manifest.pack.reference == str(shop)


@pytest.mark.parametrize("format", ["tau1", "tau2"])
@pytest.mark.parametrize(
    ("name", "old", "new", "cause"),
    [
        ("tools.py", '["day_rate"] * days', '["day_rate"] * days + 15', "no longer fits its pack"),
        ("rules.py", *INDUCTION, "no longer fits its pack"),
        ("policy.md", "paid at booking", "plus $15, paid at booking", "policy has changed"),
        ("tools.py", "\n\n\n", "\n\n\n\n", None),
    ],
)
def test_an_export_refuses_a_changed_pack_only_where_the_run_no_longer_fits(
    gen, project, format, name, old, new, cause
):
    edit(project / "shop" / name, old, new)
    out = project / "export"
    done = gen("export", project / "run", "--format", format, "--domain", project / "shop", "--out", out)
    assert (done.status, out.exists()) == ((2, False) if cause else (0, True))
    assert not cause or (cause in done.err and "gen fill" in done.err)


def test_an_episode_is_refused_once_its_gold_no_longer_fits(project):
    task = next(task for task in Store(project / "run").tasks() if "book.induction" in task.violations)
    edit(project / "shop" / "rules.py", *INDUCTION)
    with pytest.raises(clausewalk.InputError, match="gen fill"):
        clausewalk.open_run(project / "run").episode(task.id)


@pytest.mark.parametrize(
    "edits",
    [
        [("rules.py", *INDUCTION)],
        [(name, "the safety induction", "a licence") for name in ("policy.md", "clauses.toml")],
    ],
)
def test_tasks_that_hold_again_come_back_with_their_verdicts(gen, project, edits):
    run, before = project / "run", ids(project / "run")
    record(run, *(TaskVerdict(task=id_, status="confirmed", note="read") for id_ in before))
    for name, old, new in edits:
        edit(project / "shop" / name, old, new)
    gen("fill", run)
    lost = set(before) - set(ids(run))
    edit(project / "shop" / "tools.py", "\n\n\n", "\n\n\n\n")
    gen("fill", run)
    assert lost and lost.isdisjoint(ids(run)), "another edit clears none of them"
    for name, old, new in edits:
        edit(project / "shop" / name, new, old)
    assert f"Tasks that hold again: {len(lost)}." in gen("fill", run).err
    assert clausewalk.export(run, confirmed=True, out=project / "export").tasks == len(before)
    assert {each.note for each in Store(run).verdicts() if each.task in before} == {"read"}
    assert len(set(map(case_key, Store(run).tasks()))) == len(ids(run))


def test_a_stale_export_is_never_served_in_silence(gen, project):
    run, rejected = project / "run", ids(project / "run")[0]
    assert "out of date" not in gen("show", run).err
    record(run, TaskVerdict(task=rejected, status="rejected"))  # as a review that is killed leaves it
    assert "out of date" in gen("show", run).err
    assert "out of date" in gen("audit", run, "--out", project / "audit").err
    launched = subprocess.run([sys.executable, run / "run_tau2.py"], capture_output=True, text=True)
    assert launched.returncode == 2 and "out of date" in launched.stderr
    gen("fill", run)
    assert "out of date" not in gen("show", run).err


def test_a_run_whose_export_was_deleted_is_stale_only_once_it_is_changed(gen, project):
    run = project / "run"
    shutil.rmtree(run / "tau2")
    assert gen("show", run).err == ""
    record(run, TaskVerdict(task=ids(run)[0], status="rejected"))
    assert "out of date" in gen("show", run).err


def test_a_run_of_format_1_is_stale_only_once_it_is_changed(gen, tmp_path):
    run = shutil.copytree(FORMAT_1 / "run", tmp_path / "run")
    assert "out of date" not in gen("show", run).err
    record(run, TaskVerdict(task=ids(run)[0], status="rejected"))
    assert "out of date" in gen("show", run).err


def test_a_run_of_an_earlier_release_keeps_its_policy_through_fill_and_vary(gen, tmp_path):
    run, varied = shutil.copytree(FORMAT_1 / "run", tmp_path / "run"), tmp_path / "varied"
    edit(run / "policy.md", "\n## ", "\n### ")
    policy, before = Store(run).policy, list(Store(run).tasks())
    assert gen("export", run, "--format", "tau1", "--out", tmp_path / "first").status == 0
    assert gen("vary", run, "--seed", 1, "--out", varied).status == 0
    assert [task.violations for task in Store(varied).tasks()] == [task.violations for task in before]
    for folder in (run, run, varied):
        assert gen("fill", folder, "--n", 2).status == 0
        assert Store(folder).policy == clausewalk.open_run(folder).episode(ids(folder)[-1]).policy == policy
    assert ids(run)[: len(before)] == [task.id for task in before]


def test_an_export_clears_what_a_killed_one_left_and_names_a_full_disk(gen, project, monkeypatch):
    out = project / "export"
    (out / ".export-a1b2c3d4" / "tau2").mkdir(parents=True)
    assert gen("export", project / "run", "--out", out).status == 0
    assert not list(out.glob(".*"))

    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(shutil, "copyfile", full)
    assert (
        f"{out}: the export cannot be written (No space" in gen("export", project / "run", "--out", out).err
    )


def test_generate_takes_the_k_of_a_fill_and_never_an_n_below_the_runs_size(gen, project):
    job = "--domain", project / "shop", "--out", project / "run"
    held = gen("fill", project / "run", "--k", 6, "--json").json["tasks"]
    assert gen(*job, "--k", 6, "--json").json["tasks"] == held > 12
    for n in (11, 12):
        assert f"already holds {held} tasks" in gen(*job, "--n", n).err
    assert 'Did you mean "retail"?' in gen("--domain", "RETAIL").err


@pytest.mark.parametrize("spaced", [False, True])
def test_one_task_is_found_without_reading_the_others(project, spaced):
    log = project / "run" / "tasks.jsonl"
    task = json.loads(log.read_text("utf-8").splitlines()[0]) | {"rows": {}, "case": None}
    style = {} if spaced else {"separators": (",", ":")}
    lines = [json.dumps(task | {"id": f"shop-{i:04d}", "index": i}, **style) for i in range(0, 300, 3)]
    log.write_text("\n".join([*lines, lines[0][:50]]), "utf-8")  # with gaps, and a torn last line
    store = Store(project / "run")
    for index in range(302):
        if index % 3 == 0 and index < 300:
            assert store.task(str(index)).id == store.task(f"shop-{index:04d}").id == f"shop-{index:04d}"
        else:
            with pytest.raises(clausewalk.InputError, match="has no task"):
                store.task(str(index))
    log.write_text("\n".join([lines[0], "damaged", *lines[2:]]), "utf-8")
    assert store.task("shop-0297").index == 297
