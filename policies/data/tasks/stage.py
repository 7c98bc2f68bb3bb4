"""The rows of one task, and what its requests have come to rely on in them.

Every pair stands on its lawful side until the last request has its words. Only then are the sides
taken, so nothing that is drawn or said can depend on them.
"""

import random
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from clausewalk.policies.core.database import Database
from clausewalk.policies.core.scene import Unsuitable
from clausewalk.policies.data.expression import Cell
from clausewalk.policies.data.tasks.describe import Mark
from clausewalk.policies.data.tasks.moves import Moves
from clausewalk.policies.data.tasks.pairs import Pair, Point
from clausewalk.policies.data.tasks.rows import NewId, RowKey, Rows
from clausewalk.policies.data.tasks.said import Said

# Near misses stop here: rows cost time at every later step.
MAX_ROWS = 24
FILLING_TRIES = 8


@dataclass(slots=True)
class Placed:
    """A pair in a task, with one refused turn at most. `subjects` are the rows that it names."""

    pair: Pair
    moves: Sequence[Moves]
    subjects: list[RowKey]
    refused: bool = False
    _holds_at: Point | None = None

    @property
    def turned(self) -> list[Cell]:
        """The cells in which its sides differ. A row that comes or goes counts by its id."""
        knob = self.pair.knob
        turns = self.pair.refused if knob.table else ()
        return [(knob.table, knob.key, name) for turn in turns for name in turn.cells or ["id"]]

    def holds(self, rows: Rows, point: Point) -> bool:
        """As `Pair.holds`, which is too slow to ask twice of one point."""
        known = self._holds_at
        if not (known and known.db is point.db and known.values == point.values):
            if not self.pair.holds(rows, point):
                return False
            self._holds_at = point
        return True

    def is_affected(self, grown: Sequence[str], edited: Sequence[Cell]) -> bool:
        """Whether new rows in these tables, or new values in these cells, could change its answer."""
        for moves in self.moves:
            if any(table in moves.scanned for table in grown):
                return True
            if any((table, name) in moves.columns for table, _, name in edited):
                return True
        return False


@dataclass(slots=True)
class Stage:
    """`beyond` is `db` with every pair on its refused side. `pinned` cells are turned, or spoken of."""

    rows: Rows
    db: Database
    beyond: Database
    placed: list[Placed] = field(default_factory=list)
    marks: list[Mark] = field(default_factory=list)
    pinned: set[Cell] = field(default_factory=set)
    said: list[Said] = field(default_factory=list)

    def spoiled(self, db: Database) -> Placed | None:
        """The first pair that would no longer hold on these rows."""
        grown = [table for table in self.rows.tables if db[table].keys() != self.db[table].keys()]
        edited = edited_cells(self.db, db)
        for each in self.placed:
            if each.is_affected(grown, edited) and not each.holds(
                self.rows, Point(db, each.pair.point.values)
            ):
                return each
        return None

    def take(self, db: Database, new: Placed | None = None) -> bool:
        """Take these believable rows, which spoil no pair, if every description still holds on them."""
        placed = [*self.placed, new] if new else self.placed
        beyond = self.turned(db, placed)
        if not all(mark.holds(db) and mark.holds(beyond) for mark in self.marks):
            return False
        if not all(key in beyond[table] for each in placed for table, key in each.subjects):
            return False
        self.db, self.beyond, self.placed = db, beyond, placed
        return True

    def turned(self, db: Database, placed: Iterable[Placed]) -> Database:
        """The rows with these pairs on their refused sides, believable or not."""
        for pair in (each.pair for each in placed if each.pair.knob.table):
            db = self.rows.forced(db, pair.knob.table, pair.knob.key, pair.refused[0].cells)
        return db

    def final(self) -> Database | None:
        """The rows with each pair on the side that it was given, if that is believable."""
        refused = [each for each in self.placed if each.refused]
        db = self.turned(self.db, refused)
        suspects = self.rows.affected(db, [cell for each in refused for cell in each.turned])
        return None if any(self.rows.faults(db, suspects)) else db

    def pin(self, marks: Iterable[Mark]) -> None:
        """Keep these descriptions true, and true of one row, from now on."""
        for mark in marks:
            if mark.table in self.rows.tables:
                self.marks.append(mark)
                self.pinned |= {(mark.table, mark.key, name) for name in mark.cells}

    def add_near_misses(self, most: int, rng: random.Random, ids: NewId) -> None:
        """The rows that `count` demands, and up to `most` more in each table that the agent must search."""
        rows = self.rows
        if not self.placed:
            self.db = self.beyond = rows.founded(self.db, rng, ids) or self.db
        searched = {table for each in self.placed for table, _ in each.subjects}
        searched.update(table for each in self.placed for moves in each.moves for table in moves.scanned)
        for table in rows.tables:
            self._fill(table, rng, ids)
            wanted = rng.randint(0, most) if table in searched else 0
            while wanted and not self._add_rows(table, wanted, rng, ids):
                wanted //= 2

    def _fill(self, table: str, rng: random.Random, ids: NewId) -> None:
        """Raises `Unsuitable`, since a rule may take a row that `count` promises for granted."""
        failures = 0
        while short := self.rows.short(self.db, table) or self.rows.short(self.beyond, table):
            is_there = short[0] in self.rows.parents(self.db, table)
            grown = is_there and self.rows.added(self.db, table, short[0], rng, ids, {})
            failures += not (grown and self.take_new_rows(grown[0]))
            if failures == FILLING_TRIES:
                raise Unsuitable(f"{table} cannot be given the fewest rows of its `count`")

    def _add_rows(self, table: str, wanted: int, rng: random.Random, ids: NewId) -> bool:
        rows, db = self.rows, self.db
        room = MAX_ROWS - sum(len(db[name]) for name in rows.tables if not rows.tables[name].spec.each)
        for _ in range(min(wanted, room)):
            most = rows.count(table)[1]
            roomy = [
                parent for parent in rows.parents(db, table) if len(rows.under(db, table, parent)) < most
            ]
            if roomy and (grown := rows.added(db, table, rng.choice(roomy), rng, ids, {})):
                db = grown[0]
        return db is self.db or self.take_new_rows(db)

    def take_new_rows(self, db: Database) -> bool:
        """As `take`, for rows that were drawn with no regard to the refused sides."""
        if self.rows.is_watched(cell for each in self.placed for cell in each.turned):
            beyond = self.turned(db, self.placed)
            new = [
                (name, key)
                for name in self.rows.tables
                for key in beyond[name]
                if key not in self.beyond[name]
            ]
            if any(self.rows.faults(beyond, new)):
                return False
        return not self.spoiled(db) and self.take(db)


def edited_cells(old: Database, new: Database) -> list[Cell]:
    """Of the rows that both have."""
    return [
        (table, key, name)
        for table, rows in old.items()
        if rows is not new[table]
        for key, row in rows.items()
        if row is not new[table].get(key, row)
        for name, value in row.items()
        if value != new[table][key][name]
    ]
