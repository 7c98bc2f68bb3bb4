"""A pair: rows and a call on both sides of one rule, which differ in one cell, row or argument."""

from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from clausewalk.policies.core.database import Database, Row
from clausewalk.policies.core.tool import ToolError
from clausewalk.policies.data.actions import Action, Judgement, Rule
from clausewalk.policies.data.tasks.rows import Rows

# What the customer gives and says, by name. Amounts are left for the rules to work out.
Values = dict[str, Any]


class Knob(NamedTuple):
    """What is turned: a cell, a whole row (no `name`), or one of the values (no `table`)."""

    table: str = ""
    key: str = ""
    name: str = ""

    @property
    def label(self) -> str:
        if not self.table:
            return f":{self.name}"
        return f"{self.table}.{self.name}" if self.name else self.table


@dataclass(frozen=True, slots=True)
class Turn:
    """One setting of a knob. `cells` go in the knob's row, and None drops that row."""

    cells: Row | None = field(default_factory=dict)
    values: Values = field(default_factory=dict)


class Point(NamedTuple):
    db: Database
    values: Values

    def turned(self, rows: Rows, knob: Knob, turn: Turn) -> "Point | None":
        """None where the rows would not be believable."""
        db: Database | None = self.db
        if turn.cells is None or turn.cells:
            db = rows.changed(self.db, knob.table, knob.key, turn.cells)
        return None if db is None else Point(db, self.values | turn.values)


class Reading(NamedTuple):
    """What the rules make of a point.

    `answer` is whether the rule under study holds or, for an amount, its right value. `others` are the
    clauses besides that forbid the call.
    """

    answer: Any
    others: tuple[str, ...]


class Pair(NamedTuple):
    """`point` is lawful, and each of the `lawful` turns keeps it so. The turns nearest the edge come first.

    On the `refused` side a prohibition holds, a duty is due, or an amount is another. Where no lawful
    neighbour exists, `lawful` is empty and `point` is on the refused side. A pair with no `rule` is only
    a lawful call, or with `before` an order trap: two calls that are lawful only if that one is made
    first. `fallbacks` are other values that make the refused side lawful, and `companions` those of
    further calls that are lawful on both sides. `shape` tells it from other pairs of its case.
    """

    action: Action
    point: Point
    rule: Rule | None = None
    knob: Knob = Knob()
    lawful: tuple[Turn, ...] = (Turn(),)
    refused: tuple[Turn, ...] = ()
    others: tuple[str, ...] = ()
    fallbacks: tuple[Values, ...] = ()
    before: tuple[Action, Values] | None = None
    companions: tuple[Values, ...] = ()
    shape: str = ""

    @property
    def calls(self) -> list[tuple[Action, Values]]:
        own = [(self.action, values) for values in (self.point.values, *self.companions)]
        return [*own, self.before] if self.before else own

    def holds(self, rows: Rows, point: Point) -> bool:
        """Whether another point could stand in for this pair's, with the first of its refused turns."""
        if self.before:
            return only_in_order(point.db, self.before, (self.action, point.values))
        here = read(self.action, self.rule, point)
        if not self.lawful:
            return here is not None and bool(here.answer) and here.others == self.others
        if here is None or not is_lawful(self.rule, here):
            return False
        if not self.refused or is_fixed_amount(self):
            return self._are_lawful(point, self.companions)
        beyond = point.turned(rows, self.knob, self.refused[0])
        there = beyond and read(self.action, self.rule, beyond)
        if not (beyond and there) or there.answer == here.answer or there.others != self.others:
            return False
        fallback = self.fallbacks[:1]
        if any(each.items() <= side.values.items() for each in fallback for side in (point, beyond)):
            return False
        return self._are_lawful(beyond, (*fallback, *self.companions))

    def _are_lawful(self, point: Point, changes: tuple[Values, ...]) -> bool:
        return all(is_lawful_call(self.action, Point(point.db, point.values | each)) for each in changes)


def is_fixed_amount(pair: Pair) -> bool:
    """Nothing turns the amount, so the refused side is a customer who names another."""
    return pair.rule is not None and pair.knob == Knob(name=pair.rule.argument or "?")


def is_lawful(rule: Rule | None, reading: Reading) -> bool:
    return not reading.others and (rule is None or rule.kind == "amount" or not reading.answer)


def read(action: Action, rule: Rule | None, point: Point) -> Reading | None:
    """None where the tool would reject the call, or the policy is unclear."""
    return reading_of(action.judge(point.db, point.values), rule)


def is_lawful_call(action: Action, point: Point) -> bool:
    reading = read(action, None, point)
    return reading is not None and is_lawful(None, reading)


def reading_of(judged: Judgement, rule: Rule | None) -> Reading | None:
    if judged.rejection or judged.unclear:
        return None
    others = tuple(each.clause for each in judged.broken if each is not rule)
    if rule is None:
        return Reading(False, others)
    if rule.kind == "amount":
        return Reading(judged.amounts[rule.argument or ""], others)
    if rule.kind == "duty":
        return Reading(any(each is rule for each, _ in judged.duties), others)
    return Reading(len(others) < len(judged.broken), others)


def only_in_order(db: Database, first: tuple[Action, Values], then: tuple[Action, Values]) -> bool:
    """Whether both calls are lawful in this order, while in the other a prohibition stops one."""
    return _served(db, first, then) == "granted" and _served(db, then, first) == "refused"


def _served(db: Database, *calls: tuple[Action, Values]) -> Literal["granted", "refused", "neither"]:
    refused = False
    for action, values in calls:
        judged = action.judge(db, values)
        if judged.rejection or judged.unclear or judged.duties:
            return "neither"
        if any(rule.kind == "hand_over" for rule in judged.broken):
            return "neither"
        if judged.broken:
            refused = True
        elif after := granted(action, Point(db, values)):
            db = after
        else:
            return "neither"
    return "refused" if refused else "granted"


def granted(action: Action, point: Point) -> Database | None:
    """The rows once the call is made, lawful or not. None if the tool rejects it or changes nothing."""
    if not action.is_tool:
        return point.db
    try:
        after = action.apply(point.db, point.values | action.amounts(point.db, point.values))
    except ToolError:
        return None
    return None if after == point.db else after
