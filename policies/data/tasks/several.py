"""One wish over several rows, each judged alone: "renew these three loans"."""

import random
from collections.abc import Iterator, Sequence
from itertools import permutations

from clausewalk.policies.core.database import Database
from clausewalk.policies.data.actions import Action
from clausewalk.policies.data.tasks.moves import Moves
from clausewalk.policies.data.tasks.pairs import Pair, Point, Values, granted
from clausewalk.policies.data.tasks.rows import random_ids

MOST_COMPANIONS = 2
TRIES = 3


def with_companions(moves: Moves, pair: Pair, rng: random.Random) -> Iterator[Pair]:
    """The pair with a lawful call on one more row, then on two. None, unless a row is all that is asked."""
    rows, name = moves.rows, next(iter(moves.values), "")
    if (
        len(moves.values) != 1
        or not (pair.action.is_tool and pair.lawful)
        or moves.values[name].kind != "ref"
    ):
        return
    table = moves.values[name].table
    if table not in rows.tables or (pair.rule and (pair.rule.kind != "refuse" or not pair.knob.table)):
        return
    subject = pair.point.db[table][pair.point.values[name]]
    read = [each for each in rows.plain[table] if (table, each) in moves.columns]
    for _ in range(TRIES * MOST_COMPANIONS):
        like = {each: subject[each] for each in read if rng.random() < 0.5 and each not in rows.called[table]}
        grown = rows.grown(pair.point.db, table, rng, random_ids(rng), like)
        if grown is None:
            continue
        point = Point(grown[0], pair.point.values)
        larger = pair._replace(point=point, companions=(*pair.companions, point.values | {name: grown[1]}))
        sides = [point, *(point.turned(rows, pair.knob, turn) for turn in pair.refused[:1])]
        asked = [values for _, values in larger.calls]
        if larger.holds(rows, point) and all(
            side and in_any_order(pair.action, side.db, asked) for side in sides
        ):
            yield (pair := larger)
            if len(pair.companions) == MOST_COMPANIONS:
                return


def in_any_order(action: Action, db: Database, asked: Sequence[Values]) -> bool:
    """Whether every order of the calls gives each the same answer, and leaves the same rows."""
    outcomes = []
    for order in permutations(range(len(asked))):
        rows, answers = db, {}
        for number in order:
            judged = answers[number] = action.judge(rows, asked[number])
            if judged.rejection or judged.duties or any(rule.kind == "hand_over" for rule in judged.broken):
                return False
            if not judged.broken:
                rows = granted(action, Point(rows, asked[number])) or rows
        outcomes.append((rows, answers))
        if outcomes[-1] != outcomes[0]:
            return False
    return True
