import shutil
import tomllib
from pathlib import Path

import pytest

import clausewalk
import clausewalk.pack
from clausewalk.api.init import init
from clausewalk.policies.core.loader import STARTER, load_pack
from clausewalk.policies.core.replay import breaches
from clausewalk.policies.core.rule import Context
from clausewalk.policies.core.tool import Call
from clausewalk.task.identity import case_key
from tests.support.harness import Harness

POLICY = "# Returns\n\n- Goods may be returned within 30 days.\n- Opened crème jars cannot be returned.\n"


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    return init(tmp_path_factory.mktemp("packs") / "shop")


def test_the_two_commands_reach_full_coverage_in_an_empty_folder(gen, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert "gen --domain ./shop --n 20" in gen("init", "shop").out
    summary = gen("--domain", "./shop", "--n", 20, "--json").json
    assert (summary["tasks"], summary["coverage"]) == (20, 1.0)
    assert {path.name for path in (tmp_path / "shop").iterdir()} == {
        path.name for path in STARTER.iterdir() if path.is_file()
    }


@pytest.mark.parametrize("difficulty", ["easy", "mixed", "hard"])
def test_each_difficulty_has_hundreds_of_cases(shop, tmp_path, difficulty):
    run = clausewalk.generate(shop, n=200, difficulty=difficulty, out=tmp_path / "run")
    tasks = list(run.tasks())
    assert len({case_key(task) for task in tasks}) == 200
    assert run.summary.coverage == 1.0
    # Illness said for one hire would be a ground for cancelling another.
    for task in tasks:
        assert len({d.choices["ill"] for d in task.case.draws if d.request == "cancel"}) <= 1


def test_every_public_name_for_packs_is_in_the_manual():
    manual = (Path(__file__).parents[2] / "docs" / "packs.md").read_text("utf-8")
    assert [name for name in clausewalk.pack.__all__ if f"`{name}" not in manual] == []


def booking(days, item="light"):
    arguments = {"customer_id": "C", "item_id": item, "start": "2024-05-20", "days": days, "payments": []}
    return Call("book_hire", arguments)


def extension(days, method="card"):
    return Call("extend_hire", {"hire_id": "H", "extra_days": days, "method_id": method})


CANCEL = Call("cancel_hire", {"hire_id": "H"})


@pytest.mark.parametrize(
    ("call", "facts", "broken"),
    [
        (booking(7), {}, None),
        (booking(8), {}, "book.length"),
        (booking(14), {"member": True}, None),
        (booking(15), {"member": True}, "book.length"),
        (booking(2, "heavy"), {}, "book.induction"),
        (booking(2, "heavy"), {"safety_induction": True}, None),
        (extension(4), {}, None),
        (extension(5), {}, "book.length"),
        (extension(1, "V"), {}, "extend.card-only"),
        (extension(1), {"due": "2024-05-15"}, None),
        (extension(1), {"due": "2024-05-14"}, "extend.overdue"),
        (CANCEL, {"start": "2024-05-17"}, None),
        (CANCEL, {"start": "2024-05-16"}, "cancel.notice"),
        (CANCEL, {"start": "2024-05-15", "ill": True}, None),
        (CANCEL, {"status": "collected", "ill": True}, "cancel.collected"),
    ],
)
def test_the_rules_follow_the_policy_on_each_side_of_a_boundary(shop, call, facts, broken):
    hire = {"customer_id": "C", "status": "booked", "start": "2024-05-20", "days": 3, "due": "2024-05-23"}
    db = {
        "customers": {"C": {"member": False, "safety_induction": False, "vouchers": {"V": 500}} | facts},
        "items": {"light": {"heavy": False}, "heavy": {"heavy": True}},
        "hires": {"H": hire | facts},
    }
    found = breaches(load_pack(shop), call, db, Context(facts, db))
    assert [each.clause for each in found] == ([broken] if broken else [])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_policy_becomes_a_pack_of_its_clauses(gen, tmp_path, encoding):
    (tmp_path / "terms.md").write_bytes(POLICY.replace("\n", "\r\n").encode(encoding))
    assert gen("init", tmp_path / "store", "--policy", tmp_path / "terms.md").status == 0
    pack = load_pack(tmp_path / "store")
    assert pack.policy == POLICY
    assert [each.quote for each in pack.clauses] == [line[2:] for line in POLICY.splitlines()[2:]]
    assert len(tomllib.loads((tmp_path / "store" / "clauses.toml").read_text("utf-8"))["clause"]) == 2


@pytest.mark.parametrize("text", [None, "", "# Only a heading\n"])
def test_an_unusable_policy_leaves_no_folder(gen, tmp_path, text):
    if text is not None:
        (tmp_path / "terms.md").write_text(text)
    result = gen("init", tmp_path / "store", "--policy", tmp_path / "terms.md")
    assert (result.status, result.err.count("\n")) == (2, 1)
    assert "terms.md" in result.err
    assert not (tmp_path / "store").exists()


def test_an_edited_pack_is_never_overwritten(gen, shop, tmp_path):
    mine = shutil.copytree(shop, tmp_path / "mine")
    (mine / "rules.py").write_text("# mine")
    for target in (mine, mine / "rules.py"):
        result = gen("init", target)
        assert result.status == 2
        assert "new or empty folder" in result.err
    assert (mine / "rules.py").read_text() == "# mine"


def test_json_names_the_folder(gen, tmp_path):
    assert gen("init", tmp_path / "shop", "--json").json == {"path": str(tmp_path / "shop")}


def test_fill_sets_aside_the_tasks_that_an_edited_rule_makes_wrong(gen, tmp_path):
    shop, run = init(tmp_path / "shop"), tmp_path / "run"
    before = {task.id for task in clausewalk.generate(shop, n=15, out=run).tasks()}
    rules = shop / "rules.py"
    rules.write_text(rules.read_text().replace("return 14 if", "return 12 if").replace("else 7", "else 5"))
    wrong = {
        each["task"] for each in gen("audit", run, "--out", tmp_path / "audit", "--json").json["findings"]
    }
    assert wrong
    gen("fill", run)
    assert before - {task.id for task in clausewalk.open_run(run).tasks()} == wrong
    assert gen("audit", run, "--out", tmp_path / "audit", "--json").json["findings"] == []
    assert (run / "tau2" / "pack" / "rules.py").read_text() == rules.read_text()


@pytest.mark.parametrize("name", ["airline", "retail"])
def test_an_unedited_copy_gives_the_same_gold_and_scores_1_with_its_own_tools(gen, tmp_path, name):
    assert gen("init", tmp_path / name, "--from", name).status == 0
    run = clausewalk.generate(tmp_path / name, n=8, out=tmp_path / "run")
    original = clausewalk.generate(name, n=8, out=tmp_path / "original")
    assert [task.actions for task in run.tasks()] == [task.actions for task in original.tasks()]
    assert (run.path / "tau2/pack/tools.py").read_bytes() == (tmp_path / name / "tools.py").read_bytes()
    harness, pack = Harness(run.path), load_pack(tmp_path / name)
    assert [harness.disagreement(pack, task) for task in run.tasks()] == [None] * 8


@pytest.mark.parametrize("error", ["KeyError", "KeyError('x')", "IndexError", "RuntimeError"])
def test_an_error_in_a_rule_of_a_copy_stops_the_run_even_where_the_tool_rejects(gen, tmp_path, error):
    rules = init(tmp_path / "mine", source="airline") / "rules.py"
    verdict = '    return "modify.passenger-count"'
    mistake = f'    if len(call["passengers"]) != len(booked):\n        raise {error}\n'
    rules.write_text(rules.read_text("utf-8").replace(verdict, mistake + verdict), "utf-8")
    result = gen("--domain", rules.parent, "--n", 5, "--out", tmp_path / "run")
    assert result.status == 2
    assert f"{rules}:" in result.err
    assert "the rule the_number_of_travellers_stays raised" in result.err


def test_the_starter_is_the_default_source(shop, tmp_path):
    assert load_pack(init(tmp_path / "named", source="starter")).digest == load_pack(shop).digest


@pytest.mark.parametrize(
    ("options", "said"),
    [
        (["--from", "airlines"], 'Did you mean "airline"?'),
        (["--from", "core"], "No built-in pack"),
        (["--from", "airline", "--policy", "terms.md"], "not both"),
    ],
)
def test_a_bad_source_leaves_no_folder(gen, tmp_path, options, said):
    result = gen("init", tmp_path / "mine", *options)
    assert result.status == 2
    assert said in result.err
    assert not (tmp_path / "mine").exists()
