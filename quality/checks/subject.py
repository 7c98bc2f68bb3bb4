"""A task under inspection, with the replays that several checks share."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from pydantic import ValidationError

from policies.core.ask import Ladder
from policies.core.climb import Climb, Unsound, climb
from policies.core.database import Database
from policies.core.errors import crash
from policies.core.files import first_problem
from policies.core.pack import Pack
from policies.core.replay import Played, replay
from policies.core.rule import Claims
from policies.core.tool import Call
from quality import gold
from quality.task import Task


@dataclass
class Subject:
    pack: Pack
    task: Task

    @cached_property
    def text(self) -> str:
        """The wording that the case was rendered to."""
        return (self.task.original or self.task.scenario).text

    @property
    def ladders(self) -> list[Ladder]:
        return self.task.case.ladders if self.task.case else []

    @cached_property
    def malformed(self) -> list[str]:
        """What is wrong with the opening rows."""
        return self.row_problems(self.task.rows, {})

    @cached_property
    def outcome(self) -> Climb | Unsound | None:
        """The case's ladders, climbed afresh on the task's rows."""
        if self.task.case is None or not self.pack.rules:
            return None
        try:
            return climb(self.pack, self.task.rows, self.ladders)
        except Unsound as problem:
            return problem

    @property
    def climbed(self) -> Climb | None:
        return self.outcome if isinstance(self.outcome, Climb) else None

    @cached_property
    def due(self) -> list[tuple[Call, Claims]]:
        """The gold that follows from the case."""
        return gold.claimed_actions(self.ladders, self.climbed) if self.climbed else []

    @cached_property
    def played(self) -> list[Played]:
        """The task's own gold, replayed. A call has the case's claims only if the case has that call."""
        calls = [
            (call, next((claims for due, claims in self.due if due == call), None))
            for call in self.task.actions or ()
        ]
        return list(replay(self.pack, calls, self.task.rows))

    @property
    def replayable(self) -> bool:
        return self.task.actions is not None and bool(self.pack.tools)

    @property
    def final(self) -> Database:
        return self.played[-1].after if self.played else self.task.rows

    def row_problems(self, db: Database, checked: Database) -> list[str]:
        """Schema problems in rows that `checked` does not share, or failing those, broken invariants."""
        if problems := list(self._schema_problems(db, checked)):
            return problems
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

    def _schema_problems(self, db: Database, checked: Database) -> Iterator[str]:
        types = self.pack.row_types
        if types and db.keys() != types.keys():
            yield f"the tables are {sorted(db)}, but the domain has {sorted(types)}"
            return
        for table, kind in types.items():
            known = checked.get(table, {})
            for key, row in db[table].items():
                try:
                    if known.get(key) is not row:
                        kind.validate_python(row, strict=True)
                except ValidationError as error:
                    yield f"{table}.{key}: {first_problem(error)}"
