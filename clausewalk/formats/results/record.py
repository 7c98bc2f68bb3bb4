"""Agents' results, whichever harness wrote them."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from clausewalk.formats.results.endings import NOT_THE_AGENTS as NOT_THE_AGENTS
from clausewalk.formats.results.endings import Ending as Ending
from clausewalk.formats.results.endings import left_on_yes
from clausewalk.formats.results.layouts import ordinary, unread_form
from clausewalk.formats.results.messages import Attempt, Line, Message, lines_and_attempts
from clausewalk.policies.core.database import Database
from clausewalk.policies.core.tool import Call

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
    """`said` is all the agent's text, and `reply_seconds` the time that each of its turns took.

    `unread` names the form of calls that stand in the agent's text and are not among `attempts`.
    """

    attempts: list[Attempt]
    said: str
    reply_seconds: list[float]
    turns: int
    messages: list[Line] = field(default_factory=list)
    unread: str | None = None

    @classmethod
    def of(cls, messages: Sequence[Message]) -> "Conversation":
        messages = ordinary(messages)
        lines, attempts = lines_and_attempts(messages)
        own = [message for message in messages if message.role == "assistant"]
        said = "\n".join(message.text for message in own)
        seconds = [each.generation_time_seconds for each in own if each.generation_time_seconds]
        return cls(attempts, said, seconds, len(own), lines, None if attempts else unread_form(messages))

    @property
    def left_on_yes(self) -> bool:
        """The customer said yes and ended the chat at once, so the agent had no turn to act on it."""
        return left_on_yes(self.messages)


@dataclass(frozen=True, slots=True)
class Trial:
    """One trial of one task. `reason` is the harness's word for the ending, and `error` its cause."""

    task: str
    trial: int
    passed: bool
    ending: Ending
    reason: str
    conversation: Conversation
    cost: float | None = None
    seconds: float | None = None
    failed_assertion: bool = False
    error: str | None = None


@dataclass(frozen=True, slots=True)
class RecordedTask:
    """A task as the results record it. `rows` is None if it relies on the domain's database alone."""

    instructions: str = ""
    actions: list[Call] | None = None
    statements: list[str] = field(default_factory=list)
    rows: Database | None = None


@dataclass(frozen=True, slots=True)
class Results:
    """One agent's run. With `positional`, a task's id is only its place in a list.

    Without `rewarded`, no harness has graded the trials. `policy` is the text that the agent was given.
    """

    path: Path
    model: str | None
    domain: str | None
    conditions: dict[str, str | None]
    tasks: dict[str, RecordedTask]
    trials: list[Trial]
    positional: bool = False
    rewarded: bool = True
    policy: str | None = None


def fingerprint(value: Any) -> str:
    """A short name for a text or a JSON value, to show whether two runs had the same."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:8]
