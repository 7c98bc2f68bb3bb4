"""Copying a pair into a task's rows, under new ids and names."""

import random
from collections.abc import Callable, Container
from dataclasses import replace
from typing import Any

from clausewalk.policies.core.database import Database, Row
from clausewalk.policies.data.actions import Action
from clausewalk.policies.data.expression import Cell
from clausewalk.policies.data.tasks.invent import invent
from clausewalk.policies.data.tasks.pairs import Knob, Pair, Point, Turn, Values
from clausewalk.policies.data.tasks.rows import NewId, RowKey, Rows
from clausewalk.policies.data.values import Value

# Gives the row of the task that stands in for one of the pair's, if any, and whether it keeps its cells.
Host = Callable[[str, Row, list[str]], tuple[str | None, bool]]


class NoRoom(Exception):
    """The pair does not fit beside the rows that are there."""


class Graft:
    """One try. `written` are the rows that were added or overwritten."""

    def __init__(
        self, rows: Rows, db: Database, pinned: Container[Cell], rng: random.Random, ids: NewId
    ) -> None:
        self._rows, self._pinned, self._rng, self._ids = rows, pinned, rng, ids
        self.db = db
        self.written: list[RowKey] = []
        self._keys: dict[RowKey, str] = {}
        self._texts: dict[str, str] = {}

    def copy(self, pair: Pair, host: Host) -> Pair:
        """The pair, which has one turn on each side, as it stands in `db`. Raises `NoRoom`."""
        knob = pair.knob
        turned = [name for turn in pair.refused for name in turn.cells or ()]
        for table in self._rows.tables:
            for key, row in pair.point.db[table].items():
                at_knob = (table, key) == (knob.table, knob.key)
                self._copy_row(table, row, host, turned if at_knob else [])
        if knob.table and (knob.table, knob.key) not in self._keys:
            self._keys[knob.table, knob.key] = self._ids(self._rows.tables[knob.table].prefix)
        before = pair.before and (pair.before[0], self._values(*pair.before))
        return replace(
            pair,
            point=Point(self.db, self._values(pair.action, pair.point.values)),
            knob=Knob(knob.table, self._keys.get((knob.table, knob.key), ""), knob.name),
            lawful=(Turn(),) if pair.lawful else (),
            refused=tuple(self._turn(pair, turn) for turn in pair.refused),
            fallbacks=tuple(self._values(pair.action, each) for each in pair.fallbacks),
            before=before,
        )

    def _copy_row(self, table: str, row: Row, host: Host, turned: list[str]) -> None:
        rows, columns = self._rows, self._rows.tables[table].columns
        parent, above = rows.parent_id(table, row), rows.parent_table(table)
        siblings = rows.under(self.db, table, self._keys[above, parent] if above and parent else None)
        taken = {key for (name, _), key in self._keys.items() if name == table}
        key, keeps = host(table, row, [each["id"] for each in siblings if each["id"] not in taken])
        if key is None:
            if len(siblings) >= rows.count(table)[1]:
                raise NoRoom
            key = self._keys[table, row["id"]] = self._ids(rows.tables[table].prefix)
            self._write(table, self._cells(table, row))
            return
        self._keys[table, row["id"]] = key
        old = self.db[table][key]
        self._texts |= {row[name]: old[name] for name in columns if columns[name].kind == "text"}
        if any((table, key, name) in self._pinned for name in turned):
            raise NoRoom
        names = (
            turned if keeps else [name for name in rows.free[table] if (table, key, name) not in self._pinned]
        )
        if names:
            self._write(table, old | self._cells(table, {name: row[name] for name in names}))

    def _write(self, table: str, row: Row) -> None:
        self.db = self._rows.placed(self.db, table, row)
        self.written.append((table, row["id"]))

    def _cells(self, table: str, cells: Row) -> Row:
        columns = self._rows.tables[table].columns
        copied: Row = {}
        person = None
        for name, value in cells.items():
            copied[name] = (
                self._keys[table, value] if name == "id" else self._value(columns[name], value, person)
            )
            if name != "id" and columns[name].spec.like == "name":
                person = copied[name]
        return copied

    def _value(self, kind: Value, value: Any, person: str | None = None) -> Any:
        """Texts that were equal stay equal."""
        if kind.table in self._rows.tables:
            keys = [
                self._keys.get((kind.table, each)) for each in (value if kind.kind == "list" else [value])
            ]
            if None in keys:
                raise NoRoom
            return sorted(map(str, keys)) if kind.kind == "list" else keys[0]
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
