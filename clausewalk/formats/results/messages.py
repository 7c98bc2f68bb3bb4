"""Conversations, in τ²'s layout or OpenAI's: the agent's tool calls, and what came of each."""

from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel

from clausewalk.plumbing.errors import InputError
from clausewalk.plumbing.json_files import parse_json
from clausewalk.policies.core.tool import Arguments


class _Function(BaseModel):
    name: str | None = None
    arguments: Any = None


class _ToolCall(_Function):
    id: str | None = None
    function: _Function | None = None


class Message(BaseModel):
    role: str
    content: Any = None
    tool_calls: list[_ToolCall] | None = None
    function_call: _Function | None = None
    id: str | int | None = None
    tool_call_id: str | None = None
    requestor: str | None = None
    error: Any = None
    tool_messages: list["Message"] | None = None
    generation_time_seconds: float | None = None

    @property
    def text(self) -> str:
        parts = self.content if isinstance(self.content, list) else [self.content]
        texts = (part.get("text") if isinstance(part, dict) else part for part in parts)
        return " ".join(text for text in texts if isinstance(text, str))


@dataclass(slots=True)
class Attempt:
    """A tool call as the agent made it. `arguments` is None if they were no JSON object.

    `error` is the harness's answer if it rejected the call.
    """

    name: str
    arguments: Arguments | None
    answered: bool = False
    error: str | None = None

    @property
    def accepted(self) -> bool:
        return self.answered and self.error is None


def attempts(messages: Iterable[Message]) -> list[Attempt]:
    """The agent's calls in order. Those that a simulated customer makes with its own tools are left out."""
    found: list[Attempt] = []
    waiting: deque[tuple[str | None, Attempt]] = deque()
    for message in (inner for outer in messages for inner in outer.tool_messages or [outer]):
        if message.role == "assistant":
            waiting = deque((call.id, _attempt(call.function or call)) for call in message.tool_calls or ())
            if message.function_call:
                waiting.append((None, _attempt(message.function_call)))
            found += [attempt for _, attempt in waiting]
        elif message.role in ("tool", "function") and message.requestor != "user" and waiting:
            # Some providers give every call the same id, or none, so order decides where ids do not.
            answers = message.tool_call_id or message.id
            entry = next((each for each in waiting if each[0] == answers), waiting[0])
            waiting = deque(each for each in waiting if each is not entry)
            rejected = message.error is True or message.text.startswith(("Error", "Unknown action"))
            entry[1].answered, entry[1].error = True, message.text if rejected else None
    return found


def _attempt(call: _Function) -> Attempt:
    arguments = call.arguments
    if isinstance(arguments, str):
        try:
            arguments = parse_json(arguments, "arguments")
        except InputError:
            arguments = None
    return Attempt(call.name or "", arguments if isinstance(arguments, dict) else None)
