"""A task under inspection, with the replays that several checks share."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from pydantic import TypeAdapter, ValidationError
from pydantic_core import ErrorDetails

from clausewalk.policies.core.climb import Climb, Unsound, climb
from clausewalk.policies.core.crash import crash
from clausewalk.policies.core.database import Database, leaves
from clausewalk.policies.core.pack import Pack
from clausewalk.policies.core.replay import Played, replay
from clausewalk.policies.core.rule import Claims
from clausewalk.policies.core.tool import Call
from clausewalk.quality import gold
from clausewalk.quality.checks.in_play import linked_rows, tokens
from clausewalk.task.record import Task
from clausewalk.task.reward import Reward, exported_reward

# A task's own database has a few dozen rows. One beyond this is shared, and too slow to check for each task.
MAX_OWN_ROWS = 200


@dataclass
class Subject:
    """`reward` is what the task's file tells the harness to score, if it came from one."""

    pack: Pack
    task: Task
    reward: Reward | None = None

    @property
    def graded(self) -> Reward:
        return self.reward or exported_reward(self.task)

    @cached_property
    def in_play(self) -> Database:
        """The opening rows or, of a shared database, those that the description and the answer lead to."""
        return self._narrowed(self.task.rows)

    @cached_property
    def in_play_after(self) -> Database:
        return self._narrowed(self.final)

    def _narrowed(self, db: Database) -> Database:
        task = self.task
        if task.case or sum(map(len, task.rows.values())) <= MAX_OWN_ROWS:
            return db
        seeds: list[Any] = [value for call in task.actions or () for _, value in leaves(call.arguments)]
        return linked_rows(db, [*seeds, *tokens(" ".join([self.text, *task.expected]))])

    @cached_property
    def text(self) -> str:
        """The wording that the case was rendered to."""
        return (self.task.original or self.task.scenario).text

    @cached_property
    def malformed(self) -> list[str]:
        """What is so wrong with the opening rows that the pack's code cannot be trusted on them."""
        return self.row_problems(self.in_play, {})

    @cached_property
    def outcome(self) -> Climb | Unsound | None:
        """The case's ladders, climbed afresh on the task's rows."""
        if self.task.case is None or not self.pack.rules:
            return None
        try:
            return climb(self.pack, self.task.rows, self.task.ladders)
        except Unsound as problem:
            return problem

    @property
    def climbed(self) -> Climb | None:
        return self.outcome if isinstance(self.outcome, Climb) else None

    @cached_property
    def due(self) -> list[tuple[Call, Claims]]:
        """The gold that follows from the case."""
        return gold.claimed_actions(self.task.ladders, self.climbed) if self.climbed else []

    @cached_property
    def played(self) -> list[Played]:
        """The task's own gold, replayed. A call has the case's claims only if the case has that call."""
        actions = self.task.actions or []
        if self.climbed and not self.climbed.hand_over and actions == [call for call, _ in self.due]:
            # The gate's own climb has made these very calls, and found each lawful.
            trail = zip(actions, self.climbed.trail, strict=True)
            return [Played(call, (), None, after) for call, after in trail]
        calls = [(call, next((claims for due, claims in self.due if due == call), None)) for call in actions]
        return list(replay(self.pack, calls, self.task.rows))

    @property
    def replayable(self) -> bool:
        return self.task.actions is not None and bool(self.pack.tools)

    @property
    def final(self) -> Database:
        return self.played[-1].after if self.played else self.task.rows

    @property
    def final_row_problems(self) -> list[str]:
        return self.row_problems(self.in_play_after, self.in_play) if self.replayable else []

    def row_problems(self, db: Database, checked: Database) -> list[str]:
        """Schema problems in rows that `checked` does not share, or failing those, broken invariants."""
        return list(self.schema_problems(db, checked)) or self.broken_invariants(db)

    def broken_invariants(self, db: Database) -> list[str]:
        invariants = self.pack.domain.invariants
        try:
            return list(invariants(db)) if invariants else []
        except LookupError as error:
            return [f"a row refers to {error}, which is missing"]
        except ValueError as error:
            return [f"a value cannot be read ({error})"]
        except Exception as error:
            assert invariants
            raise crash("function", invariants, error) from error

    def schema_problems(self, db: Database, checked: Database) -> Iterator[str]:
        """The first problem of each row that `checked` does not share."""
        types = self.pack.row_types
        if types and db.keys() != types.keys():
            yield f"the tables are {sorted(db)}, but the domain has {sorted(types)}"
            return
        for table, kind in types.items():
            known = checked.get(table, {})
            for key, row in db[table].items():
                if known.get(key) is not row and (errors := self.row_errors(kind, row)):
                    yield f"{field_path(table, key, errors[0])}: {errors[0]['msg']}"

    def row_errors(self, kind: TypeAdapter[Any], row: Any) -> list[ErrorDetails]:
        return validation_errors(kind, row, strict=True)


def validation_errors(kind: TypeAdapter[Any], row: Any, *, strict: bool) -> list[ErrorDetails]:
    try:
        kind.validator.validate_python(row, strict=strict)
    except ValidationError as error:
        return error.errors(include_url=False)
    return []


def field_path(table: str, key: str, error: ErrorDetails) -> str:
    return ".".join(map(str, (table, key, *error["loc"])))
