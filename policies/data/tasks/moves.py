"""The moves of the search: a first point for an action, and random turns of what a condition reads."""

import random
import re
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from datetime import date, timedelta
from typing import Any, NamedTuple

from clausewalk.policies.core.database import Database, Row
from clausewalk.policies.data.actions import Action
from clausewalk.policies.data.expression import Expression
from clausewalk.policies.data.tasks.invent import invent
from clausewalk.policies.data.tasks.mend import FREE, HELD, mended
from clausewalk.policies.data.tasks.pairs import Knob, Point, Turn, Values
from clausewalk.policies.data.tasks.rows import NewId, RowKey, Rows
from clausewalk.policies.data.values import ORDERED, Value

# A narrow window in a wide range is seldom hit by chance. So many draws go near a number that the
# action's conditions name, and so many repeat a value that the rows already hold.
NEAR_LANDMARK, REPEATED = 0.25, 0.15
# How often other cells of a row are drawn again to make a turned cell believable.
MENDS = 3
# How often a new row copies another.
COPIED = 0.7
MAX_LANDMARK_DAYS = 40_000


def conditions(action: Action) -> list[Expression]:
    return [*action.needs.values(), *(rule.expression for rule in action.rules), *action.unclear]


def scanned(rows: Rows, expressions: Iterable[Expression]) -> list[str]:
    """The drawn tables that these select from, and in which one more row may thus matter."""
    names = {table for each in expressions for table in each.scanned}
    return [table for table in rows.tables if table in names]


def spoken(action: Action) -> dict[str, Value]:
    """The arguments that the customer gives, and what only they can say."""
    return {name: action.arguments[name] for name in action.asked} | dict(action.says)


def named_rows(action: Action, values: Values) -> list[RowKey]:
    named = []
    for name in action.asked:
        argument = action.arguments[name]
        if argument.table and values.get(name):
            keys = values[name] if argument.kind == "list" else [values[name]]
            named += [(argument.table, key) for key in keys]
    return named


class Move(NamedTuple):
    """A turn of a knob, and the point to which it leads."""

    knob: Knob
    turn: Turn
    point: Point


class Moves:
    def __init__(self, rows: Rows, action: Action) -> None:
        self.rows, self.action = rows, action
        self.values = {name: each for name, each in spoken(action).items() if each.table != rows.customers}
        self._scanned = {each.key: scanned(rows, [each]) for each in conditions(action)}
        self.scanned = scanned(rows, conditions(action))
        # All that the conditions read, with the columns from which any of that is worked out.
        self.columns = rows.with_sources({cell for each in conditions(action) for cell in each.reads})
        self.needed = {column for need in action.needs.values() for column in need.reads}
        # By table, the choices and flags among those, such as a status.
        self.needed_states = {
            name: [key for key, each in table.columns.items() if (name, key) in self.needed and each.is_state]
            for name, table in rows.tables.items()
        }
        # A condition may ask for another row than the one to which a column refers.
        referred = [rows.tables[t].columns[c].table for t, c in self.columns if c in rows.links.get(t, ())]
        named = [value.table for value in self.values.values()]
        self._chosen_among = [table for table in rows.tables if table in named and table in referred]
        self.loose_arguments = [
            name
            for name, value in self.values.items()
            if name in action.arguments and value.table not in rows.tables and value.kind != "text"
        ]
        written = {float(n) for each in conditions(action) for n in re.findall(r"\b\d+\.?\d*", each.text)}
        terms = {rows.data.terms[name] for each in conditions(action) for name in each.terms}
        self._numbers = sorted({0, *written, *terms})
        today = date.fromisoformat(rows.data.today)
        days = [sign * int(n) for n in self._numbers if abs(n) < MAX_LANDMARK_DAYS for sign in (1, -1)]
        self._dates = [(today + timedelta(days=each)).isoformat() for each in days]

    def start(self, rng: random.Random, ids: NewId, crowded: Sequence[str] = ()) -> Point | None:
        """A customer with few rows, but any number in the `crowded` tables, and values for the action."""
        db = self.rows.founded(self.rows.empty, rng, ids)
        if db is None:
            return None
        customer = next(iter(db[self.rows.customers]))
        values: Values = {name: customer for name in self.action.asked if name not in self.values}
        for name, value in self.values.items():
            if value.table in self.rows.tables:
                wanted = sum(map(_most_ids, (v for v in self.values.values() if v.table == value.table)))
                db = self._with_rows(db, value.table, wanted - len(db[value.table]), rng, ids)
            if (drawn := self.draw(value, Point(db, values), rng)) is None:
                return None
            values[name] = drawn
        for table in self._chosen_among:
            db = self._with_rows(db, table, rng.randint(1, 3) - len(db[table]), rng, ids)
        for table in crowded:
            db = self._with_rows(db, table, rng.randint(0, self.rows.count(table)[1]), rng, ids)
        return Point(db, values)

    def _with_rows(self, db: Database, table: str, more: int, rng: random.Random, ids: NewId) -> Database:
        for _ in range(more):
            if grown := self.rows.grown(db, table, rng, ids, self._model(db, table, rng)):
                db = grown[0]
        return db

    def _model(self, db: Database, table: str, rng: random.Random) -> Row | None:
        """At times the cells of a row that one rule reads, since a limit needs several rows alike."""
        counted = [each.scanned[table] for each in conditions(self.action) if table in each.scanned]
        if not (counted and db[table]) or rng.random() > COPIED:
            return None
        row, columns = rng.choice(list(db[table].values())), self.rows.tables[table].columns
        free = [name for name in self.rows.free[table] if columns[name].kind != "text"]
        names = [name for name in rng.choice(counted) if name in free and name not in self.rows.called[table]]
        return {name: row[name] for name in (*names, self.rows.parent[table]) if name}

    def names_its_rows(self, point: Point) -> bool:
        """Whether every row that the call names is still there."""
        return all(key in point.db[table] for table, key in named_rows(self.action, point.values))

    def value_of(self, knob: Knob) -> Value:
        return self.rows.tables[knob.table].columns[knob.name] if knob.table else self.values[knob.name]

    def is_ordered(self, knob: Knob) -> bool:
        """Whether the knob has an edge."""
        is_value = bool(knob.name) if knob.table else knob.name in self.values
        return is_value and self.value_of(knob).kind in ORDERED

    def is_reference(self, knob: Knob) -> bool:
        return self.value_of(knob).table is not None

    def knobs(self, expression: Expression, point: Point) -> dict[str, list[Knob]]:
        """All that the condition reads and that can be turned, by label."""
        knobs = [Knob(name=name) for name in self.values if name in expression.names]
        amounts = [rule for rule in self.action.rules if rule.argument in expression.names]
        values = point.values | self.action.amounts(point.db, point.values) if amounts else point.values
        for rule in amounts:
            if rule.expression is not expression:
                knobs += [knob for each in self.knobs(rule.expression, point).values() for knob in each]
        for table, key, column in expression.cells(point.db, values):
            knobs += self._cell_knobs(point.db, table, key, column)
        for table in self._scanned[expression.key]:
            fewest, most = self.rows.count(table)
            if fewest < most:
                knobs.append(Knob(table))
                knobs += [Knob(table, key) for key in point.db[table]]
        grouped: dict[str, list[Knob]] = {}
        for knob in dict.fromkeys(knobs):
            grouped.setdefault(knob.label, []).append(knob)
        return grouped

    def _cell_knobs(self, db: Database, table: str, key: str, column: str) -> list[Knob]:
        """A cell with an `initial` is turned through the cells from which that is worked out."""
        if table not in self.rows.tables:
            return []
        if column in self.rows.free[table]:
            return [Knob(table, key, column)]
        if (initial := self.rows.tables[table].initial.get(column)) is None:
            return []
        cells = [(table, key, name) for name in sorted(initial.names)] + initial.cells(db, db[table][key])
        others = [cell for cell in dict.fromkeys(cells) if cell != (table, key, column)]
        return [knob for cell in others for knob in self._cell_knobs(db, *cell)]

    def move(self, point: Point, knob: Knob, rng: random.Random, ids: NewId) -> Move | None:
        """A random turn of the knob, and where it leads. A new row comes back with a knob of its own."""
        if not knob.table:
            value = self.draw(self.values[knob.name], point, rng)
            if value is None or value == point.values[knob.name]:
                return None
            turn = Turn(values={knob.name: value})
            return Move(knob, turn, Point(point.db, point.values | turn.values))
        if knob.name:
            value = self.draw(self.value_of(knob), point, rng)
            if value is None or value == point.db[knob.table][knob.key][knob.name]:
                return None
            return self.set_cell(point, knob, value, rng)
        if knob.key and rng.random() < 0.5:
            moved = point.turned(self.rows, knob, Turn(None))
            return Move(knob, Turn(None), moved) if moved else None
        grown = self.rows.grown(point.db, knob.table, rng, ids, self._model(point.db, knob.table, rng))
        if grown is None:
            return None
        db, key = grown
        return Move(Knob(knob.table, key), Turn(db[knob.table][key]), Point(db, point.values))

    def jumped(self, point: Point, expression: Expression, rng: random.Random) -> Point:
        """The point with a new value in a cell that other rows' conditions read, and those rows mended.

        One move cannot make a customer of many years a new one, since their rows would be older than they.
        """
        knobs = [knob for each in self.knobs(expression, point).values() for knob in each]
        cells = [(knob.table, knob.key, knob.name) for knob in knobs if knob.table and knob.name]
        watched = [cell for cell in cells if self.rows.is_watched([cell])]
        if not watched:
            return point
        table, key, name = turned = rng.choice(watched)
        value = self.draw(self.rows.tables[table].columns[name], point, rng)
        forced = self.rows.forced(point.db, table, key, {name: value})
        suspects = self.rows.affected(forced, [turned])
        db = mended(self.rows, forced, suspects, lambda cell: HELD if cell == turned else FREE, rng)
        return Point(db, point.values) if db else point

    def set_cell(self, point: Point, knob: Knob, value: Any, rng: random.Random) -> Move | None:
        """A status and its date often go together, so other cells of the row may have to change too."""
        table = self.rows.tables[knob.table]
        tied: dict[str, None] = {}
        for each in (*table.plausible, *table.invariants):
            if knob.name in each.names:
                tied |= {name: None for name in self.rows.free[knob.table] if name in each.names}
        tied.pop(knob.name, None)
        cells = {knob.name: value}
        for _ in range(1 + MENDS if tied else 1):
            if moved := point.turned(self.rows, knob, Turn(cells)):
                return Move(knob, Turn(cells), moved)
            if tied:
                mended = rng.sample(list(tied), rng.randint(1, min(2, len(tied))))
                cells = (self.rows.drawn(point.db, knob.table, mended, rng) or {}) | {knob.name: value}
        return None

    def draw(self, value: Value, point: Point, rng: random.Random) -> Any:
        if value.table:
            keys = list(point.db[value.table])
            if value.kind == "ref":
                return rng.choice(keys) if keys else None
            fewest, most = getattr(value.spec, "count", (1, 1))
            size = min(rng.randint(max(fewest, 1), max(most, 1)), len(keys))
            return sorted(rng.sample(keys, size)) if size >= max(fewest, 1) else None
        chance = rng.random()
        if not value.options:
            held = self._held(value, point) if chance < 2 * REPEATED else []
            return rng.choice(held) if held else invent(value.spec.like or "####", rng)
        if value.kind not in ORDERED or chance > NEAR_LANDMARK + REPEATED:
            return rng.choice(value.options)
        marks: Sequence[Any] = self._held(value, point) if chance < REPEATED else []
        marks = marks or self._landmarks(value)
        place = bisect_left(value.options, rng.choice(marks)) + rng.choice((-1, 0, 0, 1))
        return value.options[place] if 0 <= place < len(value.options) else rng.choice(value.options)

    def _landmarks(self, value: Value) -> Sequence[Any]:
        if value.kind == "time":
            hours = [sign * n for n in self._numbers if abs(n) < MAX_LANDMARK_DAYS for sign in (1, -1)]
            return [value.from_sql(value.origin + each) for each in hours]
        return self._dates if value.kind == "date" else self._numbers

    def _held(self, value: Value, point: Point) -> list[Any]:
        """The values of this kind in the drawn rows and the call."""

        def alike(other: Value) -> bool:
            return other.kind == value.kind and other.spec.like == value.spec.like

        held = [
            point.values[name] for name, each in self.values.items() if alike(each) and name in point.values
        ]
        for name, table in self.rows.tables.items():
            columns = [column for column, each in table.columns.items() if alike(each)]
            held += [row[column] for row in point.db[name].values() for column in columns]
        return held


def _most_ids(value: Value) -> int:
    return getattr(value.spec, "count", (1, 1))[1] if value.kind == "list" else 1
