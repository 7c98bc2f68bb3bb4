"""From one move across a rule to a whole pair: the edge, values away from it, and fallbacks."""

import random
from bisect import bisect_left
from collections.abc import Sequence
from typing import Any

from clausewalk.policies.data.actions import Action, Rule
from clausewalk.policies.data.tasks.moves import Moves
from clausewalk.policies.data.tasks.pairs import (
    Knob,
    Pair,
    Point,
    Turn,
    Values,
    granted,
    is_lawful_call,
    read,
)
from clausewalk.policies.data.values import NUMBERS, ORDERED

# Of a knob without an order, so many other values are tried.
OTHER_VALUES = 4
FALLBACK_TRIES, MAX_FALLBACKS = 6, 2


def swept(moves: Moves, pair: Pair, rng: random.Random) -> Pair:
    """The pair, which has one refused turn, with more turns on both sides and its fallbacks."""
    if pair.knob.name:
        pair = _Sweep(moves, pair).whole(rng)
    if pair.rule and pair.rule.kind == "refuse":
        pair = pair._replace(fallbacks=_fallbacks(moves, pair, rng))
    return pair


class _Sweep:
    def __init__(self, moves: Moves, pair: Pair) -> None:
        self._moves, self._pair, self._knob = moves, pair, pair.knob
        self._value = moves.value_of(pair.knob)
        self._here = read(pair.action, pair.rule, pair.point)
        beyond = pair.refused[0]
        if self._knob.table:
            row = pair.point.db[self._knob.table][self._knob.key]
            home = Turn({name: row[name] for name in beyond.cells or ()})
        else:
            home = Turn(values={self._knob.name: pair.point.values[self._knob.name]})
        self._lawful, self._refused = [home], [beyond]

    def whole(self, rng: random.Random) -> Pair:
        if self._value.kind in ORDERED:
            self._bisect(self._value.options)
        elif self._value.kind in ("choice", "ref"):
            options = (
                list(self._pair.point.db[self._value.table]) if self._value.table else self._value.options
            )
            known = [self._setting(self._lawful[0]), self._setting(self._refused[0])]
            others = [each for each in options if each not in known]
            for value in rng.sample(others, min(len(others), OTHER_VALUES)):
                self._try(value)
        return self._pair._replace(lawful=tuple(self._lawful), refused=tuple(self._refused))

    def _bisect(self, options: Sequence[Any]) -> None:
        inside, outside = (bisect_left(options, self._setting(s[0])) for s in (self._lawful, self._refused))
        while abs(inside - outside) > 1:
            middle = (inside + outside) // 2
            side = self._try(options[middle])
            if side is None:
                return
            inside, outside = (middle, outside) if side is self._lawful else (inside, middle)

    def _setting(self, turn: Turn) -> Any:
        return (turn.cells or turn.values)[self._knob.name]

    def _try(self, value: Any) -> list[Turn] | None:
        """Puts the value at the head of its side, and returns that side. None if it is on neither."""
        pair, name = self._pair, self._knob.name
        turns = [Turn(values={name: value})]
        if self._knob.table:
            turns = [Turn((side[0].cells or {}) | {name: value}) for side in (self._lawful, self._refused)]
        for turn in turns[: 1 if turns[0] == turns[-1] else 2]:
            point = pair.point.turned(self._moves.rows, self._knob, turn)
            there = point and read(pair.action, pair.rule, point)
            if there and self._here and not there.others:
                side = self._lawful if there.answer == self._here.answer else self._refused
                side.insert(0, turn)
                return side
        return None


def _fallbacks(moves: Moves, pair: Pair, rng: random.Random) -> tuple[Values, ...]:
    beyond = pair.point.turned(moves.rows, pair.knob, pair.refused[0])
    read_by_rule = pair.rule.expression.names if pair.rule else ()
    names = [name for name in _negotiable(moves) if name in read_by_rule]
    found: list[Values] = []
    for _ in range(FALLBACK_TRIES if beyond and names else 0):
        assert beyond
        name = rng.choice(names)
        other = {name: _second_choice(moves, name, beyond, rng)}
        asked = (pair.point.values[name], beyond.values[name])
        is_new = other[name] and other[name] not in asked and other not in found
        if is_new and is_lawful_call(pair.action, Point(beyond.db, beyond.values | other)):
            found.append(other)
        if len(found) == MAX_FALLBACKS:
            break
    return tuple(found)


def _negotiable(moves: Moves) -> list[str]:
    """The arguments that a customer would change if refused: not the reason, nor the record at issue."""
    names = [name for name in moves.values if name in moves.action.arguments]
    own = [name for name in names if moves.values[name].table in moves.rows.tables]
    subject = own[0] if own and moves.values[own[0]].kind == "ref" else None
    return [
        name for name in names if name != subject and moves.values[name].kind in (*ORDERED, "ref", "list")
    ]


def _second_choice(moves: Moves, name: str, point: Point, rng: random.Random) -> Any:
    value, first = moves.values[name], point.values[name]
    if value.kind == "list" and len(first) > max(1, getattr(value.spec, "count", (1, 1))[0]):
        return sorted(rng.sample(first, len(first) - 1))
    if value.kind == "list":
        is_stock = value.table not in moves.rows.tables
        return [moves.draw(value, point, rng)[0]] if is_stock and len(first) == 1 else None
    if value.kind in NUMBERS:
        # Whoever is refused a sum asks for a smaller one, unless it was too small.
        smaller = value.options[: bisect_left(value.options, first)]
        if smaller and rng.random() < 0.7:
            return max(rng.choice(smaller), rng.choice(smaller))
    if value.table and value.table not in moves.rows.tables:
        # A catalogue is usually listed in some order, and a second choice is near the first.
        keys = list(point.db[value.table])
        others = [key for key in keys if key != first] or keys
        return min(rng.choices(others, k=2), key=lambda key: abs(keys.index(key) - keys.index(first)))
    return moves.draw(value, point, rng)


def fixed_amount(action: Action, rule: Rule, point: Point) -> Pair | None:
    """The pair for an amount that nothing turns. Its refused side is a customer who names another."""
    name = rule.argument or ""
    right, argument = action.amounts(point.db, point.values)[name], action.arguments[name]
    wrong: Sequence[Any]
    if argument.kind in NUMBERS:
        gap = max(1, round(right / 4))
        wrong = [each for each in (right - gap, right + gap, 2 * right) if each >= 0]
    elif argument.to_sql:
        wrong = [argument.from_sql(argument.to_sql(right) + each) for each in (-1, 1, 7)]
    else:
        wrong = list(point.db[argument.table]) if argument.table else argument.options
    turns = tuple(
        Turn(values={name: round(e, 2) if isinstance(e, float) else e}) for e in wrong if e != right
    )
    if not (turns and granted(action, point)):
        return None
    return Pair(action=action, point=point, rule=rule, knob=Knob(name=name), refused=turns[:OTHER_VALUES])
