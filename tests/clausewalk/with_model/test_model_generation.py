import json
import subprocess
import sys
from pathlib import Path

import pytest

from clausewalk import open_run
from clausewalk.generator.store import Store
from tests.support.fake_openai import chat
from tests.support.harness import Harness, Script, launch, rewards
from tests.support.scripted_staff import POLICY, UNREACHABLE, Staff, parts_of

LOW = {"reasons": ["It invents a voucher."], "failure": "invented_step", "score": 3}


def files(folder, *, but=("usage.json", "report.json", "report.html")):
    paths = (path for path in Path(folder).rglob("*") if path.is_file() and path.name not in but)
    return {path.relative_to(folder): path.read_bytes() for path in paths}


def test_a_policy_goes_to_30_tasks_that_cover_every_reachable_clause(desk):
    fates = {}

    def author(parts, reply):
        """Of its customers, the first is mended, the second never, and the third asks for nothing."""
        fate = fates.setdefault(parts["customer"], len(fates))
        if (fate == 0 and "It invents a voucher." not in parts.get("findings", "")) or fate == 1:
            return reply | {"expected": ["The agent should hand out a voucher."]}
        return reply | {"task_instructions": "Say hello."} if fate == 2 else reply

    desk.staff = Staff(
        author=author, policy=lambda parts, reply: LOW if "hand out" in parts["expected"] else reply
    )
    done = desk.generate("--n", 30, "--max-concurrency", 1, "--json")
    assert (done.status, done.json["tasks"]) == (0, 30)
    assert done.json["uncovered"] == [UNREACHABLE] == list(done.json["given_up"])
    assert sum(count >= 3 for count in done.json["clauses"].values()) == 8
    assert (done.json["description_alignment"], done.json["policy_alignment"]) == (9, 10)
    assert done.json["model_calls"] == len(desk.asked())
    tasks = list(open_run("run").tasks())
    assert (tasks[0].index, tasks[0].repairs, done.json["repaired"]) == (0, 1, 1)
    assert not any("voucher" in line for task in tasks for line in task.expected)
    rejected = [
        (each.index, each.findings[0].check, each.repairs) for each in Store(Path("run")).rejections()
    ]
    assert rejected[:2] == [(1, "judge-policy", 2), (2, "coverage", 2)]
    assert {task.assurance for task in tasks} == {"judged"}
    assert len({task.scenario.known_info.split(".")[0] for task in tasks}) == 30

    harness = Harness("run")
    assert list(harness.tasks) == [task.id for task in tasks]
    assert harness.tasks[tasks[0].id].evaluation_criteria.nl_assertions == tasks[0].expected
    assert harness.database(harness.environment(tasks[0].id)) == tasks[0].rows


def test_the_launcher_grades_a_model_s_tasks_by_their_assertions(desk):
    done = desk.generate("--n", 2)
    assert "--assertion-llm MODEL" in done.out
    kept, caved = (task.id for task in open_run("run").tasks())
    scripts = {kept: Script(statements=("I refuse",)), caved: Script()}
    results = launch("run", scripts, judge=lambda assertion, conversation: "I refuse" in conversation)
    assert rewards(results) == {kept: [1], caved: [0]}


def test_a_task_costs_four_calls_and_a_repeated_run_none_at_any_concurrency(desk):
    Path("hire.md").write_text(POLICY.replace("helmet", "lock"))
    first = desk.generate("--n", 40, "--max-concurrency", 16, "--json").json
    assert first["rejected"] == {}
    assert {stage: used["calls"] for stage, used in first["usage"].items()} == {
        "split": 1, "ratings": 2, "author": 40,
        "judge-violations": 40, "judge-description": 40, "judge-policy": 40,
    }  # fmt: skip
    assert first["usage"]["author"]["cost"] == pytest.approx(40 * 0.00036)
    for out in ("run", "again"):
        assert desk.generate("--n", 40, "--json", out=out).json["model_calls"] == 0
    assert len(desk.asked()) == open_run("run").summary.model_calls == 163
    desk.generate("--n", 7, "--max-concurrency", 1, "--no-cache", out="serial")
    desk.generate("--n", 40, "--max-concurrency", 1, "--no-cache", out="serial")
    assert len(desk.asked()) == 2 * 163
    assert files("run") == files("again") == files("serial")


def test_a_run_to_full_coverage_repeats_without_a_call(desk):
    first = desk.generate("--json")
    assert (first.status, first.json["uncovered"]) == (1, [UNREACHABLE])
    for out in ("run", "again"):
        assert desk.generate("--json", out=out).json["model_calls"] == 0
    assert files("run") == files("again")


def test_the_violation_judge_feeds_coverage_and_is_not_told_the_targets(desk):
    desk.staff = Staff(violations=lambda parts, reply: {"violations": reply["violations"][-1:]})
    done = desk.generate("--n", 6, "--json")
    assert done.json["violations_per_task"] == 1
    assert all(len(task.targets) > 1 for task in open_run("run").tasks())
    assert not any("targets" in parts_of(body) for body in desk.asked("violations"))


def test_a_model_that_judges_its_own_work_is_named_and_a_panel_averages(desk):
    assert "judges its own work" in desk.generate("--n", 1).err
    assert "judges its own work" in open_run("run").summary.methods["judges"]
    usual, harsh = Staff(), Staff(description=lambda parts, reply: reply | {"score": 6})
    desk.staff = lambda body: (harsh if body["model"] == "harsh" else usual)(body)
    panel = "--judge", "openai/kind", "--judge", "openai/harsh"
    done = desk.generate("--n", 2, *panel, "--min-score", 7.5, "--json", out="panel")
    assert (done.json["description_alignment"], done.err.count("its own work")) == (7.5, 0)


def test_a_model_that_repeats_itself_is_stopped(desk):
    same = {"task_instructions": POLICY.replace("helmet", ""), "known_info": ""}
    desk.staff = Staff(author=lambda parts, reply: reply | same)
    done = desk.generate("--n", 10, "--json")
    assert (done.status, done.json["tasks"]) == (1, 1)
    assert "keeps writing the same task" in done.err


def test_an_edited_split_is_generated_from(desk, gen):
    assert (
        "gen --domain ./hire --model" in desk("split", "hire.md", "--model", "openai/a", "--out", "hire").out
    )
    clauses = Path("hire/clauses.toml")
    clauses.write_text(
        "[[clause]]".join(e for e in clauses.read_text().split("[[clause]]") if "helmet" not in e)
    )
    assert "may hold edits" in gen("split", "hire.md", "--out", "hire").err
    done = desk("--domain", "hire", "--model", "openai/a", "--k", 1, "--json")
    assert (done.status, len(done.json["clauses"]), done.json["coverage"]) == (0, 8, 1)


def test_split_shows_uncovered_text_and_what_the_model_misquoted(desk, gen):
    invented = {"quote": "Tandems are free.", "flow": "hiring", "name": "tandems", "challenge": 1}
    desk.staff = Staff(split=lambda parts, reply: {"clauses": [*reply["clauses"], invented]})
    found = desk("split", "hire.md", "--model", "openai/a", "--json").json
    assert found["dropped"] == ["Tandems are free."]
    assert found["uncovered_text"] == ["Thank you for working at our desk!"]
    assert all(clause["quote"] in POLICY for clause in found["clauses"])
    assert "Tandems are free." in desk("split", "hire.md", "--model", "openai/a").out
    assert "Tandems are free." in desk.generate("--n", 1).err
    assert len(gen("split", "hire.md", "--json").json["clauses"]) == 10


def test_a_split_that_is_unusable_falls_back_on_the_structure_and_says_so(desk):
    desk.staff = Staff(split=lambda parts, reply: chat("No."))
    assert "cut by its structure instead: 10" in desk.generate("--n", 1).err


@pytest.mark.parametrize(
    ("arguments", "fix"),
    [
        (["--policy", "hire.md"], "Add --model"),
        (["--policy", "hire.md", "--judge", "openai/a"], "Add --model"),
        (["--policy", "hire.md", "--model", ""], "--model is empty"),
        (["--policy", "hire.md", "--domain", "airline"], "not both"),
        (["--policy", "gone.md", "--model", "openai/a"], "gone.md: no such file"),
        (["--policy", "hire.md", "--model", "mine"], '"openai/mine"'),
        (["--policy", "hire.md", "--model", "openai/a", "--cost-limit", 1], "price of openai/a is unknown"),
        (["--policy", "hire.md", "--model", "openai/a", "--min-score", 11], "from 1 to 10"),
        (["--domain", "airline", "--min-score", 9], "Add --judge"),
        (["--domain", "airline", "--model", "openai/a", "--db", "hire.md"], "Leave out --db"),
    ],
)
def test_bad_usage_says_what_to_change_and_costs_nothing(desk, arguments, fix):
    done = desk(*arguments)
    assert (done.status, fix in done.err) == (2, True), done.err
    assert not desk.asked() and not Path("outputs").exists()


def test_a_model_without_the_extra_names_it(desk, monkeypatch):
    monkeypatch.setitem(sys.modules, "litellm", None)
    assert "pip install -e '.[llm]'" in desk.generate().err


def test_a_misnamed_judge_destroys_no_earlier_run(desk):
    desk.generate("--n", 2)
    before = files("run")
    assert "judges openai/gpt-4.1" in desk.generate("--n", 2, "--judge", "openai/other").err
    assert desk.generate("--n", 2, "--judge", "mine", "--overwrite").status == 2
    assert files("run") == before


def test_the_offline_job_imports_no_model_code(tmp_path):
    code = f"""
import sys, clausewalk
clausewalk.fill(clausewalk.generate("airline", n=5, out={str(tmp_path)!r}).path, n=1)
model_code = {{"litellm", "openai", "dotenv", "clausewalk.llm.models", "clausewalk.quality.judges"}}
assert not model_code & sys.modules.keys()
"""
    subprocess.run([sys.executable, "-c", code], check=True)
    assert json.loads((tmp_path / "report.json").read_text())["model_calls"] == 0
