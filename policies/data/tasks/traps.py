"""Where one action's writes meet another's rules: order traps, and ways round a refusal."""

import random
from collections.abc import Iterator, Sequence

from clausewalk.policies.data.actions import Action
from clausewalk.policies.data.tasks.moves import Moves
from clausewalk.policies.data.tasks.pairs import Pair, Point, Values, only_in_order
from clausewalk.policies.data.tasks.search import Search

# For each pair of a rule, so many calls of each other action are tried.
CALLS_TRIED = 2
TRAPS_OF_A_KIND = 4


def traps(search: Search, action: Action) -> list[Pair]:
    """Traps in which this action is refused unless it comes before, or after, another."""
    found: list[Pair] = []
    for other in search.actions:
        if other is action or not (other.is_tool and action.is_tool):
            continue
        rules = [r for r in action.rules if r.kind == "refuse" and r.expression.reads & other.writes]
        pairs = [pair for rule in rules for pair in search.pairs(action, rule) if pair.lawful]
        with_other = _traps(search.moves[other.name], pairs, random.Random(f"{action.name} {other.name}"))
        found += [trap for trap, _ in zip(with_other, range(TRAPS_OF_A_KIND), strict=False)]
    return found


def _traps(moves: Moves, pairs: Sequence[Pair], rng: random.Random) -> Iterator[Pair]:
    other = moves.action
    for pair in pairs:
        refused = pair.point.turned(moves.rows, pair.knob, pair.refused[0])
        lawful = pair.point.turned(moves.rows, pair.knob, pair.lawful[0])
        for point in (refused, lawful) * CALLS_TRIED:
            values = point and _call(moves, point, rng)
            if not (point and values) or any(point.values.get(n, values[n]) != values[n] for n in other.says):
                continue
            if point is refused and only_in_order(point.db, (other, values), (pair.action, point.values)):
                yield Pair(action=pair.action, point=point, before=(other, values))
                break
            is_worth_doing = point is lawful and not other.is_final
            if is_worth_doing and only_in_order(point.db, (pair.action, point.values), (other, values)):
                yield Pair(action=other, point=Point(point.db, values), before=(pair.action, point.values))
                break


def _call(moves: Moves, point: Point, rng: random.Random) -> Values | None:
    """Random values for the action, on the rows that are there."""
    customer = next(iter(point.db[moves.rows.customers]))
    values: Values = {name: customer for name in moves.action.asked if name not in moves.values}
    for name, value in moves.values.items():
        values[name] = moves.draw(value, Point(point.db, values), rng)
        if values[name] is None:
            return None
    return values
