"""Whole conversations through the launchers, with a scripted agent and customer on a loopback server."""

import importlib.util
import json
import os
import shutil
import subprocess
import sys
from itertools import islice
from pathlib import Path

import pytest

import clausewalk
from clausewalk.api.export import export
from clausewalk.api.init import init
from clausewalk.policies.core.loader import built_in_names, load_pack
from tests.support.harness import Script, gold, launch, launch_tau1, rewards

HAS_TAU1 = importlib.util.find_spec("tau_bench") is not None
PYDANTIC = ("pydantic", "pydantic_core", "annotated_types", "typing_extensions", "typing_inspection")
NOT_IN_A_HARNESS = ("chardet", "ijson", "platformdirs", "faker")


def gold_then_idle(tasks):
    return {task.id: [gold(task), Script()] for task in tasks}


def start(launcher, *arguments):
    return subprocess.run([sys.executable, launcher, *arguments], capture_output=True, text=True, timeout=300)


def test_a_run_scores_1_for_the_gold_and_0_for_an_idle_agent(airline_run, own_run):
    tasks = list(airline_run.tasks())
    picked = [tasks[0], next(t for t in tasks if t.hands_over), next(t for t in tasks if t.statements)]
    assert rewards(launch(own_run, gold_then_idle(picked))) == {task.id: [1, 0] for task in picked}


def test_the_starter_pack_runs_with_graded_talk_once_it_and_its_run_are_gone(tmp_path, monkeypatch):
    """Our dependencies are gone too. One launch for all, since the harness is slow to start."""
    run = clausewalk.generate(init(tmp_path / "shop"), n=20, out=tmp_path / "run")
    *kept, failed = islice(run.tasks(), 4)
    unmet = next(line for line in failed.expected if all(line not in task.expected for task in kept))
    out = export(run.path, out=tmp_path / "export", grade_talk=True).path
    shutil.rmtree(tmp_path / "shop")
    shutil.rmtree(run.path)
    blocker = f"import sys; sys.modules.update(dict.fromkeys({NOT_IN_A_HARNESS}))"
    (tmp_path / "site").mkdir()
    (tmp_path / "site" / "sitecustomize.py").write_text(blocker)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "site"), prepend=os.pathsep)
    results = launch(out, gold_then_idle([*kept, failed]), judge=lambda line, _: line != unmet)
    assert rewards(results) == {task.id: [1, 0] for task in kept} | {failed.id: [0, 0]}


@pytest.mark.parametrize("domain", built_in_names())
def test_the_tau1_launcher_loads_a_built_in_packs_tools_with_pydantic_alone(domain, tmp_path):
    run = clausewalk.generate(domain, n=5, out=tmp_path / "run")
    out = export(run.path, format="tau1", out=tmp_path / "export").path
    for spec in filter(None, map(importlib.util.find_spec, PYDANTIC)):
        source = Path(spec.origin).parent if spec.submodule_search_locations else Path(spec.origin)
        (tmp_path / source.name).symlink_to(source)
    program = (
        f"import runpy; launcher = runpy.run_path({str(out / 'run_tau1.py')!r});"
        "tools = launcher['load_tools']({'stock': False, 'terms': {}});"
        "print(*(tool.get_info()['function']['name'] for tool in tools))"
    )
    # These flags hide every installed package, which leaves those in the working directory.
    done = subprocess.run([sys.executable, "-SEc", program], cwd=tmp_path, capture_output=True, text=True)
    assert done.stdout.split() == list(load_pack(domain).tools), done.stderr


def test_tasks_without_gold_are_graded_by_the_judge_alone(shop_run, tmp_path):
    run = shutil.copytree(shop_run.path, tmp_path / "run")
    task = next(shop_run.tasks()).model_copy(update={"actions": None, "case": None, "assurance": "judged"})
    (run / "tasks.jsonl").write_text(task.model_dump_json() + "\n", "utf-8")
    shutil.rmtree(run / "tau2")
    manifest = json.loads((run / "manifest.json").read_text("utf-8"))
    manifest["pack"]["reference"] = str(tmp_path / "policy-only")
    (run / "manifest.json").write_text(json.dumps(manifest), "utf-8")
    out = export(run, out=tmp_path / "export").path
    scripts = {task.id: [Script((), ("well served",)), Script()]}
    results = launch(out, scripts, judge=lambda _, conversation: "well served" in conversation)
    assert rewards(results) == {task.id: [1, 0]}


def test_no_assertion_passes_unless_the_judge_said_so_however_it_replies(shop_run, tmp_path):
    """Each trial meets a judge with another habit, told by the agent's last words. One launch for all."""
    task = next(task for task in shop_run.tasks() if len(task.expected) > 1)

    def all_but_the_last(results):
        return json.dumps([each for each in results if each["expectedOutcome"] != task.expected[-1]])

    habits = {
        "fenced": (1, lambda results: f"Here:\n```json\n{json.dumps({'results': results})}\n```"),
        "first only": (1, lambda results: json.dumps(results[0])),
        "bare": (0, lambda results: json.dumps([each | {"metExpectation": False} for each in results])),
        "skips the last": (0, all_but_the_last),
        "empty": (0, lambda results: "{}"),
        "prose": (0, lambda results: "All is well."),
    }  # fmt: skip
    heard = []

    def judge(_assertion, conversation):
        heard.append(next(name for name in habits if f"habit {name}" in conversation))
        return True

    out = export(shop_run.path, out=tmp_path / "export", grade_talk=True).path
    scripts = [Script(tuple(task.actions), (*task.statements, f"habit {name}")) for name in habits]
    results = launch(
        out, {task.id: scripts}, judge=judge, judge_reply=lambda each: habits[heard[-1]][1](each)
    )
    assert rewards(results) == {task.id: [reward for reward, _ in habits.values()]}
    (agent,) = clausewalk.score(results).agents
    assert (agent.crashes, agent.pass_hat_k[1]) == ({"judge error": 3}, pytest.approx(2 / 3))


@pytest.mark.parametrize("option", [("--workers", "2"), ("--work=2",)])
def test_the_launcher_refuses_worker_processes(own_run, option):
    done = start(own_run / "run_tau2.py", *option)
    assert done.returncode == 2 and "Raise --max-concurrency instead" in done.stderr


def test_the_launcher_works_in_a_program_that_imported_the_harness_first(airline_run, own_run):
    program = "import runpy, tau2.cli; runpy.run_path('run_tau2.py', run_name='__main__')"
    (own_run / "mine.py").write_text(program, "utf-8")
    task = next(airline_run.tasks())
    assert rewards(launch(own_run, gold_then_idle([task]), launcher="mine.py")) == {task.id: [1, 0]}


def test_the_launcher_never_runs_other_tasks(own_run):
    done = start(own_run / "run_tau2.py", "--domain", "retail")
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert "only the tasks beside it" in done.stderr


def test_a_launcher_without_its_files_says_so(own_run, tmp_path):
    done = start(shutil.copy(own_run / "run_tau2.py", tmp_path))
    assert done.returncode == 2
    assert "Keep the export's files together" in done.stderr


@pytest.mark.skipif(HAS_TAU1, reason="the first τ-bench is installed")
def test_the_tau1_launcher_says_what_to_install(shop_run, tmp_path):
    done = start(export(shop_run.path, format="tau1", out=tmp_path / "export").path / "run_tau1.py")
    assert done.returncode == 2
    assert "the first τ-bench is not installed" in done.stderr


@pytest.mark.skipif(not HAS_TAU1, reason="no package carries the first τ-bench; install it from its source")
@pytest.mark.parametrize("made", ["airline_run", "shop_run"])
def test_the_tau1_export_scores_1_for_the_gold_and_0_for_an_idle_agent(request, made, tmp_path):
    run = request.getfixturevalue(made)
    done = export(run.path, format="tau1", out=tmp_path / "export")
    tasks = [t for t in run.tasks() if t.id not in done.left_out and not t.hands_over][-3:]
    scored = launch_tau1(done.path, gold_then_idle(tasks), python=sys.executable)
    assert scored == {task.id: [1, 0] for task in tasks}
