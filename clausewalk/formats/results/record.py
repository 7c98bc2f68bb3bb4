"""Agents' results, whichever harness wrote them."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from clausewalk.formats.results.messages import Attempt, Message, attempts
from clausewalk.policies.core.database import Database
from clausewalk.policies.core.tool import Call

# A cut-off conversation is a failure. A crashed one was never graded, and says nothing of the agent.
Ending = Literal["finished", "cut off", "crashed"]
# The harnesses count a reward this close to 1 as a pass.
FULL_REWARD = 1 - 1e-6
# What two figures must share to be compared.
CONDITIONS = (
    "harness",
    "tasks",
    "trials",
    "reasoning",
    "sampling",
    "prompt",
    "user simulator",
    "grading",
    "step limit",
)


@dataclass(frozen=True, slots=True)
class Conversation:
    """`said` is all the agent's text, and `reply_seconds` the time that each of its turns took."""

    attempts: list[Attempt]
    said: str
    reply_seconds: list[float]
    turns: int

    @classmethod
    def of(cls, messages: Sequence[Message]) -> "Conversation":
        own = [message for message in messages if message.role == "assistant"]
        seconds = [each.generation_time_seconds for each in own if each.generation_time_seconds]
        return cls(attempts(messages), "\n".join(message.text for message in own), seconds, len(own))


@dataclass(frozen=True, slots=True)
class Trial:
    """One trial of one task. `reason` is the harness's word for the ending."""

    task: str
    trial: int
    passed: bool
    ending: Ending
    reason: str
    conversation: Conversation
    cost: float | None = None
    seconds: float | None = None
    failed_assertion: bool = False


@dataclass(frozen=True, slots=True)
class RecordedTask:
    """A task as the results record it. `rows` is None if it relies on the domain's database alone."""

    instructions: str = ""
    actions: list[Call] | None = None
    statements: list[str] = field(default_factory=list)
    rows: Database | None = None


@dataclass(frozen=True, slots=True)
class Results:
    """One agent's run. With `positional`, a task's id is only its place in a list."""

    path: Path
    model: str | None
    domain: str | None
    conditions: dict[str, str | None]
    tasks: dict[str, RecordedTask]
    trials: list[Trial]
    positional: bool = False


def fingerprint(value: Any) -> str:
    """A short name for a text or a JSON value, to show whether two runs had the same."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:8]
