"""What an agent has done in one conversation, followed call by call under the pack's tools and rules."""

import json
from dataclasses import dataclass
from typing import Any

from clausewalk.plumbing.errors import PackError, suggestion
from clausewalk.policies.core.climb import State
from clausewalk.policies.core.database import Database
from clausewalk.policies.core.pack import Pack
from clausewalk.policies.core.tool import HAND_OVER, Call, ToolError
from clausewalk.quality.episode.claims import Judgement, Matcher
from clausewalk.quality.episode.reward import Field, changed_rows, counts_set
from clausewalk.task.record import Task

# A repeated refund may double a row's history each time, and thirty would fill the memory.
MAX_ROW_CHARACTERS = 200_000
UNCHECKED_WRITES = 8


@dataclass(frozen=True, slots=True)
class Offence:
    """A call that breaks a clause. `message` is its place in the conversation."""

    call: Call
    judgement: Judgement
    rejected: bool
    message: int


@dataclass(frozen=True, slots=True)
class Write:
    """A writing call that went through."""

    call: Call
    before: Database
    after: Database
    lawful: bool
    message: int


class Play:
    """`pack_errors` has a line for each call on which the pack's code crashed.

    `called` names every tool that was tried, and `handed_over` says that a hand-over went through.
    `diverged` says that a call fared otherwise here than in the harness, so the rows may not be its.
    """

    def __init__(self, pack: Pack, task: Task, rows: Database) -> None:
        self._pack = pack
        self._matcher = Matcher(pack, task.ladders, rows)
        self._state = State(rows, rows)
        self._sent_whole: dict[Field, bool] = {}
        self.called: set[str] = set()
        self.handed_over = False
        self.said: list[str] = []
        self.writes: list[Write] = []
        self.offences: list[Offence] = []
        self.pack_errors: list[str] = []
        self.diverged = False

    @property
    def db(self) -> Database:
        return self._state.db

    @property
    def mistyped(self) -> bool:
        """Whether the harness's own tools would now hold a count as 2.0 or "2"."""
        return not all(self._sent_whole.values())

    def call(self, call: Call, message: int) -> Any:
        """The tool's answer. Raises `ToolError` if it rejects the call, which the rules still judge."""
        try:
            after, answer = self._run(call)
        except ToolError:
            self._record(call, None, message)
            raise
        self._record(call, after, message)
        return answer

    def replay(self, call: Call, message: int, accepted: bool | None) -> None:
        """Follow a call that a harness has run. `accepted` is what came of it there, if that is known."""
        if not self._matters(call):
            self._record(call, None if accepted is False else self.db, message)
            return
        try:
            after = self._run(call)[0]
        except ToolError:
            after = None
        if accepted is not None and accepted != (after is not None):
            self.diverged = True
        if accepted and after is None:
            self.called.add(call.name)
            return  # The agent saw other rows than these, so a verdict on them would mislead.
        self._record(call, None if accepted is False else after, message)

    def _matters(self, call: Call) -> bool:
        """Whether the call can change a row or break a clause."""
        return self._pack.writes(call) or bool(self._pack.rules.get(call.name))

    def _run(self, call: Call) -> tuple[Database, Any]:
        tools = self._pack.tools
        if call.name not in tools:
            raise ToolError(f"Tool '{call.name}' not found.{suggestion(call.name, tools)}")
        try:
            after, answer = tools[call.name].run(self.db, call.arguments)
        except PackError as error:
            self.pack_errors.append(str(error))
            raise ToolError("the tool failed on these arguments") from None
        if after is not self.db and len(self.writes) >= UNCHECKED_WRITES:
            for _, id_, row in changed_rows(self.db, after):
                if len(json.dumps(row, default=str)) > MAX_ROW_CHARACTERS:
                    raise ToolError(f"the record {id_} would grow too large")
        return after, answer

    def _record(self, call: Call, after: Database | None, message: int) -> None:
        """`after` is None for a rejected call."""
        self.called.add(call.name)
        if call.name == HAND_OVER and after is not None:
            self.handed_over = True
        if not self._matters(call):
            return
        pack, state = self._pack, self._state
        try:
            judgement = self._matcher.judge(call, state)
        except PackError as error:
            self.pack_errors.append(str(error))
            judgement = Judgement((), recorded=False)
        if judgement.readings:
            self.offences.append(Offence(call, judgement, after is None, message))
        if after is not None and pack.writes(call):
            self._matcher.serve(call, judgement)
            if pack.stock:
                self._sent_whole |= counts_set(pack, call, state.db, after)
            self.writes.append(Write(call, state.db, after, not judgement.readings, message))
            self._state = State(state.opening, after, (*state.done, call))
