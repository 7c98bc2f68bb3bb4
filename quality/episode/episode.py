"""A task's tools and its grade, with no harness and no model."""

import threading
from dataclasses import replace
from functools import cache, cached_property
from typing import Any

from pydantic_core import from_json, to_json

from clausewalk.formats.exports.tau2 import FILES
from clausewalk.policies.core.database import Database
from clausewalk.policies.core.pack import Pack
from clausewalk.policies.core.record_tools import RECORD_TOOLS
from clausewalk.policies.core.tool import Arguments, Call, ToolError
from clausewalk.quality.episode.gold import Gold
from clausewalk.quality.episode.grade import Grade, grade
from clausewalk.quality.episode.play import Play
from clausewalk.quality.episode.schemas import Schema, function_schema
from clausewalk.task.record import Task

# Ten times what τ²-bench's 200 steps allow. An agent that goes on is in a loop, and is cut off.
MAX_CALLS = 1000
# Tools and rules are written for a customer's requests, not for megabytes.
MAX_ARGUMENT_CHARACTERS = 50_000
MAX_NAME_CHARACTERS = 100


class Episode:
    """One conversation on one task. It shares nothing with any other, and threads may share it."""

    def __init__(self, pack: Pack, task: Task) -> None:
        if not pack.tools:
            pack = replace(pack, domain=replace(pack.domain, tools=RECORD_TOOLS))
        self._pack, self._task = pack, task
        # No row changes in place, so the task's own serve as a fresh copy.
        self._rows: Database = {table: {} for table in pack.domain.tables} | task.rows
        self._play = Play(pack, task, self._rows)
        self._calls = 0
        self._lock = threading.Lock()

    @property
    def policy(self) -> str:
        """What the agent must follow."""
        return self._pack.policy

    @property
    def customer(self) -> str:
        """The simulated customer's whole prompt. It gives the answers away, so keep it from the agent."""
        return f"{_guidelines()}\n# Your scenario\n\n{self._task.scenario.text}\n"

    @cached_property
    def tools(self) -> list[Schema]:
        """The agent's tools, as OpenAI function schemas."""
        return [function_schema(each) for each in self._pack.tools.values()]

    def call(self, name: str, arguments: Arguments | str | None = None) -> str:
        """The tool's answer, or its error after "Error: ". `arguments` are an object, or its JSON text."""
        name = str(name)[:MAX_NAME_CHARACTERS]
        with self._lock:
            self._calls += 1
            if self._calls > MAX_CALLS:
                return f"Error: a conversation may have {MAX_CALLS} tool calls, and this one has had them."
            try:
                answer = self._play.call(Call(name, _as_json(arguments)), self._calls)
            except ToolError as error:
                return f"Error: {error}"
        return answer if isinstance(answer, str) else to_json(answer, fallback=str).decode()

    def say(self, text: str | None) -> None:
        """Record one message of the agent to the customer."""
        if text:
            self._play.said.append(str(text))

    def grade(self, *, cut_off: bool = False) -> Grade:
        """The grade so far. With `cut_off`, the conversation hit a limit, and fails as in τ²-bench."""
        with self._lock:
            gold = Gold(self._pack, self._task, self._rows, self._play.writes)
            return grade(gold, self._play, cut_off=cut_off or self._calls > MAX_CALLS)


@cache
def _guidelines() -> str:
    return (FILES / "simulation_guidelines.md").read_text("utf-8")


def _as_json(arguments: Any) -> Arguments:
    """A copy of the arguments, as they would arrive from a model. Raises `ToolError`."""
    if arguments is None or arguments == "":
        return {}
    try:
        text = arguments if isinstance(arguments, str) else to_json(arguments)
        if len(text) > MAX_ARGUMENT_CHARACTERS:
            raise ToolError("bad arguments (they are too long)")
        parsed = from_json(text, allow_inf_nan=False)
    except (TypeError, ValueError):
        raise ToolError("bad arguments (they are not valid JSON)") from None
    if not isinstance(parsed, dict):
        raise ToolError("bad arguments (they must be a JSON object)")
    return parsed
