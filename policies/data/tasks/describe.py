"""Descriptions: the words by which a customer picks out a row, each backed by a query."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from clausewalk.policies.core.database import Database, Row
from clausewalk.policies.core.query import Condition, Query
from clausewalk.policies.data.pack import DataPack
from clausewalk.policies.data.tasks.wording import Wording
from clausewalk.policies.data.templates import fill, slots


@dataclass(frozen=True, slots=True)
class Mark:
    """The cells by which one row is told from the others of its table."""

    table: str
    key: str
    cells: Row

    @property
    def where(self) -> tuple[Condition, ...]:
        return tuple((name, "==", value) for name, value in self.cells.items())

    @property
    def query(self) -> Query:
        return Query(self.table, where=self.where)

    def fits(self, db: Database) -> list[str]:
        cells = self.cells.items()
        return [key for key, row in db[self.table].items() if cells <= row.items()]

    def holds(self, db: Database) -> bool:
        return self.fits(db) == [self.key]


@dataclass(frozen=True, slots=True)
class Description:
    """`marks` are those of the row itself, first, and of the rows that its words mention."""

    words: str
    marks: list[Mark] = field(default_factory=list)


class Describer:
    """Words that are true, and fit one row, on each of the `sides`."""

    def __init__(
        self, data: DataPack, wording: Wording, sides: Sequence[Database], rng: random.Random
    ) -> None:
        self._data, self._wording, self._sides, self._rng = data, wording, sides, rng

    def templates(self, table: str) -> list[str]:
        """The table's descriptions that an agent can look up, in a random order."""
        shown = _visible_descriptions(self._data, table)
        return self._rng.sample(shown, len(shown)) if shown[1:] else list(shown)

    def mark(self, table: str, key: str, template: str, *, but: str = "") -> Mark:
        """The cells by which the template says which row it is about. A claim leaves out the claimed one."""
        row = self._sides[0][table][key]
        return Mark(table, key, {name: row[name] for name in slots(template) if name != but})

    def singles_out(self, mark: Mark) -> bool:
        return all(mark.holds(db) for db in self._sides)

    def describe(self, table: str, key: str) -> Description | None:
        for template in self.templates(table):
            mark = self.mark(table, key, template)
            if self.singles_out(mark):
                described = self.filled(table, key, template)
                return Description(described.words, [mark, *described.marks])
        return None

    def name(self, table: str, key: str) -> Description:
        """By description if there is one, else by id."""
        return self.describe(table, key) or Description(self._wording.by_id(table, key))

    def filled(self, table: str, key: str, template: str) -> Description:
        """A template about the row, as the first side has it. The marks are of the other rows in it."""
        row, columns = self._sides[0][table][key], self._data.tables[table].columns
        words, marks = {"id": key}, []
        for name in slots(template):
            if name == "id":
                continue
            if target := columns[name].table:
                inner = self.name(target, row[name])
                words[name] = inner.words
                marks += inner.marks
            else:
                words[name] = self._wording.spell(columns[name], row[name])
        return Description(fill(template, words), marks)

    def optimum(self, table: str, key: str) -> tuple[str, Query] | None:
        """Words that rank a catalogue's row first or second by one of its columns, with no tie."""
        found = [each for each in _optima(self._data, table, key) if self._wording.can_say(each.frame)]
        if not found:
            return None
        frame, best, query = self._rng.choice(found)
        return self._wording.frame(frame, best=best, noun=self._data.tables[table].spec.noun), query


class Optimum(NamedTuple):
    frame: str
    best: str
    query: Query


@lru_cache(maxsize=64)
def _visible_descriptions(data: DataPack, table: str) -> tuple[str, ...]:
    return tuple(
        template
        for template in data.tables[table].spec.called
        if all(name == "id" or (table, name) in data.visible for name in slots(template))
    )


@lru_cache(maxsize=256)
def _optima(data: DataPack, table: str, key: str) -> tuple[Optimum, ...]:
    catalogue = data.tables[table]
    rows = catalogue.rows or {}
    frames = ("best", "second_best") if len(rows) > 3 else ("best",)
    found = []
    for name, column in catalogue.columns.items():
        for end in ("lowest", "highest"):
            best = getattr(column.spec, end, None)
            if not best or (table, name) not in data.visible:
                continue
            order = sorted((row[name] for row in rows.values()), reverse=end == "highest")
            rank = order.index(rows[key][name]) + 1
            top = order[: rank + 1]
            if rank <= len(frames) and len(set(top)) == len(top):
                query = Query(table, by=name, rank=rank, highest=end == "highest")
                found.append(Optimum(frames[rank - 1], best, query))
    return tuple(found)
