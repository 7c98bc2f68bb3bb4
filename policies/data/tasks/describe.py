"""Descriptions: the words by which a customer picks out a row, each backed by a query."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, field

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
        shown = [
            template
            for template in self._data.tables[table].spec.called
            if all(name == "id" or (table, name) in self._data.visible for name in slots(template))
        ]
        return self._rng.sample(shown, len(shown)) if shown[1:] else shown

    def mark(self, table: str, key: str, template: str) -> Mark:
        row = self._sides[0][table][key]
        return Mark(table, key, {name: row[name] for name in slots(template)})

    def describe(self, table: str, key: str) -> Description | None:
        for template in self.templates(table):
            mark = self.mark(table, key, template)
            if all(mark.holds(db) for db in self._sides):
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
        catalogue = self._data.tables[table]
        if catalogue.rows is None:
            return None
        ranks = ("best", "second_best") if len(catalogue.rows) > 3 else ("best",)
        found = []
        for name, column in catalogue.columns.items():
            for end in ("lowest", "highest"):
                best = getattr(column.spec, end, None)
                if not best or (table, name) not in self._data.visible:
                    continue
                order = sorted((row[name] for row in catalogue.rows.values()), reverse=end == "highest")
                rank = order.index(catalogue.rows[key][name]) + 1
                top = order[: rank + 1]
                if (
                    rank <= len(ranks)
                    and len(set(top)) == len(top)
                    and self._wording.can_say(ranks[rank - 1])
                ):
                    words = self._wording.frame(ranks[rank - 1], best=best, noun=catalogue.spec.noun)
                    found.append((words, Query(table, by=name, rank=rank, highest=end == "highest")))
        return self._rng.choice(found) if found else None
