"""What programs and stored folders rely on. Add to these lists and fixtures; never change or remove."""

import inspect
import json
import shutil
from pathlib import Path

import pytest

import clausewalk
import clausewalk.pack

FORMAT_1 = Path(__file__).parent / "fixtures" / "format-1"
FORMAT_2 = Path(__file__).parent / "fixtures" / "format-2"
MODEL = "api_base max_concurrency cost_limit cache"
# The first parameter may be given by position.
PARAMETERS = {
    "generate": "domain policy n seed k coverage difficulty like out overwrite model judges min_score db "
    f"progress {MODEL}",
    "fill": f"run k clauses results n domain policy progress {MODEL}",
    "open_run": "path",
    "export": "run out format grade_talk confirmed domain progress",
    "split": f"policy model out overwrite {MODEL}",
    "init": "folder policy source",
    "audit": f"tasks domain policy db judges k min_coverage out progress {MODEL}",
    "calibrate": f"run domain judges other_policy tiers scores sample seed progress {MODEL}",
    "score": "results run domain db out progress",
    "vary": "run seed out domain overwrite progress",
    "review": "run sheet",
    "review_sheet": "run out tasks overwrite",
}
ADDED_PARAMETERS = {
    "generate": "domain terms random_terms",
    "score": "results min_pass baseline",
    "vary": "run twins terms random_terms",
    "evaluate": "run user_llm agent_llm agent trials split n api_base max_concurrency log fresh domain out "
    "min_pass baseline progress",
    "check": f"pack judges record sheet {MODEL}",
    "examples_sheet": "pack out overwrite",
    "compile": f"policy model out judges tools db overwrite progress {MODEL}",
}
FOR_PACKS = """Arguments Ask Call Context Customer Database Detour Domain Figure Ladder Person Purse Query Row
Scene ToolError Twist Unsuitable address aside changed_mind count day described drained false_claim if_refused
in_order listed money optimum person rule side_request sweep together tool twisted within_budget
all_at_once arithmetic demand_human insisting out_of_scope rules_in skip_confirmation superlative tools_in
Fact ambiguous claim in_passing pressure sentences term"""


@pytest.mark.parametrize(("name", "parameters"), [*PARAMETERS.items(), *ADDED_PARAMETERS.items()])
def test_a_public_function_keeps_its_parameters(name, parameters):
    first, *others = inspect.signature(getattr(clausewalk, name)).parameters
    promised_first, *promised = parameters.split()
    assert first == promised_first and set(others) >= set(promised)


def test_the_public_names_are_all_there():
    assert set(clausewalk.__all__) >= {*PARAMETERS, "Run", "ClausewalkError", "InputError", "ProviderError"}
    assert set(clausewalk.__all__) >= {*ADDED_PARAMETERS, "Chat", "Episode", "Grade"}
    assert set(clausewalk.pack.__all__) >= set(FOR_PACKS.split())
    for module in clausewalk, clausewalk.pack:
        assert all(hasattr(module, name) for name in module.__all__)


def test_a_run_of_format_1_opens_whole():
    run = clausewalk.open_run(FORMAT_1 / "run")
    tasks = list(run.tasks())
    assert [task.id for task in tasks] == [f"retail-easy-0-000{index}" for index in (0, 2, 3)]
    assert all(task.case and task.actions and task.rows["orders"] and task.expected for task in tasks)
    assert (run.summary.tasks, run.summary.k, len(run.summary.clauses)) == (3, 1, 32)
    assert run.task("1").id == "retail-easy-0-0001", "a rejected task is still there to read"


def test_a_run_of_format_1_can_be_exported_audited_and_filled(gen, tmp_path):
    run = shutil.copytree(FORMAT_1 / "run", tmp_path / "run")
    assert gen("export", run, "--confirmed", "--out", tmp_path / "export", "--json").json["tasks"] == 1
    assert gen("audit", run, "--out", tmp_path / "audit", "--json").json["findings"] == []
    assert gen("fill", run, "--json").json["coverage"] == 1.0
    assert (run / "tasks.jsonl").read_bytes().startswith((FORMAT_1 / "run" / "tasks.jsonl").read_bytes())


def test_a_pack_of_the_first_release_still_covers_its_policy(tmp_path):
    summary = clausewalk.generate(FORMAT_1 / "pack", n=20, out=tmp_path).summary
    assert (summary.tasks, summary.coverage, len(summary.clauses)) == (20, 1.0, 8)


@pytest.fixture
def project(tmp_path):
    """A data pack, a run of it under other terms, and that run's twins, away from where they were made."""
    return shutil.copytree(FORMAT_2, tmp_path / "project")


def holds(whole, part):
    """Whether everything in `part` is in `whole`, which may have more keys at any depth."""
    if isinstance(part, dict):
        return all(key in whole and holds(whole[key], value) for key, value in part.items())
    if isinstance(part, list):
        return len(whole) == len(part) and all(map(holds, whole, part))
    return whole == part


@pytest.mark.parametrize("name", ["run", "twins"])
def test_a_run_of_format_2_opens_whole(name):
    run = clausewalk.open_run(FORMAT_2 / name)
    stored = [json.loads(line) for line in (run.path / "tasks.jsonl").read_bytes().splitlines()]
    assert len(stored) == 3 and all(task["decisions"] for task in stored)
    assert holds([task.model_dump(mode="json") for task in run.tasks()], stored)
    assert (run.summary.terms["max_owed"], len(run.summary.clauses)) == (35, 11)


def test_twins_of_format_2_keep_their_sources():
    run, twins = clausewalk.open_run(FORMAT_2 / "run"), clausewalk.open_run(FORMAT_2 / "twins")
    for task, twin in zip(run.tasks(), twins.tasks(), strict=True):
        assert (twin.twin_of, twin.scenario) == (task.id, task.scenario)
        assert twin.contrast and twin.actions != task.actions


@pytest.mark.parametrize("name", ["run", "twins"])
def test_a_run_of_format_2_can_be_exported_audited_and_played(gen, project, name):
    run = clausewalk.open_run(project / name)
    assert gen("export", run.path, "--out", project / "export", "--json").json["tasks"] == 3
    audit = gen("audit", run.path, "--out", project / "audit", "--json").json
    assert (audit["findings"], audit["replayed"]) == ([], 3)
    for task in run.tasks():
        episode = run.episode(task.id)
        assert "more than $35" in episode.policy and episode.grade().reward == 0
        for call in task.actions:
            episode.call(call.name, call.arguments)
        episode.say(" and ".join(task.statements))
        assert episode.grade().strict == 1


def test_a_run_of_format_2_can_be_filled(gen, project):
    filled = gen("fill", project / "run", "--json").json
    assert (filled["coverage"], filled["terms"]["max_owed"]) == (1.0, 35)
    stored = (FORMAT_2 / "run" / "tasks.jsonl").read_bytes()
    assert (project / "run" / "tasks.jsonl").read_bytes().startswith(stored)
    assert (project / "run" / "verdicts.jsonl").read_bytes() == b"", "no task was set aside"


def test_a_data_pack_of_format_1_still_meets_its_examples():
    result = clausewalk.check(FORMAT_2 / "pack")
    assert not result.errors and sum(result.examples.values()) == 29
