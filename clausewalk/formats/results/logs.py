"""Plain logs: OpenAI-style conversations that name their task, and that nobody has graded."""

from pathlib import Path
from typing import Any

from pydantic import AliasChoices, AliasPath, BaseModel, Field

from clausewalk.formats.results.files import checked, numbered
from clausewalk.formats.results.messages import Message
from clausewalk.formats.results.record import Conversation, Results, Trial

# A record with any of these is a harness's own.
_HARNESS_KEYS = frozenset({"termination_reason", "reward_info", "traj"})


class _Log(BaseModel):
    task_id: str | int = Field(validation_alias=AliasChoices("task_id", AliasPath("metadata", "task_id")))
    messages: list[Message]
    trial: int = 0
    model: str | None = None


def is_logs(data: Any) -> bool:
    first = data[0] if isinstance(data, list) and data else data
    return isinstance(first, dict) and "messages" in first and not first.keys() & _HARNESS_KEYS


def as_results(path: Path, data: Any) -> Results:
    records = data if isinstance(data, list) else [data]
    logs = [checked(_Log, each, f"{path}: conversation {number}") for number, each in enumerate(records, 1)]
    trials = [
        Trial(str(log.task_id), log.trial, False, "finished", "logged", Conversation.of(log.messages))
        for log in logs
    ]
    models = sorted({log.model for log in logs if log.model})
    conditions: dict[str, str | None] = {"harness": "plain logs"}
    return numbered(Results(path, ", ".join(models) or None, None, conditions, {}, trials, rewarded=False))
