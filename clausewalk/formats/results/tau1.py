"""Trajectories of the first τ-bench: a list of trials, which records little about the run."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from pydantic import AliasChoices, BaseModel, Field, FiniteFloat

from clausewalk.formats.results.endings import ending_of_error
from clausewalk.formats.results.messages import Message
from clausewalk.formats.results.record import (
    FULL_REWARD,
    Conversation,
    Ending,
    RecordedTask,
    Results,
    Trial,
    fingerprint,
)
from clausewalk.plumbing.errors import one_line
from clausewalk.policies.core.tool import Call

# The harness puts its settings into the file's name, and nowhere else.
_NAME = re.compile(
    r"(?:tool-calling|act|react|few-shot)-(?P<model>.+)-(?P<temperature>[\d.]+)_range_\d+--?\d+_user-(?P<user>.+)_\d+"
)


class _Action(BaseModel):
    name: str
    kwargs: dict[str, Any] = Field({}, validation_alias=AliasChoices("kwargs", "arguments"))


class _Task(BaseModel):
    instruction: str = ""
    actions: list[_Action] = []
    outputs: list[str] = []


class _Info(BaseModel):
    task: _Task | None = None
    reward_info: Any = None
    error: Any = None
    traceback: Any = None


class Trajectory(BaseModel):
    task_id: int | str
    reward: FiniteFloat
    trial: int = 0
    info: _Info = _Info()
    traj: list[Message] = Field([], validation_alias=AliasChoices("traj", "messages"))


def as_results(path: Path, trajectories: Iterable[Trajectory]) -> Results:
    tasks: dict[str, RecordedTask] = {}
    trials, prompt = [], None
    for each in trajectories:
        if task := each.info.task:
            actions = [Call(action.name, action.kwargs) for action in task.actions]
            tasks[str(each.task_id)] = RecordedTask(task.instruction, actions, task.outputs)
        if each.traj and each.traj[0].role == "system":
            prompt = each.traj[0].text
        trials.append(_trial(each))
    named = _NAME.fullmatch(path.stem)
    conditions = {
        "harness": "τ-bench 1",
        "sampling": f"temperature {named['temperature']}" if named else None,
        "prompt": prompt and f"policy {fingerprint(prompt)}",
        "user simulator": named["user"] if named else None,
        "grading": "COMMUNICATE, DB",
    }
    model = named["model"] if named else None
    return Results(path, model, None, conditions, tasks, trials, positional=True, policy=prompt)


def _trial(each: Trajectory) -> Trial:
    ending: Ending = "finished"
    reason, error = "user_stop", None
    if each.info.error is not None:
        error = one_line(each.info.error)
        ending, reason = ending_of_error(error, str(each.info.traceback or "")), "error"
    elif "reward_info" in each.info.model_fields_set and each.info.reward_info is None:
        ending, reason = "cut off", "max_steps"
    passed = each.reward >= FULL_REWARD
    conversation = Conversation.of(each.traj)
    return Trial(str(each.task_id), each.trial, passed, ending, reason, conversation, error=error)
