"""The walk that finds a rule's pairs.

It starts from a few random rows, turns what other conditions read until none of them stands in the way,
and then turns what the rule reads. A move that changes the rule's answer is a pair, and a sweep of that
knob finds its edge. The work is bounded by a count of steps, so that every machine finds the same.
"""

from collections import Counter
from collections.abc import Iterator

from clausewalk.policies.core.chance import Stream
from clausewalk.policies.data.actions import Rule
from clausewalk.policies.data.expression import Expression
from clausewalk.policies.data.tasks.moves import Moves, scanned
from clausewalk.policies.data.tasks.pairs import Knob, Pair, Point, Reading, Turn, granted, is_lawful, read
from clausewalk.policies.data.tasks.rows import random_ids
from clausewalk.policies.data.tasks.sweep import fixed_amount, swept

# The steps spent on one start, to clear the way and then to turn the rule.
CLEARING_STEPS, TURNING_STEPS = 40, 30
# A start counts as so many steps, which is about what it costs.
START_STEPS = 6
PAIRS_PER_START = 2
# The share of starts that try a jump.
JUMPS = 0.7
# A walk that has found nothing goes on for so many steps, or a tenth if it cannot even draw rows.
MAX_STEPS = 3000


class Walk:
    """`obstacles` counts, by key in pack.toml, the conditions that a start could not get past."""

    def __init__(self, moves: Moves, rule: Rule | None, seed: str) -> None:
        self._moves, self._rows, self._action, self._rule = moves, moves.rows, moves.action, rule
        self._rng = Stream(seed)
        self._ids = random_ids(self._rng)
        self._crowded = scanned(self._rows, [rule.expression]) if rule else []
        self._steps = 0
        self._turned: Counter[str] = Counter()
        self._found: list[Pair] = []
        self._shared: list[Pair] = []
        self.starts = self.cleared = 0
        self.obstacles: Counter[str] = Counter()

    def pairs(self, wanted: int, patience: int) -> list[Pair]:
        """Pairs that break the rule alone, or failing that with others, or without a lawful neighbour.

        Called again, it goes on from where it stopped.
        """
        found = self._found
        plain: list[Point] = []
        while self._goes_on(found, wanted, wanted * patience) and not (
            len(plain) >= wanted and self._is_fixed(found)
        ):
            if point := self._clear_start():
                plain.append(point)
                found += self._from(point)
        if found or self._rule is None:
            return list(found)
        if self._rule.kind == "amount":
            fixed = (fixed_amount(self._action, self._rule, point) for point in plain[:wanted])
            return [pair for pair in fixed if pair]
        return self._shared[:wanted] or self._one_sided(wanted)

    @property
    def has_found(self) -> bool:
        return bool(self._found)

    def _goes_on(self, found: list[Pair], wanted: int, steps: int) -> bool:
        """With pairs enough, it goes on only for the sake of knobs that have given none."""
        if not found:
            return self._steps < (MAX_STEPS if self.starts else MAX_STEPS // 10)
        if len(found) < wanted:
            return self._steps < min(MAX_STEPS, 4 * steps)
        return self._steps < steps and not all(self._turned.values())

    def _is_fixed(self, found: list[Pair]) -> bool:
        """Whether the rule has shown nothing to turn."""
        return self._rule is not None and not found and not self._turned

    def _clear_start(self) -> Point | None:
        self._steps += START_STEPS
        point = self._moves.start(self._rng, self._ids, self._crowded)
        if point is None:
            return None
        self.starts += 1
        if self._rule and self._rng.random() < JUMPS:
            point = self._moves.jumped(point, self._rule.expression, self._rng)
        point, left = self._descend(point, breaking=False)
        if left:
            self.obstacles[left[0].key] += 1
            return None
        self.cleared += 1
        return point

    def _descend(self, point: Point, *, breaking: bool) -> tuple[Point, list[Expression]]:
        """A point with as little in the way as a few moves can leave, and what is left."""
        cost, left = self._in_the_way(point, breaking)
        for _ in range(CLEARING_STEPS):
            if not left:
                break
            self._steps += 1
            knobs = self._moves.knobs(self._rng.choice(left), point)
            if not knobs:
                break
            knob = self._rng.choice(self._rng.choice(list(knobs.values())))
            moved = self._moves.move(point, knob, self._rng, self._ids)
            if moved and self._moves.names_its_rows(moved.point):
                new_cost, new_left = self._in_the_way(moved.point, breaking)
                if new_cost <= cost:
                    point, cost, left = moved.point, new_cost, new_left
        return point, left

    def _in_the_way(self, point: Point, breaking: bool) -> tuple[tuple[int, int], list[Expression]]:
        """The conditions to turn next, and how far the point is from the goal: the lower the nearer."""
        action, rule = self._action, self._rule
        judged = action.judge(point.db, point.values)
        if judged.rejection:
            needs = list(action.needs)
            if judged.rejection not in needs:
                return (4, 0), list(action.needs.values())
            return (3, -needs.index(judged.rejection)), [action.needs[judged.rejection]]
        if judged.unclear:
            return (2, 0), list(action.unclear)
        if breaking and rule:
            held = [*judged.broken, *(duty for duty, _ in judged.duties)]
            if not any(each is rule for each in held):
                return (1, 0), [rule.expression]
        others = [each.expression for each in judged.broken if each is not rule]
        return (0, len(others)), others

    def _from(self, point: Point) -> Iterator[Pair]:
        rule = self._rule
        if rule is None:
            if granted(self._action, point):
                yield Pair(action=self._action, point=point)
            return
        here = read(self._action, rule, point)
        done: list[str] = []
        knobs = self._moves.knobs(rule.expression, point)
        for _ in range(TURNING_STEPS):
            if here is None or not knobs or len(done) == min(PAIRS_PER_START, len(knobs)):
                return
            self._steps += 1
            moved = self._moves.move(point, self._next_knob(knobs), self._rng, self._ids)
            if not (moved and self._moves.names_its_rows(moved.point)):
                continue
            knob, turn, beyond = moved
            there = read(self._action, rule, beyond)
            if there is None:
                continue
            if there.answer != here.answer and knob.label not in done:
                pair = self._pair(knob, turn, (point, here), (beyond, there))
                if pair and not pair.others:
                    done.append(knob.label)
                    self._turned[knob.label] += 1
                    yield pair
            # Where a rule of several conditions holds, each of them is one move from a pair: stay there.
            leaves = rule.kind != "amount" and here.answer and not there.answer
            if not there.others and not (leaves and self._rng.random() < 0.7):
                point, here = beyond, there
                if not (knob.table and knob.name) or self._moves.is_reference(knob):
                    knobs = self._moves.knobs(rule.expression, point)

    def _next_knob(self, knobs: dict[str, list[Knob]]) -> Knob:
        """Knobs that have given few pairs are tried most."""
        weights = [1 / (1 + self._turned.setdefault(label, 0)) for label in knobs]
        return self._rng.choice(self._rng.choices(list(knobs.values()), weights)[0])

    def _pair(
        self, knob: Knob, turn: Turn, start: tuple[Point, Reading], end: tuple[Point, Reading]
    ) -> Pair | None:
        rule = self._rule
        if not is_lawful(rule, start[1]):
            turn, start, end = _undoing(knob, turn, start[0]), end, start
        others = end[1].others
        if rule is None or not is_lawful(rule, start[1]) or (others and not self._may_share(others)):
            return None
        if not (granted(self._action, start[0]) and granted(self._action, end[0])):
            return None
        pair = Pair(action=self._action, point=start[0], rule=rule, knob=knob, refused=(turn,), others=others)
        if not knob.name and not pair.holds(self._rows, pair.point):
            return None  # the rows under the one that was added or dropped made the difference
        if others:
            self._shared.append(pair)
            return pair
        return swept(self._moves, pair, self._rng)

    def _may_share(self, others: tuple[str, ...]) -> bool:
        """An ask that is both to be refused and to be handed over has no single answer."""
        kinds = [rule.kind for rule in self._action.rules if rule.clause in others]
        return self._rule is not None and all(kind == self._rule.kind for kind in kinds)

    def _one_sided(self, wanted: int) -> list[Pair]:
        found: list[Pair] = []
        self._steps = 0
        while self.starts and len(found) < wanted and self._steps < MAX_STEPS // 2:
            self._steps += START_STEPS
            if start := self._moves.start(self._rng, self._ids, self._crowded):
                point, _ = self._descend(start, breaking=True)
                here = read(self._action, self._rule, point)
                if here and here.answer and self._may_share(here.others) and granted(self._action, point):
                    pair = Pair(action=self._action, point=point, rule=self._rule, others=here.others)
                    found.append(pair._replace(lawful=(), refused=(Turn(),)))
        fewest = min((len(pair.others) for pair in found), default=0)
        return [pair for pair in found if len(pair.others) == fewest]


def _undoing(knob: Knob, turn: Turn, before: Point) -> Turn:
    """The turn that leads back to `before`."""
    if not knob.table:
        return Turn(values={knob.name: before.values[knob.name]})
    row = before.db[knob.table].get(knob.key)
    if row is None or turn.cells is None:
        return Turn(row)
    return Turn({name: row[name] for name in turn.cells})
