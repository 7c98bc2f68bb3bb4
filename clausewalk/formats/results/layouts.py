"""Conversations in other layouts as ordinary messages: ReAct turns, content blocks and voice ticks."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from pydantic import BaseModel

from clausewalk.formats.results.messages import Message, ToolCall
from clausewalk.plumbing.errors import InputError
from clausewalk.plumbing.json_files import parse_json

# The first τ-bench's ReAct and Act agents write their call after this, and are answered after that.
_ACTION, _OUTPUT = "Action:", "API output: "
_RESPOND = "respond"
# Calls that a model wrote into its text. Whether and how the harness ran them is not on record.
_UNREAD_CALLS = {
    "<tool_call> tags": re.compile(r"<(tool_call|function_calls?|invoke)\b|<function="),
    "[TOOL_CALLS] markers": re.compile(r"\[TOOL_CALLS\]"),
    '"Action Input:" turns': re.compile(r"^Action Input:", re.MULTILINE),
    "JSON in the agent's text": re.compile(r'\{\s*"name"\s*:\s*"\w+"\s*,\s*"(arguments|parameters|kwargs)"'),
}


def ordinary(messages: Sequence[Message]) -> list[Message]:
    """The same conversation, with every call in `tool_calls` and every answer in a tool's message."""
    plain = [each for message in messages for each in _from_blocks(message)]
    return list(_from_react(plain)) if _is_react(plain) else plain


def unread_form(messages: Iterable[Message]) -> str | None:
    """The form in which an agent that made no call seems to have written some."""
    said = "\n".join(message.text for message in messages if message.role == "assistant")
    return next((form for form, pattern in _UNREAD_CALLS.items() if pattern.search(said)), None)


def _from_blocks(message: Message) -> Iterator[Message]:
    """Anthropic's layout has calls and answers among the parts of a message."""
    parts = message.content if isinstance(message.content, list) else []
    blocks = [part for part in parts if isinstance(part, dict)]
    for block in blocks:
        if block.get("type") == "tool_result":
            answers = str(block.get("tool_use_id"))
            yield Message(role="tool", id=answers, content=block.get("content"), error=block.get("is_error"))
    calls = [
        ToolCall(id=str(block.get("id")), name=str(block.get("name")), arguments=block.get("input"))
        for block in blocks
        if block.get("type") == "tool_use"
    ]
    yield message.model_copy(update={"tool_calls": calls}) if calls and not message.tool_calls else message


def _is_react(messages: Sequence[Message]) -> bool:
    if any(message.tool_calls or message.function_call for message in messages):
        return False
    return any(
        (message.role == "user" and message.text.startswith(_OUTPUT))
        or (message.role == "assistant" and _ACTION in message.text and _action(message))
        for message in messages
    )


def _from_react(messages: Sequence[Message]) -> Iterator[Message]:
    """As that harness reads them: thoughts reach nobody, and what is no action is said to the customer."""
    called = False
    for message in messages:
        if message.role == "assistant":
            action = _action(message)
            called = action is not None and action.name != _RESPOND
            if called:
                yield message.model_copy(update={"content": None, "tool_calls": [action]})
            elif action and isinstance(action.arguments, dict):
                yield message.model_copy(update={"content": action.arguments.get("content")})
            else:
                yield message.model_copy(update={"content": _after_action(message)})
        elif message.role == "user" and called:
            called = False
            yield Message(role="tool", content=message.text.removeprefix(_OUTPUT))
        else:
            yield message


def _after_action(message: Message) -> str:
    return message.text.rpartition(_ACTION)[2].strip()


def _action(message: Message) -> ToolCall | None:
    try:
        action = parse_json(_after_action(message), "action")
    except InputError:
        return None
    if not isinstance(action, dict) or not isinstance(action.get("name"), str):
        return None
    return ToolCall(name=action["name"], arguments=action.get("arguments"))


class _Chunk(BaseModel):
    content: str | None = None
    tool_calls: list[ToolCall] | None = None


class Tick(BaseModel):
    """A fraction of a second of a voice conversation, in which both may speak."""

    agent_chunk: _Chunk | None = None
    user_chunk: _Chunk | None = None
    agent_tool_calls: list[ToolCall] | None = None
    agent_tool_results: list[dict[str, Any]] | None = None


def from_ticks(ticks: Iterable[Tick]) -> list[Message]:
    """Each speaker's chunks are joined until that speaker pauses and another message follows."""
    messages: list[Message] = []
    speaking: dict[str, Message] = {}
    for tick in ticks:
        for role, chunk in (("user", tick.user_chunk), ("assistant", tick.agent_chunk)):
            if chunk and chunk.content:
                if role not in speaking:
                    speaking[role] = Message(role=role, content="")
                    messages.append(speaking[role])
                speaking[role].content += chunk.content
            elif role in speaking and messages[-1] is not speaking[role]:
                del speaking[role]
        if calls := tick.agent_tool_calls or (tick.agent_chunk and tick.agent_chunk.tool_calls):
            messages.append(Message(role="assistant", tool_calls=calls))
            speaking.pop("assistant", None)
        for result in tick.agent_tool_results or ():
            answers, content = str(result.get("id")), result.get("content")
            messages.append(Message(role="tool", id=answers, content=content, error=result.get("error")))
    return messages
