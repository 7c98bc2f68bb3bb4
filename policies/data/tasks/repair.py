"""Making room among a task's pairs, by turning what stands in the way of one that no longer holds."""

import random

from clausewalk.policies.core.database import Database
from clausewalk.policies.data.actions import Judgement, Rule
from clausewalk.policies.data.expression import Cell, Expression
from clausewalk.policies.data.tasks.pairs import Knob, Pair, Point
from clausewalk.policies.data.tasks.rows import NewId, Rows
from clausewalk.policies.data.tasks.stage import Placed, Stage, edited_cells

# So many obstacles are cleared in turn, with so many moves for each.
OBSTACLES, MOVES = 3, 3


class Repair:
    """`new` is the pair that is being placed. Of its values, only the `loose` ones may change."""

    def __init__(self, stage: Stage, new: Placed, loose: list[str], rng: random.Random, ids: NewId) -> None:
        self._stage, self._rows, self._new, self._loose = stage, stage.rows, new, loose
        self._rng, self._ids = rng, ids
        self._held = {*stage.pinned, *new.turned}

    def settled(self, point: Point) -> Point | None:
        """A point near this one at which the new pair and all the earlier ones hold."""
        for _ in range(OBSTACLES):
            if (failing := self._failing(point)) is None:
                return point
            if (cleared := self._cleared(failing, point)) is None:
                return None
            point = cleared
        return None if self._failing(point) else point

    def _failing(self, point: Point) -> Placed | None:
        return self._stage.spoiled(point.db) if self._new.holds(self._rows, point) else self._new

    def _cleared(self, failing: Placed, point: Point) -> Point | None:
        """The new pair's point, once the first obstacle of the failing pair is gone."""
        pair, moves, is_new = failing.pair, failing.moves[0], failing is self._new
        theirs = point if is_new else Point(point.db, pair.point.values)
        obstacle = _obstacle(self._rows, pair, theirs)
        if obstacle is None:
            return None
        is_own_need = any(obstacle is need for need in pair.action.needs.values())
        held = self._held | self._needed(but=failing if is_own_need else None)
        groups = (self._free(each, held, is_new) for each in moves.knobs(obstacle, theirs).values())
        knobs = [each for each in groups if each]
        for _ in range(MOVES if knobs else 0):
            moved = moves.move(theirs, self._rng.choice(self._rng.choice(knobs)), self._rng, self._ids)
            if not (moved and self._spares_what_is_held(point.db, moved.point.db)):
                continue
            if (
                failing.holds(self._rows, moved.point)
                or _obstacle(self._rows, pair, moved.point) is not obstacle
            ):
                return moved.point if is_new else Point(moved.point.db, point.values)
        return None

    def _needed(self, but: Placed | None) -> set[Cell]:
        """A bill that one request is to pay cannot be marked as paid to make room for another."""
        return {
            (table, key, name)
            for each in (*self._stage.placed, self._new)
            if each is not but
            for table, key in each.subjects
            for name in each.moves[0].needed_states[table]
        }

    def _free(self, knobs: list[Knob], held: set[Cell], is_new: bool) -> list[Knob]:
        if not knobs[0].table:
            return knobs if is_new and knobs[0].name in self._loose else []
        return [knob for knob in knobs if knob not in held]

    def _spares_what_is_held(self, before: Database, after: Database) -> bool:
        named = [row for each in (*self._stage.placed, self._new) for row in each.subjects]
        needed = [*named, *((table, key) for table, key, _ in self._held)]
        if any(key in before[table] and key not in after[table] for table, key in needed):
            return False
        return self._held.isdisjoint(edited_cells(before, after))


def _obstacle(rows: Rows, pair: Pair, point: Point) -> Expression | None:
    """The condition to blame if the pair does not hold at this point, where one can be named."""
    if pair.before or not pair.lawful:
        return None
    if found := _objection(pair, pair.action.judge(point.db, point.values), None):
        return found
    beyond = point.turned(rows, pair.knob, pair.refused[0]) if pair.refused else None
    if beyond is None or pair.rule is None:
        return None
    return _objection(pair, pair.action.judge(beyond.db, beyond.values), pair.rule) or pair.rule.expression


def _objection(pair: Pair, judged: Judgement, expected: Rule | None) -> Expression | None:
    if judged.rejection:
        return pair.action.needs.get(judged.rejection)
    if judged.unclear:
        return pair.action.unclear[0]
    return next((rule.expression for rule in judged.broken if rule is not expected), None)
