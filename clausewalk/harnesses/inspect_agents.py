"""The two kinds of agent under Inspect. Each takes one turn: any tool calls, then a message."""

import inspect
import re
import time
import traceback
from typing import Any, Protocol

import anyio
from inspect_ai.model import ChatMessage, ChatMessageAssistant, ChatMessageSystem, ChatMessageTool, get_model
from inspect_ai.solver import TaskState
from inspect_ai.tool import ToolCall, ToolInfo
from inspect_ai.util import LimitExceededError
from pydantic import TypeAdapter, ValidationError

from clausewalk.formats.results.inspect_log import PROVIDER_FAILED
from clausewalk.harnesses.chat import AgentFunction, Chat, StepLimit, add_text
from clausewalk.harnesses.conversation import MAX_STEPS, agent_prompt
from clausewalk.llm.keys import Secrets
from clausewalk.plumbing.errors import ProviderError, one_line
from clausewalk.quality.episode import Episode

MAX_ERROR_CHARACTERS = 400
# A key, a bill, a rate limit or an outage. A bare 500 may as well be the agent's own server crashing.
_PROVIDER_STATUSES = frozenset({401, 402, 403, 408, 429, 502, 503, 504, 529})
# What the clients of model providers call a server that did not answer.
_UNREACHED = re.compile("Connect|Timeout")
_OBJECT = TypeAdapter(dict[str, Any])


class AgentError(Exception):
    """The agent's own fault, which fails the task."""


class Agent(Protocol):
    async def turn(self, heard: str) -> str:
        """Its answer to the customer. Raises `AgentError`, `StepLimit` or `ProviderError`."""


def described(error: BaseException) -> str:
    """One line that holds no key. Inspect wraps the last error of a call that it has retried."""
    while type(error).__name__ == "RetryError" and error.__cause__:
        error = error.__cause__
    text = f"{type(error).__name__}: {one_line(error)}"
    return Secrets(None).hide_in_error(text)[:MAX_ERROR_CHARACTERS]


def answer(episode: Episode, call: ToolCall) -> str:
    if call.parse_error:
        return "Error: bad arguments (they are not a valid JSON object)"
    return episode.call(call.function, call.arguments)


class ModelAgent:
    """The model under evaluation, with the policy as its prompt.

    Inspect's own tool loop has no way to skip its check of the arguments against their schema. It would
    reject calls that τ²-bench accepts, such as a count sent as text, and so change the reward.
    """

    def __init__(self, episode: Episode, state: TaskState) -> None:
        self._episode, self._state = episode, state
        self._tools = [ToolInfo.model_validate(each["function"]) for each in episode.tools]
        state.messages.append(ChatMessageSystem(content=agent_prompt(episode.policy)))

    async def turn(self, heard: str) -> str:
        messages = self._state.messages
        while len(messages) <= MAX_STEPS:
            started = time.monotonic()
            try:
                output = self._state.output = await get_model().generate(messages, tools=self._tools)
            except LimitExceededError:
                raise
            except Exception as error:
                raise ProviderError(f"{PROVIDER_FAILED} {described(error)}") from None
            if output.empty:
                raise ProviderError(f"{PROVIDER_FAILED} Its answer held no message")
            if output.stop_reason == "model_length":
                raise AgentError("the conversation outgrew its context window")
            message = output.message
            message.metadata = (message.metadata or {}) | {"seconds": time.monotonic() - started}
            messages.append(message)
            if not message.tool_calls:
                return str(message.text)
            for call in message.tool_calls:
                text = answer(self._episode, call)
                messages.append(ChatMessageTool(content=text, tool_call_id=call.id, function=call.function))
        raise StepLimit


class FunctionAgent:
    """A user's function. One that is not `async` runs in a thread, so that conversations overlap."""

    def __init__(self, episode: Episode, state: TaskState, function: AgentFunction) -> None:
        self._chat, self._state, self._function = Chat(episode), state, function

    async def turn(self, heard: str) -> str:
        add_text(self._chat, "user", heard)
        known, started = len(self._chat.messages), time.monotonic()
        try:
            reply = await self._reply()
        finally:
            self._state.messages.extend(map(_as_inspect, self._chat.messages[known:]))
        if not isinstance(reply, str):
            raise AgentError(f"the function returned {type(reply).__name__}, not the text for the customer")
        add_text(self._chat, "assistant", reply)
        seconds = time.monotonic() - started
        self._state.messages.append(ChatMessageAssistant(content=reply, metadata={"seconds": seconds}))
        return reply

    async def _reply(self) -> object:
        try:
            # With a limiter of its own, since anyio's would hold the conversations to 40 at once.
            reply = await anyio.to_thread.run_sync(
                self._function, self._chat, abandon_on_cancel=True, limiter=anyio.CapacityLimiter(1)
            )
            return await reply if inspect.isawaitable(reply) else reply
        except LimitExceededError:
            raise
        except (Exception, SystemExit) as error:
            cause = described(error)
            if isinstance(error, ProviderError) or _from_provider(error):
                raise ProviderError(f"{PROVIDER_FAILED} {cause}") from None
            last = traceback.extract_tb(error.__traceback__)[-1]
            raise AgentError(f"{cause}, at {last.filename}:{last.lineno}") from None


def _from_provider(error: BaseException) -> bool:
    """By the error's kind: the words of a `KeyError: 'timeout'` must not excuse a bug."""
    response = getattr(error, "response", None)
    status = getattr(response, "status_code", None) or getattr(error, "status", None)
    if isinstance(status, int):
        return status in _PROVIDER_STATUSES or type(error).__name__ == "InternalServerError"
    reason = getattr(error, "reason", error)  # urllib wraps what the socket raised
    return isinstance(reason, ConnectionError | TimeoutError) or bool(_UNREACHED.search(type(error).__name__))


def _as_inspect(message: dict[str, Any]) -> ChatMessage:
    if message["role"] == "tool":
        return ChatMessageTool(content=message["content"], tool_call_id=message["tool_call_id"])
    (call,) = message["tool_calls"]
    made = ToolCall(id=call["id"], function=call["function"]["name"], arguments={})
    try:
        made.arguments = _OBJECT.validate_json(call["function"]["arguments"])
    except ValidationError:
        made.parse_error = "not a valid JSON object"
    return ChatMessageAssistant(content="", tool_calls=[made])
