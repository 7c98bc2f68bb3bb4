import shutil
from pathlib import Path

import pytest

from clausewalk import open_run
from clausewalk.generator.store import Store
from tests.support.fake_openai import error
from tests.support.scripted_staff import POLICY, Staff, parts_of

REACHABLE = POLICY.replace("helmet", "lock")
EDITED = REACHABLE.replace("48 hours", "72 hours").replace(
    "The excess of 80 euros is never waived.", "Tyres are mended only in our own producer."
)
CHANGED, REMOVED, NEW = "cancelling.a-booking-can", "damage.the-excess-of", "damage.tyres-are-mended"


@pytest.fixture
def before(desk):
    Path("hire.md").write_text(REACHABLE)
    assert desk.generate("--n", 8, "--k", 1).status == 0
    return list(open_run("run").tasks())


def test_fill_appends_to_a_run_that_has_been_moved_and_whose_document_is_gone(desk, before):
    shutil.move("run", "moved")
    Path("hire.md").unlink()
    done = desk("fill", "moved", "--k", 4, "--json")
    assert (done.status, done.json["coverage"], "hire.md is gone" in done.err) == (0, 1, True)
    assert list(open_run("moved").tasks())[:8] == before


def test_fill_sends_nothing_to_a_provider_that_the_run_did_not_use(gen, before):
    done = gen("fill", "run", "--k", 4)
    assert (done.status, "was made with --api-base" in done.err) == (2, True)


def test_fill_follows_an_edit_sets_aside_what_relied_on_it_and_covers_the_new(desk, before):
    Path("hire.md").write_text(EDITED)
    assert "gen fill run" in desk.generate("--n", 8, "--k", 1).err
    done = desk("fill", "run", "--json")
    for line in (f"Changed clauses: {CHANGED}\n", f"Removed clauses: {REMOVED}\n", f"New clauses: {NEW}\n"):
        assert line in done.err
    relied = {task.id for task in before if {CHANGED, REMOVED} & set(task.violations)}
    assert 0 < len(relied) < 8 and Store(Path("run")).withdrawn() == relied
    assert (done.status, done.json["coverage"], REMOVED in done.json["clauses"]) == (0, 1, False)
    assert "16 years" not in parts_of(desk.asked("split")[-1])["excerpt"]
    assert Path("run/tau2/domains/hire/policy.md").read_text() == EDITED
    assert "48 hours" not in Path("run/tau2/domains/hire/tasks.json").read_text()
    assert desk("fill", "run", "--json").json["model_calls"] == 0


def test_a_task_whose_permitted_work_the_edit_forbids_is_set_aside_too(desk, before):
    victim = next(task for task in before if not {CHANGED, REMOVED} & set(task.violations))
    low = {"reasons": ["That is now too late."], "failure": "prohibited_action", "score": 2}
    desk.staff = Staff(policy=lambda parts, reply: low if victim.expected[0] in parts["expected"] else reply)
    Path("second.md").write_text(EDITED)
    assert desk("fill", "run", "--policy", "second.md").status == 0
    notes = {verdict.task: verdict.note for verdict in Store(Path("run")).verdicts()}
    assert "now too late" in notes[victim.id]


@pytest.mark.parametrize("stage", ["split", "ratings", "policy", "author"])
def test_an_edit_that_is_interrupted_ends_like_one_that_is_not(desk, before, stage):
    Path("hire.md").write_text(EDITED)
    shutil.copytree("run", "whole")
    desk("fill", "whole", "--no-cache")
    desk.staff = Staff(**{stage: lambda parts, reply: error(401)})
    assert desk("fill", "run", "--no-cache").status == 3
    desk.staff = Staff()
    assert desk("fill", "run").status == 0
    assert list(open_run("run").tasks()) == list(open_run("whole").tasks())


def test_fill_follows_an_edit_to_the_run_s_own_split(desk, before):
    clauses = Path("run/split/hire/clauses.toml")
    clauses.write_text(clauses.read_text().replace(REMOVED, "damage.excess"))
    done = desk("fill", "run", "--json")
    assert (f"Removed clauses: {REMOVED}" in done.err, done.json["clauses"]["damage.excess"] > 0) == (
        True,
        True,
    )


@pytest.mark.parametrize(
    ("file", "text", "says"),
    [
        ("hire.md", "# Pets\n\nDogs travel in the hold.\n", "shares no clause"),
        ("run/policy.md", EDITED, "only records the policy"),
    ],
)
def test_an_edit_that_must_be_a_mistake_sets_nothing_aside(desk, before, file, text, says):
    Path(file).write_text(text)
    done = desk("fill", "run")
    assert (done.status, says in done.err) == (2, True)
    assert (list(open_run("run").tasks()), Path(file).read_text()) == (before, text)


def test_an_interrupted_fill_of_n_resumes_and_a_finished_one_adds_as_many_again(desk, before):
    met = []
    desk.staff = Staff(author=lambda parts, reply: met.append(1) or (reply if len(met) < 3 else error(401)))
    assert "Tasks so far in run: 10" in desk("fill", "run", "--n", 5, "--max-concurrency", 1).err
    desk.staff = Staff()
    assert [desk("fill", "run", "--n", 5, "--json").json["tasks"] for _ in range(2)] == [13, 18]


def test_fill_follows_an_edit_to_a_pack_with_rules_without_a_model(gen, airline, tmp_path):
    pack = shutil.copytree(airline.folder, tmp_path / "airline")
    gen("--domain", pack, "--k", 1, "--out", tmp_path / "run")
    quote = airline.clause["bags.no-removal"].quote
    (pack / "policy.md").write_text(airline.policy.replace(quote, f"Strictly so: {quote}"))
    relied = {task.id for task in open_run(tmp_path / "run").tasks() if "bags.no-removal" in task.violations}
    renamed = shutil.copytree(pack, tmp_path / "flights")
    assert "another name" in gen("fill", tmp_path / "run", "--domain", renamed).err
    done = gen("fill", tmp_path / "run", "--json")
    assert ("Changed clauses: bags.no-removal\n" in done.err, done.json["coverage"]) == (True, 1)
    assert Store(tmp_path / "run").withdrawn() == relied
