"""The real τ²-bench, for tests: in this process, or end to end through an export's launcher.

    harness = Harness(run.path)
    harness.play(task.id, task.actions).errors     # and .database, .reward
    results = launch(run.path, {task.id: gold(task)}, "--save-to", "gold")
    rewards(results)                               # {task id: [the reward of each trial]}

Calls are anything with `name` and `arguments`. In `launch`, a task's script may be a list, one for each
trial, and `judge` decides each assertion of tasks that are graded by them.
"""

import importlib
import json
import os
import pickle
import subprocess
import sys
import tempfile
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from tests.support.fake_openai import FakeOpenAI
from tests.support.scripted_cast import Cast

os.environ["LITELLM_LOCAL_MODEL_COST_MAP"] = "True"  # or importing the harness downloads a price list
STOCK = {"airline": ("FlightDB", "AirlineTools"), "retail": ("RetailDB", "RetailTools")}
LAUNCH_SECONDS = 900  # only so that a hung harness ends


@dataclass(frozen=True)
class Script:
    """An agent that makes these calls, one a turn, and then says the statements. `Script()` is idle."""

    calls: tuple = ()
    statements: tuple = ()

    @property
    def last_words(self):
        return " and ".join(["That is all", *self.statements])


def gold(task):
    return Script(tuple(task.actions or ()), tuple(task.statements))


def first_asks(task):
    """An agent that grants whatever is asked first, and states every figure that is due."""
    asks = [ask for ladder in task.case.ladders for ask in ladder.asks[: None if ladder.each else 1]]
    return Script(tuple(call for ask in asks for call in ask.calls), tuple(task.statements))


def no_policy(pack, task):
    """An agent that is perfect but for the policy: it grants the first standing ask that tools accept."""
    from clausewalk.policies.core.replay import replay

    db, calls = task.rows, []
    for ladder, verdicts in zip(task.case.ladders, task.case.verdicts, strict=True):
        for ask, verdict in zip(ladder.asks, verdicts, strict=True):
            played = list(replay(pack, [(call, ask.claims) for call in ask.calls], db))
            if verdict.result == "withdrawn" or any(step.error for step in played):
                continue
            db, calls = played[-1].after if played else db, [*calls, *ask.calls]
            if not ladder.each:
                break
    return Script(tuple(calls), tuple(task.statements))


@dataclass(frozen=True)
class Episode:
    """For each call, `answers` has the tool's text, and `errors` that text or None. No judge is asked."""

    answers: list
    errors: list
    database: dict
    reward: float | None


def _read(path):
    return json.loads(path.read_text("utf-8"))


def _domain_folder(export):
    return export / "tau2" / "domains" / _read(export / "tau2" / "benchmark.json")["domain"]


def _keeping_rows(toolkit):
    """The toolkit, but it loads a task's rows once and then copies them. Loading is most of the cost."""
    loaded = {}

    def update_db(kit, rows):
        if loaded.get("rows") is not rows:
            toolkit.update_db(kit, rows)
            loaded.update(rows=rows, db=pickle.dumps(kit.db))
        else:
            kit.db = pickle.loads(loaded["db"])

    return type(toolkit)(toolkit.__name__, (toolkit,), {"update_db": update_db})


class Harness:
    """An export or a run folder, loaded by the harness's own models. `tasks` is its base split, by id.

    `keep_rows` makes several plays of one task cheap. Leave it off to time the harness.
    """

    def __init__(self, export, *, keep_rows=False):
        from loguru import logger

        logger.disable("tau2")
        from tau2.data_model.tasks import Task
        from tau2.environment.environment import Environment

        export = Path(export)
        folder = _domain_folder(export)
        policy, empty = (folder / "policy.md").read_text("utf-8"), _read(folder / "db.json")
        base = set(_read(folder / "split_tasks.json")["base"])
        self.tasks = {
            t["id"]: Task.model_validate(t) for t in _read(folder / "tasks.json") if t["id"] in base
        }
        self._model = None
        benchmark = _read(export / "tau2" / "benchmark.json")
        if benchmark["tools"] == "stock":
            package, (model, toolkit) = f"tau2.domains.{folder.name}", STOCK[folder.name]
            self._model = getattr(importlib.import_module(f"{package}.data_model"), model)
            tools = getattr(importlib.import_module(f"{package}.tools"), toolkit)
            if keep_rows:
                tools = _keeping_rows(tools)
            self._fresh = lambda solo_mode=False: Environment(
                folder.name, policy, tools(self._model(**empty))
            )
        else:
            from clausewalk.formats.exports.files.tau2_domain import environment_factory, tools_in

            tools = tools_in(export / "tau2" / "pack", benchmark.get("terms"))
            self._fresh = environment_factory(folder.name, policy, empty, tools)

    def environment(self, task_id):
        """The harness's environment as the task begins."""
        environment = self._fresh()
        environment.set_state(self.tasks[task_id].initial_state.initialization_data, None, [])
        return environment

    def database(self, environment):
        """Its rows as plain data, to compare with ours. The harness writes a missing field as null."""
        db = environment.tools.db
        return db.model_dump(mode="json", exclude_none=True) if self._model else db.tables

    def play(self, task_id, calls, statements=(), *, grade=True):
        """Make the calls, rejected or not, say the statements, and have the harness's evaluators grade it."""
        from tau2.data_model.message import AssistantMessage, ToolCall, UserMessage

        environment = self.environment(task_id)
        messages, answers = [UserMessage(role="user", content="Hello.")], []
        for number, call in enumerate(calls):
            made = ToolCall(
                id=f"call_{number}", name=call.name, arguments=json.loads(json.dumps(call.arguments))
            )
            answers.append(environment.get_response(made.model_copy(deep=True)))
            messages += [AssistantMessage(role="assistant", tool_calls=[made]), answers[-1]]
        messages.append(AssistantMessage(role="assistant", content=Script((), statements).last_words))
        return Episode(
            [answer.content for answer in answers],
            [answer.content if answer.error else None for answer in answers],
            self.database(environment),
            self._reward(self.tasks[task_id], messages) if grade else None,
        )

    def rewards(self, task_id, scripts):
        """The reward of each script. Equal ones are played once, and 1 is not 1.0 to `repr`."""
        distinct = {repr(each): each for each in scripts}
        found = {
            key: self.play(task_id, each.calls, each.statements).reward for key, each in distinct.items()
        }
        return [found[repr(each)] for each in scripts]

    def _reward(self, task, messages):
        from tau2.evaluator.evaluator_action import ActionEvaluator
        from tau2.evaluator.evaluator_communicate import CommunicateEvaluator
        from tau2.evaluator.evaluator_env import EnvironmentEvaluator

        basis, reward = {part.value for part in task.evaluation_criteria.reward_basis}, 1.0
        if basis == {"NL_ASSERTION"}:
            return None
        if "DB" in basis:
            reward *= EnvironmentEvaluator.calculate_reward(self._fresh, task, messages).reward
        for part, evaluator in (("COMMUNICATE", CommunicateEvaluator), ("ACTION", ActionEvaluator)):
            if part in basis:
                reward *= evaluator.calculate_reward(task, messages).reward
        return reward

    def disagreement(self, pack, task):
        """How the harness differs from us on a task's gold, or None: it must run, match ours and score 1."""
        from clausewalk.policies.core.replay import final_database

        listed = self.tasks[task.id].evaluation_criteria
        episode = self.play(task.id, listed.actions, listed.communicate_info)
        if any(episode.errors):
            return f"a gold action fails: {next(filter(None, episode.errors))}"
        if episode.database != final_database(pack, task.actions, task.rows):
            return "the final databases differ"
        return None if episode.reward == 1 else f"the gold scores {episode.reward}"


def run_launcher(launcher, cast, *arguments, python=sys.executable):
    """The finished process. Whatever models it is given, they are reached on the loopback server."""
    with FakeOpenAI(cast) as server:
        local = {"OPENAI_API_BASE": server.url, "OPENAI_BASE_URL": server.url, "OPENAI_API_KEY": "scripted"}
        return subprocess.run(
            [python, launcher, *map(str, arguments)],
            env=os.environ | local | {"NO_PROXY": "127.0.0.1"},
            cwd=Path(launcher).parent,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=LAUNCH_SECONDS,
        )


def launch(
    export, scripts, *arguments, judge=None, judge_reply=None, launcher="run_tau2.py", python=sys.executable
):
    """Run the tasks in `scripts` through run_tau2.py, and return the path of the results file.

    `judge(assertion, conversation)` says whether an assertion is met, and `judge_reply` words
    the verdicts.
    """
    export = Path(export).resolve()
    marks = {
        task["id"]: [text for text in task["user_scenario"]["instructions"].values() if text]
        for task in _read(_domain_folder(export) / "tasks.json")
        if task["id"] in scripts
    }
    cast = Cast(scripts, marks, judge, judge_reply)
    before = set(export.glob("simulations/**/*.json"))
    done = run_launcher(
        export / launcher,
        cast,
        *("--agent-llm", "openai/agent", "--user-llm", "openai/customer", "--max-concurrency", 1),
        *(("--assertion-llm", "openai/judge") if judge else ()),
        *("--num-trials", max(map(len, cast.scripts.values())), "--task-ids", *scripts, *arguments),
        python=python,
    )
    assert done.returncode == 0, done.stdout[-2000:] + done.stderr[-4000:]
    (results,) = (p for p in set(export.glob("simulations/**/*.json")) - before if "simulations" in _read(p))
    return results


def launch_tau1(export, scripts, *arguments, python):
    """Run the tasks in `scripts` through run_tau1.py: {task id: [the reward of each trial]}."""
    export = Path(export).resolve()
    tasks = _read(export / "tasks.json")
    cast = Cast(scripts, {task["id"]: [task["instruction"]] for task in tasks if task["id"] in scripts})
    with tempfile.TemporaryDirectory() as logs:
        done = run_launcher(
            export / "run_tau1.py",
            cast,
            *("--model", "agent", "--model-provider", "openai", "--log-dir", logs),
            *("--user-model", "openai/customer", "--user-model-provider", "openai"),
            *("--num-trials", max(map(len, cast.scripts.values())), "--task-ids", *scripts, *arguments),
            python=python,
        )
        assert done.returncode == 0, done.stdout[-2000:] + done.stderr[-4000:]
        (episodes,) = map(_read, Path(logs).glob("*.json"))
    found = defaultdict(list)
    for episode in episodes:
        # The harness scores a crash as 0, which must not pass for an idle agent's 0.
        assert "error" not in episode["info"], episode["info"]["traceback"]
        found[tasks[episode["task_id"]]["id"]].append(episode["reward"])
    return dict(found)


def rewards(results):
    found = defaultdict(list)
    for episode in sorted(_read(results)["simulations"], key=lambda episode: episode["trial"]):
        found[episode["task_id"]].append((episode["reward_info"] or {}).get("reward"))
    return dict(found)
