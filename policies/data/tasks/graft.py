"""Copying a pair into a task's rows, under new ids and names."""

import random
from collections.abc import Callable, Container
from typing import Any

from clausewalk.policies.core.database import Database, Row
from clausewalk.policies.data.actions import Action
from clausewalk.policies.data.expression import Cell
from clausewalk.policies.data.tasks.invent import invent
from clausewalk.policies.data.tasks.pairs import Knob, Pair, Point, Turn, Values
from clausewalk.policies.data.tasks.rows import NewId, RowKey, Rows
from clausewalk.policies.data.values import Value

# Of the rows that could stand in for one of the pair's, gives the one that does, if any, and the columns
# that it takes over.
Host = Callable[[str, Row, list[str]], tuple[str, list[str]] | None]


class NoRoom(Exception):
    """The pair does not fit beside the rows that are there."""


class Graft:
    """One try. It notes the rows that it `added` and the cells that it `edited`."""

    def __init__(self, rows: Rows, db: Database, pinned: Container[Cell], rng: random.Random, ids: NewId):
        self._rows, self._pinned, self._rng, self._ids = rows, pinned, rng, ids
        self._db = db
        self.added: list[RowKey] = []
        self.edited: list[Cell] = []
        self._keys: dict[str, dict[str, str]] = {table: {} for table in rows.tables}
        self._texts: dict[str, str] = {}

    def copy(self, pair: Pair, host: Host, unread: Callable[[str], list[str]]) -> Pair:
        """The pair, which has one turn on each side, on its lawful side in the task. Raises `NoRoom`.

        New rows get new values in the columns that are `unread`.
        """
        knob = pair.knob
        lawful = pair.lawful[0] if pair.lawful else Turn()
        for table in self._rows.tables:
            for key, row in pair.point.db[table].items():
                turned = (lawful.cells or {}) if (table, key) == (knob.table, knob.key) else {}
                if not self._hosted(table, row | turned, host, list(turned)):
                    self._add(table, row | turned, [name for name in unread(table) if name not in turned])
        if knob.table and knob.key not in self._keys[knob.table]:
            self._keys[knob.table][knob.key] = self._ids(self._rows.tables[knob.table].prefix)
        return pair._replace(
            point=Point(self._db, self._values(pair.action, pair.point.values | lawful.values)),
            knob=Knob(knob.table, self._keys[knob.table][knob.key], knob.name) if knob.table else knob,
            lawful=(Turn(),) if pair.lawful else (),
            refused=tuple(self._turn(pair, turn) for turn in pair.refused),
            fallbacks=tuple(self._values(pair.action, each) for each in pair.fallbacks),
            companions=tuple(self._values(pair.action, each) for each in pair.companions),
            before=pair.before and (pair.before[0], self._values(*pair.before)),
        )

    def renamed(self, keys: list[RowKey]) -> list[RowKey]:
        """The rows of the task that stand for these of the pair."""
        return [(table, self._keys[table][key]) for table, key in keys]

    def _hosted(self, table: str, row: Row, host: Host, turned: list[str]) -> bool:
        """Whether a row of the task now stands in for this one."""
        rows = self._rows
        if not self._db[table]:
            return False
        parent, above = rows.parent_id(table, row), rows.parent_table(table)
        if parent and above in self._keys:
            parent = self._keys[above][parent]
        siblings = rows.under(self._db, table, parent)
        taken = self._keys[table].values()
        there = [each["id"] for each in siblings if each["id"] not in taken]
        found = host(table, row, there) if there else None
        if found is None:
            if len(siblings) >= rows.count(table)[1]:
                raise NoRoom
            return False
        key, names = found
        self._keys[table][row["id"]] = key
        old = self._db[table][key]
        self._texts |= {row[name]: old[name] for name in rows.invented[table]}
        if any((table, key, name) in self._pinned for name in turned):
            raise NoRoom
        wanted = {name: row[name] for name in (*names, *turned) if (table, key, name) not in self._pinned}
        cells = {name: value for name, value in self._cells(table, wanted).items() if value != old[name]}
        if cells:
            self._db = rows.placed(self._db, table, old | cells)
            self.edited += [(table, key, name) for name in cells]
        return True

    def _add(self, table: str, row: Row, unread: list[str]) -> None:
        key = self._keys[table][row["id"]] = self._ids(self._rows.tables[table].prefix)
        fresh = self._rows.drawn(self._db, table, unread, self._rng) or {}
        self._db = self._rows.placed(self._db, table, self._cells(table, row) | fresh)
        self.added.append((table, key))

    def _cells(self, table: str, cells: Row) -> Row:
        columns, copied, person = self._rows.tables[table].columns, dict(cells), None
        if "id" in cells:
            copied["id"] = self._keys[table][cells["id"]]
        for name in (*self._rows.links[table], *self._rows.invented[table]):
            if name in cells:
                copied[name] = self._value(columns[name], cells[name], person)
                person = copied[name] if columns[name].spec.like == "name" else person
        return copied

    def _value(self, kind: Value, value: Any, person: str | None = None) -> Any:
        """Texts that were equal stay equal."""
        if kind.table in self._keys:
            keys = self._keys[kind.table]
            try:
                return sorted(keys[each] for each in value) if kind.kind == "list" else keys[value]
            except KeyError:
                raise NoRoom from None
        if kind.spec.like:
            if value not in self._texts:
                self._texts[value] = invent(kind.spec.like, self._rng, person)
            return self._texts[value]
        return value

    def _values(self, action: Action, values: Values) -> Values:
        kinds = {**action.arguments, **action.says}
        return {name: self._value(kinds[name], value) for name, value in values.items()}

    def _turn(self, pair: Pair, turn: Turn) -> Turn:
        cells = self._cells(pair.knob.table, turn.cells) if turn.cells else turn.cells
        return Turn(cells, self._values(pair.action, turn.values))
