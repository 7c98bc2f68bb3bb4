"""A task's gold, replayed, and how an agent's writes compare with it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any

from pydantic_core import to_json

from clausewalk.policies.core.clause import ClauseId
from clausewalk.policies.core.database import Database
from clausewalk.policies.core.pack import Pack
from clausewalk.policies.core.replay import certain_breaches, perform
from clausewalk.policies.core.tool import Call, ToolError
from clausewalk.quality.episode.claims import target
from clausewalk.quality.episode.play import Write
from clausewalk.task.record import Task

Place = tuple[str | int, ...]  # the keys and indexes that lead to a value in a database
_ABSENT = object()


@dataclass(frozen=True, slots=True)
class Work:
    """The gold's writes that were `done` and those left `unmet`, and the agent's `other` writes."""

    done: list[Call]
    unmet: list[Call]
    other: list[Write]


class Gold:
    """`breaks` are the clauses that the gold itself breaks, as that of a task from elsewhere may.

    As far as the `known` writes are the gold's own, they are not run again.
    """

    def __init__(self, pack: Pack, task: Task, rows: Database, known: Sequence[Write] = ()) -> None:
        self.pack, self.task, self.rows = pack, task, rows
        self.final = rows
        self.breaks: set[ClauseId] = set()
        self._due: list[tuple[Call, bool]] = []  # each write that changes a row, and whether it is lawful
        done: tuple[Call, ...] = ()
        for call, write in zip_longest(filter(pack.writes, task.actions or ()), known):
            if call is None:
                break
            # A proved gold's claims are in its case, where the gate has judged it.
            broken = () if task.case else certain_breaches(pack, call, self.final, rows, done)
            self.breaks.update(breach.clause for breach in broken)
            if write and write.before is self.final and _spelled_alike(write.call, call):
                after = write.after
            else:
                after = self._after(call, self.final)
            if after is not None:
                if after != self.final:
                    self._due.append((call, not broken))
                self.final, done = after, (*done, call)

    def compare(self, writes: list[Write]) -> Work:
        """A gold write is done by one of the same effect that was not undone. No unlawful one is missed."""
        final = writes[-1].after if writes else self.rows
        if final is self.final:
            return Work([call for call, _ in self._due], [], [])
        work = Work([], [], list(writes))
        for call, lawful in self._due:
            alike = (each for each in self.aimed_like(call, work.other) if self._does(call, each, final))
            if match := next(alike, None):
                work.other.remove(match)
                work.done.append(call)
            elif lawful:
                work.unmet.append(call)
        return work

    def aimed_like(self, call: Call, writes: list[Write]) -> list[Write]:
        aim = target(call, self.rows)
        return [each for each in writes if target(each.call, self.rows) == aim]

    def leads_away(self, write: Write) -> bool:
        """Whether the write gave some field a value that the gold does not leave there."""
        return any(
            _at(write.after, place) != _at(self.final, place) for place in _changes(write.before, write.after)
        )

    def _does(self, call: Call, write: Write, final: Database) -> bool:
        if write.call != call and self._after(call, write.before) != write.after:
            return False
        changes = _changes(write.before, write.after)
        return any(_at(final, place) != _at(write.before, place) for place in changes)

    def _after(self, call: Call, db: Database) -> Database | None:
        try:
            return perform(self.pack, call, db)
        except ToolError:
            return None


def _spelled_alike(one: Call, other: Call) -> bool:
    """Equal calls may still differ as 1 does from 1.0."""
    return one.name == other.name and to_json(one.arguments) == to_json(other.arguments)


def _changes(before: Any, after: Any, place: Place = ()) -> Iterator[Place]:
    if before is after or before == after:
        return
    if isinstance(before, dict) and isinstance(after, dict):
        steps: Any = before | after
    elif isinstance(before, list) and isinstance(after, list):
        steps = range(max(len(before), len(after)))
    else:
        yield place
        return
    for step in steps:
        yield from _changes(_at(before, (step,)), _at(after, (step,)), (*place, step))


def _at(value: Any, place: Place) -> Any:
    for step in place:
        try:
            value = value[step]
        except (LookupError, TypeError):
            return _ABSENT
    return value
