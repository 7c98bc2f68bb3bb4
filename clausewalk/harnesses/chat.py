"""A user's own agent: a function from the chat so far to its next message."""

import inspect
import json
import sys
import threading
import uuid
from collections.abc import Awaitable, Callable
from copy import deepcopy
from importlib import import_module
from pathlib import Path
from typing import Any

from clausewalk.harnesses.conversation import MAX_STEPS
from clausewalk.plumbing.errors import InputError, one_line, suggestion
from clausewalk.quality.episode import Episode


class StepLimit(BaseException):
    """Ends the turn of an agent that calls tools without end. No `except Exception` of its own holds it."""


class Chat:
    """One conversation, as the agent may see it. The function gets the same object in every turn.

    `policy` is the text to follow and `tools` are OpenAI function schemas. `id` is this conversation's
    alone, and `state` is for whatever the function wants to keep between turns.
    """

    def __init__(self, episode: Episode) -> None:
        self.policy = episode.policy
        self.tools = episode.tools
        self.id = uuid.uuid4().hex
        self.state: dict[str, Any] = {}
        self._call = episode.call
        self._messages: list[dict[str, Any]] = []
        self._lock = threading.Lock()

    @property
    def messages(self) -> list[dict[str, Any]]:
        """A copy of the conversation so far, in OpenAI's format, with the calls and no system prompt."""
        return deepcopy(self._messages)

    def call(self, name: str, arguments: dict[str, Any] | str | None = None) -> str:
        """Run a tool, add the call and its answer to `messages`, and return the answer or the error."""
        with self._lock:
            if len(self._messages) >= MAX_STEPS:
                raise StepLimit
            function = {"name": str(name), "arguments": _as_text(arguments)}
            answer = self._call(function["name"], function["arguments"])
            call = {"id": f"call_{len(self._messages)}", "type": "function", "function": function}
            self._messages.append({"role": "assistant", "content": None, "tool_calls": [call]})
            self._messages.append({"role": "tool", "tool_call_id": call["id"], "content": answer})
            return answer


def add_text(chat: Chat, role: str, text: str) -> None:
    """For the harness. An agent speaks by returning."""
    chat._messages.append({"role": role, "content": text})


def _as_text(arguments: object) -> str:
    if isinstance(arguments, str):
        return arguments or "{}"
    try:
        return json.dumps({} if arguments is None else arguments)
    except (TypeError, ValueError, RecursionError):
        return f"a {type(arguments).__name__} that is not JSON"


AgentFunction = Callable[[Chat], str | Awaitable[str]]


def load_agent(name: str) -> AgentFunction:
    """The function that MODULE:NAME names. The module may be in the working directory, or a file's path."""
    where, _, function = name.rpartition(":")
    if not where or not function:
        raise InputError(f'--agent takes MODULE:NAME, such as my_agent:reply, not "{name}".')
    folder = Path()
    if where.endswith(".py"):
        folder, where = Path(where).parent, Path(where).stem
    if str(folder.resolve()) not in sys.path:
        sys.path.insert(0, str(folder.resolve()))
    try:
        module = import_module(where)
    except Exception as error:
        raise InputError(
            f"--agent {name}: importing {where} raised {type(error).__name__}: {one_line(error)}. "
            "Fix it, or run gen in the folder that holds it."
        ) from None
    found: AgentFunction | None = getattr(module, function, None)
    if inspect.isclass(found):
        raise InputError(
            f"--agent {name}: that is a class. Name a function, or an instance that can be called."
        )
    if not callable(found):
        raise InputError(
            f"--agent {name}: {module.__file__ or where} has no function {function}."
            + (suggestion(function, vars(module)) or " Name one that takes the chat and returns a message.")
        )
    try:
        inspect.signature(found).bind("chat")
    except (TypeError, ValueError):
        raise InputError(
            f"--agent {name}: it must take one argument, the chat. Wrap it in one that does."
        ) from None
    return found
