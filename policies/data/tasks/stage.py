"""The rows of one task, into which each request puts a pair.

Every pair stands on its lawful side until the last request has its words. Only then are the sides
taken, so nothing that is drawn or said can depend on them.
"""

import random
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from clausewalk.policies.core.database import Database, Row
from clausewalk.policies.core.scene import Unsuitable
from clausewalk.policies.data.actions import Action
from clausewalk.policies.data.expression import Cell
from clausewalk.policies.data.tasks.describe import Mark
from clausewalk.policies.data.tasks.fragments import rows_at_issue
from clausewalk.policies.data.tasks.graft import Graft, NoRoom
from clausewalk.policies.data.tasks.moves import Moves
from clausewalk.policies.data.tasks.pairs import Pair, Point, Values, granted, is_lawful_call
from clausewalk.policies.data.tasks.rows import NewId, RowKey
from clausewalk.policies.data.tasks.search import Search

TRIES = 8
# The first tries also draw again what the rules read, and so may leave the pair's side of the boundary.
BOLD_TRIES, VARIED_TRIES = 1, 3
# How often a pair takes over a row that is there, rather than add one.
SHARED = 0.7
# Near misses stop here: rows cost time at every later step, and an agent's attention.
MAX_ROWS = 24


@dataclass(slots=True)
class Placed:
    """A pair in a task, with one refused turn at most. `subjects` are the rows that it names."""

    pair: Pair
    subjects: list[RowKey]
    refused: bool = False


@dataclass(slots=True)
class Stage:
    """`beyond` is `db` with every pair on its refused side. `pinned` cells are turned, or spoken of."""

    search: Search
    db: Database
    beyond: Database
    placed: list[Placed] = field(default_factory=list)
    marks: list[Mark] = field(default_factory=list)
    pinned: set[Cell] = field(default_factory=set)
    said: Values = field(default_factory=dict)

    def place(self, pairs: Sequence[Pair], at_edge: bool, rng: random.Random, ids: NewId) -> Placed:
        """One of the pairs, put among the rows so that it and all before it hold. Raises `Unsuitable`."""
        pairs = self.usable(pairs)
        for attempt in range(TRIES):
            pair = self._narrowed(rng.choice(pairs), at_edge, rng)
            if pair and (placed := self._try(pair, attempt, rng, ids)):
                return placed
        raise Unsuitable(f"the rows leave no room for {pairs[0].action.name}")

    def usable(self, pairs: Sequence[Pair]) -> list[Pair]:
        """Those that contradict nothing said so far, and turn no cell of the customer's that is taken."""
        customers = self.search.rows.customers
        taken = [name for table, _, name in self.pinned if table == customers]
        found = [
            p for p in pairs if self._agrees(p) and not (p.knob.table == customers and p.knob.name in taken)
        ]
        if not found:
            raise Unsuitable(f"an earlier request leaves no case of {pairs[0].action.name}")
        return found

    def _agrees(self, pair: Pair) -> bool:
        """What the customer says of themselves holds for the whole conversation."""
        if not pair.knob.table and pair.knob.name in self.said:
            return False
        return all(
            self.said.get(n, values[n]) == values[n] for action, values in pair.calls for n in action.says
        )

    def _narrowed(self, pair: Pair, at_edge: bool, rng: random.Random) -> Pair | None:
        """The pair with one turn on each side, standing on the lawful one."""
        if not (pair.lawful and pair.refused):
            return pair
        nearest = at_edge and self.search.moves[pair.action.name].is_ordered(pair.knob)
        lawful, refused = (
            turns[0] if nearest else rng.choice(turns) for turns in (pair.lawful, pair.refused)
        )
        point = pair.point.turned(self.search.rows, pair.knob, lawful)
        fallbacks = (rng.choice(pair.fallbacks),) if pair.fallbacks else ()
        return point and replace(pair, point=point, refused=(refused,), fallbacks=fallbacks)

    def _try(self, pair: Pair, attempt: int, rng: random.Random, ids: NewId) -> Placed | None:
        rows = self.search.rows
        graft = Graft(rows, self.db, self.pinned, rng, ids)
        try:
            pair = graft.copy(pair, partial(self._host, pair, rows_at_issue(rows, pair), rng))
        except NoRoom:
            return None
        if self.placed and not rows.believable(graft.db):
            return None
        if attempt < VARIED_TRIES:
            pair = self._varied(pair, graft.written, rng)
        if attempt < BOLD_TRIES and not pair.before:
            pair = self._nudged(pair, rng, ids)
        db = pair.point.db
        if not (self.placed or rows.believable(db)) or not self._holds(pair, db):
            return None
        if not self._is_possible_in_turn(pair, db):
            return None
        placed = Placed(pair, rows_at_issue(rows, pair))
        if not self.accept(db, placed):
            return None
        knob = pair.knob
        for turn in pair.refused if knob.table else ():
            self.pinned |= {(knob.table, knob.key, name) for name in turn.cells or ["id"]}
        self.said |= {name: values[name] for action, values in pair.calls for name in action.says}
        if not knob.table and knob.name in pair.action.says:
            self.said[knob.name] = None  # it differs between the sides, so no other request may have it
        return placed

    def _host(
        self, pair: Pair, subjects: list[RowKey], rng: random.Random, table: str, row: Row, there: list[str]
    ) -> tuple[str | None, bool]:
        """The row that stands in for one of the pair's, and whether that keeps its own cells."""
        if not there:
            return None, False
        rows, named = self.search.rows, (table, row["id"]) in subjects
        if table == rows.customers:
            return there[0], rng.random() < 0.5
        actions = [action for action, _ in pair.calls]
        if not named and not any(table in self.search.moves[each.name].tables for each in actions):
            return there[0], True
        dropped = (table, row["id"]) == (pair.knob.table, pair.knob.key) and not pair.knob.name
        free = [key for key in there if self._may_share(table, key, actions if named else [], dropped)]
        if not free or (rng.random() > SHARED and len(there) < rows.count(table)[1]):
            return None, False
        key = rng.choice(free)
        return key, self._is_subject(table, key) and rng.random() < 0.5

    def _is_subject(self, table: str, key: str) -> bool:
        return any((table, key) in each.subjects for each in self.placed)

    def _may_share(self, table: str, key: str, actions: Sequence[Action], dropped: bool) -> bool:
        """Two different requests may be about one account, but not about one purchase."""
        if (table, key, "id") in self.pinned:
            return False
        earlier = [a for each in self.placed if (table, key) in each.subjects for a, _ in each.pair.calls]
        if not earlier:
            return True
        if dropped or any(first is then for first in earlier for then in actions):
            return False
        rows = self.search.rows
        return not actions or bool(rows.children[table]) or rows.count(table)[1] == 1

    def _is_possible_in_turn(self, pair: Pair, db: Database) -> bool:
        """Whether the tool would still take the call once the earlier requests are granted."""
        needed = {cell for need in pair.action.needs.values() for cell in need.reads}
        for action, values in (call for each in self.placed for call in reversed(each.pair.calls)):
            if not needed.isdisjoint(action.writes):
                db = granted(action, Point(db, values)) or db
        return db is pair.point.db or not pair.action.rejection(db, pair.point.values)

    def _varied(self, pair: Pair, written: Iterable[RowKey], rng: random.Random) -> Pair:
        """The pair with new values in the cells that its actions do not read."""
        rows, db = self.search.rows, pair.point.db
        read = [self.search.moves[action.name].columns for action, _ in pair.calls]
        for table, key in written:
            if self.placed and (table == rows.customers or self._is_subject(table, key)):
                continue
            columns = rows.tables[table].columns
            loose = [
                name
                for name in rows.free[table]
                if columns[name].kind != "text"
                and (table, key, name) not in self.pinned
                and not any((table, name) in each for each in read)
            ]
            if loose and (cells := rows.drawn(db, table, loose, rng)):
                db = rows.changed(db, table, key, cells) or db
        return replace(pair, point=Point(db, pair.point.values))

    def _nudged(self, pair: Pair, rng: random.Random, ids: NewId) -> Pair:
        """The pair with another value for one argument, so that tasks do not repeat the pair's own."""
        moves = self.search.moves[pair.action.name]
        held = [name for each in (*pair.fallbacks, *(turn.values for turn in pair.refused)) for name in each]
        names = [name for name in moves.loose_arguments if name not in held]
        if not names:
            return pair
        name = rng.choice(names)
        value = moves.draw(moves.values[name], pair.point, rng)
        return replace(pair, point=Point(pair.point.db, pair.point.values | {name: value}))

    def _holds(self, pair: Pair, db: Database) -> bool:
        rows, point = self.search.rows, Point(db, pair.point.values)
        if not pair.holds(rows, point):
            return False
        for fallback in pair.fallbacks:
            beyond = point.turned(rows, pair.knob, pair.refused[0])
            asked = [point.values, beyond.values] if beyond else []
            if not beyond or any(fallback.items() <= values.items() for values in asked):
                return False
            if not is_lawful_call(pair.action, Point(beyond.db, beyond.values | fallback)):
                return False
        return True

    def accept(self, db: Database, new: Placed | None = None) -> bool:
        """Take these rows if every description and every earlier pair still holds on them."""
        if not all(mark.holds(db) for mark in self.marks):
            return False
        grown = [table for table in self.search.rows.tables if len(db[table]) != len(self.db[table])]
        edited = _edited_columns(self.db, db)
        for each in self.placed:
            moves = [self.search.moves[action.name] for action, _ in each.pair.calls]
            if any(_is_affected(m, grown, edited) for m in moves) and not self._holds(each.pair, db):
                return False
        placed = [*self.placed, new] if new else self.placed
        beyond = self.turned(db, placed)
        if beyond is None or not all(mark.holds(beyond) for mark in self.marks):
            return False
        if not all(key in beyond[table] for each in placed for table, key in each.subjects):
            return False
        self.db, self.beyond, self.placed = db, beyond, placed
        return True

    def turned(self, db: Database, placed: Iterable[Placed]) -> Database | None:
        """The rows with these pairs on their refused sides, if that is believable."""
        point: Point | None = Point(db, {})
        for pair in (each.pair for each in placed if each.pair.refused):
            point = point and point.turned(self.search.rows, pair.knob, pair.refused[0])
        return point.db if point else None

    def pin(self, marks: Iterable[Mark]) -> None:
        """Keep these descriptions true, and true of one row, from now on."""
        for mark in marks:
            if mark.table in self.search.rows.tables:
                self.marks.append(mark)
                self.pinned |= {(mark.table, mark.key, name) for name in mark.cells}

    def add_near_misses(self, most: int, rng: random.Random, ids: NewId) -> None:
        """Up to `most` more rows in each table, where they change no answer, so that a look-up is work."""
        rows = self.search.rows
        if not self.placed:
            self.db = self.beyond = rows.founded(self.db, rng, ids) or self.db
        for table in rows.tables:
            fewest, limit = rows.count(table)
            short = max(
                (fewest - len(rows.under(self.db, table, p)) for p in rows.parents(self.db, table)), default=0
            )
            wanted = max(short, rng.randint(0, most)) if limit > 1 or not fewest else 0
            while wanted and not self._add_rows(table, wanted, rng, ids):
                wanted //= 2

    def _add_rows(self, table: str, wanted: int, rng: random.Random, ids: NewId) -> bool:
        rows, db = self.search.rows, self.db
        for _ in range(min(wanted, MAX_ROWS - sum(len(db[name]) for name in rows.tables))):
            parents = [
                p for p in rows.parents(db, table) if len(rows.under(db, table, p)) < rows.count(table)[1]
            ]
            if parents and (grown := rows.added(db, table, rng.choice(parents), rng, ids, {})):
                db = grown[0]
        return db is self.db or self.accept(db)


def _edited_columns(old: Database, new: Database) -> set[tuple[str, str]]:
    return {
        (table, name)
        for table, rows in old.items()
        if rows is not new[table]
        for key, row in rows.items()
        if row is not new[table][key]
        for name, value in row.items()
        if value != new[table][key][name]
    }


def _is_affected(moves: Moves, grown: list[str], edited: set[tuple[str, str]]) -> bool:
    return any(table in moves.scanned for table in grown) or not edited.isdisjoint(moves.columns)
