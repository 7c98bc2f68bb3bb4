"""Putting one more pair into a task, so that it and all before it hold."""

import random
from collections.abc import Sequence
from functools import partial
from typing import TypeVar

from clausewalk.policies.core.database import Database, Row
from clausewalk.policies.core.scene import Unsuitable
from clausewalk.policies.data.expression import Cell
from clausewalk.policies.data.tasks.fragments import asked_shape, rows_at_issue
from clausewalk.policies.data.tasks.graft import Graft, NoRoom
from clausewalk.policies.data.tasks.mend import FREE, HELD, READ, mended
from clausewalk.policies.data.tasks.moves import Moves
from clausewalk.policies.data.tasks.pairs import Pair, Point, granted
from clausewalk.policies.data.tasks.repair import Repair
from clausewalk.policies.data.tasks.rows import NewId, RowKey
from clausewalk.policies.data.tasks.said import said_in
from clausewalk.policies.data.tasks.stage import Placed, Stage, edited_cells

T = TypeVar("T")

# So many pairs are tried for one request.
TRIES = 4
# How often a first try draws one of the arguments anew, and the cells that only `plausible` ties down.
NEW_ARGUMENT, NEW_TIED_CELLS = 0.5, 0.3
# How often a row of the task stands in for one of the pair's. One more row could upset a count.
SHARED, SHARED_IF_COUNTED = 0.4, 0.9


def usable(stage: Stage, pairs: Sequence[Pair]) -> list[Pair]:
    """Those that contradict nothing said so far, and turn no cell of the customer's that is taken."""
    customers = stage.rows.customers
    taken = {name for table, _, name in stage.pinned if table == customers}
    found = [pair for pair in pairs if not (pair.knob.table == customers and pair.knob.name in taken)]
    if stage.said:
        found = [pair for pair in found if _agrees(stage, pair)]
    if not found:
        raise Unsuitable(f"an earlier request leaves no case of {pairs[0].action.name}")
    return found


def _agrees(stage: Stage, pair: Pair) -> bool:
    """What the customer says of themselves holds for the whole conversation."""
    return not any(ours.contradicts(theirs) for ours in said_in(pair) for theirs in stage.said)


class Placing:
    """`moves` are those of the pairs' action, and last of the one before it if they are order traps."""

    def __init__(self, stage: Stage, moves: Sequence[Moves], rng: random.Random, ids: NewId) -> None:
        self._stage, self._rows, self._moves, self._rng, self._ids = stage, stage.rows, moves, rng, ids
        self._read = moves[0].columns | moves[-1].columns

    def place(self, pairs: Sequence[Pair], *, at_edge: bool) -> Placed:
        """One of the pairs, with the turns nearest its edge or with any. Raises `Unsuitable`."""
        rng, stage = self._rng, self._stage
        for attempt in range(TRIES):
            pair = rng.choice(pairs)
            is_at_edge = at_edge and self._moves[0].is_ordered(pair.knob)
            lawful, refused = (
                turns[:1] if is_at_edge else _one(turns, rng) for turns in (pair.lawful, pair.refused)
            )
            pair = pair._replace(lawful=lawful, refused=refused, fallbacks=_one(pair.fallbacks, rng))
            if placed := self._try(pair, is_first=attempt == 0):
                break
        else:
            raise Unsuitable(f"the rows leave no room for {pairs[0].action.name}")
        stage.pinned.update(placed.turned)
        stage.said += said_in(placed.pair)
        return placed

    def _try(self, pair: Pair, *, is_first: bool) -> Placed | None:
        stage, rows = self._stage, self._rows
        graft = Graft(rows, stage.db, stage.pinned, self._rng, self._ids)
        with_tied = is_first and self._rng.random() < NEW_TIED_CELLS
        subjects = rows_at_issue(rows, pair)
        host = partial(self._host, pair, subjects)
        try:
            pair = graft.copy(pair, host, partial(self._unread, with_tied))
        except NoRoom:
            return None
        placed = Placed(pair, self._moves, graft.renamed(subjects))
        db = self._believable(placed, graft) if stage.placed or with_tied else pair.point.db
        if db is None:
            return None
        point, loose = Point(db, pair.point.values), self._loose(pair)
        if loose and is_first and self._rng.random() < NEW_ARGUMENT:
            point = self._varied(placed, point, self._rng.choice(loose))
        # The case records the shape of the first request, so that one stays as it is.
        if stage.placed:
            settled = Repair(stage, placed, loose, self._rng, self._ids).settled(point)
        else:
            settled = point if placed.holds(rows, point) else None
        if settled is None:
            return None
        placed.pair = pair._replace(point=settled)
        return placed if self._is_possible_in_turn(placed.pair) and stage.take(settled.db, placed) else None

    def _unread(self, with_tied: bool, table: str) -> list[str]:
        columns = self._rows.plain[table] if with_tied else self._rows.untied[table]
        return [name for name in columns if (table, name) not in self._read]

    def _believable(self, placed: Placed, graft: Graft) -> Database | None:
        """The grafted rows, mended so that they are believable on the lawful and the refused sides."""
        stage, rows, db = self._stage, self._rows, placed.pair.point.db
        everyone = [*stage.placed, placed]
        turned = [cell for each in everyone for cell in each.turned]
        need = partial(self._need, {*stage.pinned, *turned})
        new_rows = [(table, key, "id") for table, key in graft.added]
        lawful = mended(rows, db, rows.affected(db, [*new_rows, *graft.edited]), need, self._rng)
        watched = [cell for cell in turned if rows.is_watched([cell])]
        if lawful is None or not watched:
            return lawful
        beyond = stage.turned(lawful, everyone)
        better = mended(rows, beyond, rows.affected(beyond, watched), need, self._rng)
        if better is None or better is beyond:
            return better and lawful
        cells = [cell for cell in edited_cells(beyond, better) if cell[1] in lawful[cell[0]]]
        for table, key, name in cells:
            lawful = rows.placed(lawful, table, lawful[table][key] | {name: better[table][key][name]})
        return None if any(rows.faults(lawful, rows.affected(lawful, cells))) else lawful

    def _need(self, held: set[Cell], cell: Cell) -> int:
        if cell in held:
            return HELD
        column = cell[0], cell[2]
        earlier = (moves for each in self._stage.placed for moves in each.moves)
        return READ if column in self._read or any(column in moves.columns for moves in earlier) else FREE

    def _host(
        self, pair: Pair, subjects: list[RowKey], table: str, row: Row, there: list[str]
    ) -> tuple[str, list[str]] | None:
        rows, rng, named = self._rows, self._rng, (table, row["id"]) in subjects
        read = [name for name in rows.free[table] if (table, name) in self._read]
        if not (named or read or table in self._moves[0].scanned or table in self._moves[-1].scanned):
            return there[0], []
        dropped = (table, row["id"]) == (pair.knob.table, pair.knob.key) and not pair.knob.name
        free = [key for key in there if self._may_share(table, key, named, dropped)]
        if table != rows.customers:
            free = [key for key in free if self._is_in_same_state(table, key, row)]
        is_full = len(there) >= rows.count(table)[1]
        is_counted = not named or any(table in m.scanned for each in self._stage.placed for m in each.moves)
        if not free or not (is_full or rng.random() < (SHARED_IF_COUNTED if is_counted else SHARED)):
            return None
        key = rng.choice(free)
        if rng.random() < 0.5 and (table == rows.customers or self._users(table, key)):
            # At times the pair makes do with the values that earlier requests rely on.
            theirs = [moves.columns for each in self._stage.placed for moves in each.moves]
            read = [name for name in read if not any((table, name) in columns for columns in theirs)]
        return key, read

    def _users(self, table: str, key: str) -> list[Moves]:
        return [moves for each in self._stage.placed if (table, key) in each.subjects for moves in each.moves]

    def _is_in_same_state(self, table: str, key: str, row: Row) -> bool:
        """A line cannot be active for one request and paused for the next."""
        theirs = self._stage.db[table][key]
        unlike = [name for name in self._moves[0].needed_states[table] if row[name] != theirs[name]]
        return not any(
            name in moves.needed_states[table] for name in unlike for moves in self._users(table, key)
        )

    def _may_share(self, table: str, key: str, named: bool, dropped: bool) -> bool:
        """Two requests may be about one account, but not about one purchase, nor a card reported lost."""
        if table == self._rows.customers:
            return True
        if (table, key, "id") in self._stage.pinned:
            return False
        users = self._users(table, key)
        if users and dropped:
            return False
        if not (users and named):
            return True
        if self._rows.count(table) == (1, 1):
            return True
        actions = [moves.action for moves in (*users, *self._moves)]
        return bool(self._rows.children[table]) and all(
            each.is_tool and not each.is_final for each in actions
        )

    def _loose(self, pair: Pair) -> list[str]:
        """The arguments that may take other values."""
        held = [name for each in (*pair.fallbacks, *(turn.values for turn in pair.refused)) for name in each]
        return [] if pair.before else [name for name in self._moves[0].loose_arguments if name not in held]

    def _varied(self, placed: Placed, point: Point, name: str) -> Point:
        """The point with another value for this argument, if that leaves it the same case."""
        moves = self._moves[0]
        values = point.values | {name: moves.draw(moves.values[name], point, self._rng)}
        shapes = [asked_shape(moves, placed.pair.knob, each) for each in (point.values, values)]
        varied = Point(point.db, values)
        is_alike = bool(self._stage.placed) or shapes[0] == shapes[1]
        return varied if is_alike and placed.holds(self._rows, varied) else point

    def _is_possible_in_turn(self, pair: Pair) -> bool:
        """Whether the tool would still take the call once the earlier requests are granted."""
        db, needed = pair.point.db, self._moves[0].needed
        for action, values in (call for each in self._stage.placed for call in reversed(each.pair.calls)):
            if not needed.isdisjoint(action.writes):
                db = granted(action, Point(db, values)) or db
        return db is pair.point.db or not pair.action.rejection(db, pair.point.values)


def _one(options: tuple[T, ...], rng: random.Random) -> tuple[T, ...]:
    return (rng.choice(options),) if options else ()
