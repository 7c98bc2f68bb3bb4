"""Conversations, in τ²'s layout or OpenAI's: what was said, the agent's tool calls, and what came of each."""

from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal

from pydantic import BaseModel, field_validator

from clausewalk.plumbing.errors import InputError
from clausewalk.plumbing.json_files import parse_json
from clausewalk.policies.core.tool import Arguments

Role = Literal["agent", "customer", "tool"]
# What other loggers call the two speakers.
_ROLES = dict.fromkeys(("agent", "ai", "model"), "assistant") | dict.fromkeys(("customer", "human"), "user")


class _Function(BaseModel):
    name: str | None = None
    arguments: Any = None


class ToolCall(_Function):
    id: str | None = None
    function: _Function | None = None


class Message(BaseModel):
    role: str
    content: Any = None
    tool_calls: list[ToolCall] | None = None
    function_call: _Function | None = None
    id: str | int | None = None
    tool_call_id: str | None = None
    requestor: str | None = None
    error: Any = None
    tool_messages: list["Message"] | None = None
    generation_time_seconds: float | None = None

    @field_validator("role")
    @classmethod
    def _usual_role(cls, role: str) -> str:
        role = role.strip().lower()
        return _ROLES.get(role, role)

    @property
    def text(self) -> str:
        parts = self.content if isinstance(self.content, list) else [self.content]
        texts = (part.get("text") if isinstance(part, dict) else part for part in parts)
        return " ".join(text for text in texts if isinstance(text, str))


@dataclass(frozen=True, slots=True)
class Line:
    """One message of a conversation. An agent's that only calls a tool has no text."""

    role: Role
    text: str


@dataclass(slots=True)
class Attempt:
    """A tool call as the agent made it. `arguments` is None if they were no JSON object.

    `error` is the harness's `answer` if it rejected the call. `place` is that of the line that made it.
    """

    name: str
    arguments: Arguments | None
    answered: bool = False
    error: str | None = None
    answer: str = ""
    place: int = 0

    @property
    def accepted(self) -> bool:
        return self.answered and self.error is None


def lines_and_attempts(messages: Iterable[Message]) -> tuple[list[Line], list[Attempt]]:
    """The system prompt is left out, and so is a simulated customer's use of its own tools."""
    lines: list[Line] = []
    attempts: list[Attempt] = []
    waiting: deque[tuple[str | None, Attempt]] = deque()
    for message in (inner for outer in messages for inner in outer.tool_messages or [outer]):
        if message.role == "assistant":
            calls = [(call.id, call.function or call) for call in message.tool_calls or ()]
            if message.function_call:
                calls.append((None, message.function_call))
            made = [(id_, _attempt(call, len(lines))) for id_, call in calls]
            # A voice agent talks on while it waits for an answer.
            waiting = deque(made) if made else waiting
            attempts += [attempt for _, attempt in made]
            lines.append(Line("agent", message.text))
        elif message.role == "user" and message.text:
            lines.append(Line("customer", message.text))
        elif message.role in ("tool", "function") and message.requestor != "user" and waiting:
            # Some providers give every call the same id, or none, so order decides where ids do not.
            answers = message.tool_call_id or message.id
            entry = next((each for each in waiting if each[0] == answers), waiting[0])
            waiting = deque(each for each in waiting if each is not entry)
            _record_answer(entry[1], message)
            lines.append(Line("tool", message.text))
    return lines, attempts


def _record_answer(attempt: Attempt, message: Message) -> None:
    attempt.answered, attempt.answer = True, message.text
    if message.error is True or message.text.startswith(("Error", "Unknown action")):
        attempt.error = message.text


def _attempt(call: _Function, place: int) -> Attempt:
    arguments = call.arguments
    if isinstance(arguments, str):
        try:
            arguments = parse_json(arguments, "arguments")
        except InputError:
            arguments = None
    return Attempt(call.name or "", arguments if isinstance(arguments, dict) else None, place=place)
