"""A pack's pairs with their words, for checking the pack against its policy."""

import random
from dataclasses import dataclass

from clausewalk.policies.core.database import Database
from clausewalk.policies.data.actions import Action
from clausewalk.policies.data.pack import DataPack
from clausewalk.policies.data.tasks.describe import Describer
from clausewalk.policies.data.tasks.moves import conditions, scanned, spoken
from clausewalk.policies.data.tasks.pairs import Pair, Point, Turn, Values, is_fixed_amount
from clausewalk.policies.data.tasks.rows import Rows, random_ids
from clausewalk.policies.data.tasks.search import Gap, Search, search_of
from clausewalk.policies.data.tasks.wording import Wording, act_template
from clausewalk.policies.data.templates import fill, slots

# So many rows in each table that an action reads are given to a second customer.
STRANGER_ROWS = 3


@dataclass(frozen=True, slots=True)
class Example:
    """One ask on its rows. `arguments` are the customer's, without amounts."""

    action: str
    rows: Database
    arguments: Values
    says: Values
    words: str

    @property
    def values(self) -> Values:
        return self.arguments | self.says


@dataclass(frozen=True, slots=True)
class ExamplePair:
    """The two sides of an amount are both lawful. A duty is due on the `refused` side."""

    clause: str
    action: str
    kind: str
    turned: str
    alone: bool
    refused: Example
    lawful: Example | None


@dataclass(frozen=True, slots=True)
class Examples:
    pairs: list[ExamplePair]
    lawful: list[Example]
    gaps: list[Gap]


def examples(data: DataPack) -> Examples:
    """Pairs for each rule, at its edges; lawful calls of each action; and what has neither."""
    search, wording = search_of(data), Wording(data)
    found = Examples([], [], [])
    for action in data.actions.values():
        if not all(value.can_be_drawn for value in spoken(action).values()):
            continue  # only a duty calls it, with values that the duty works out
        found.lawful.extend(_example(data, wording, action, pair.point) for pair in search.lawful(action))
        gaps = [search.action_gap(action)]
        for rule in action.rules:
            gaps.append(search.rule_gap(action, rule))
            for number, pair in enumerate(search.more_pairs(action, rule)):
                point = _with_stranger(search.rows, pair) if number % 2 else pair.point
                found.pairs.extend(_sides(search.rows, wording, pair, point, search))
        found.gaps.extend(gap for gap in gaps if gap)
    return found


def _sides(rows: Rows, wording: Wording, pair: Pair, point: Point, search: Search) -> list[ExamplePair]:
    def example(turn: Turn) -> Example | None:
        turned = point if is_fixed_amount(pair) else point.turned(rows, pair.knob, turn)
        return _example(rows.data, wording, pair.action, turned) if turned else None

    sides: list[tuple[Example | None, Example | None]]
    if is_fixed_amount(pair) or not pair.lawful:
        sides = [(example(Turn()), None)]
    else:
        ordered = search.moves[pair.action.name].is_ordered(pair.knob)
        many = 1 if ordered else max(len(pair.lawful), len(pair.refused))
        turns = [
            (pair.refused[n % len(pair.refused)], pair.lawful[n % len(pair.lawful)]) for n in range(many)
        ]
        sides = [(example(refused), example(lawful)) for refused, lawful in turns]
    assert pair.rule
    about = pair.rule.clause, pair.action.name, pair.rule.kind, pair.knob.label, not pair.others
    return [ExamplePair(*about, refused, lawful) for refused, lawful in sides if refused]


def _with_stranger(rows: Rows, pair: Pair) -> Point:
    """The point with another customer's rows, which a rule that forgets whose rows it counts will count."""
    tables = [name for name in scanned(rows, conditions(pair.action)) if rows.parent[name]]
    rng = random.Random(repr(pair.point.values))
    ids = random_ids(rng)
    theirs = rows.founded(rows.empty, rng, ids) if tables else None
    if theirs is None:
        return pair.point
    for table in tables * STRANGER_ROWS:
        grown = rows.grown(theirs, table, rng, ids)
        theirs = grown[0] if grown else theirs
    db = pair.point.db
    merged = {name: theirs[name] | db[name] for name, table in rows.tables.items() if not table.spec.each}
    both = Point(db | merged, pair.point.values)
    return both if rows.believable(both.db) and pair.holds(rows, both) else pair.point


def _example(data: DataPack, wording: Wording, action: Action, point: Point) -> Example:
    db, values = point.db, point.values
    customers = data.customer.name
    describer = Describer(data, wording, [db], random.Random(0))
    known = describer.filled(customers, list(db[customers])[-1], data.spec.customer.known).words
    named = spoken(action)
    template = act_template(action) if not action.spec.ask else action.spec.ask[0]
    words = {name: wording.spell(value, values[name]) for name, value in named.items()}
    words |= {name: name.replace("_", " ") for name in action.worked_out}
    ask = wording.frame("ask", ask=fill(template, words)) if action.is_tool else fill(template, words)
    said = [
        wording.frame("say", words=words[n]) for n in action.says if n in words and n not in slots(template)
    ]
    arguments = {name: value for name, value in values.items() if name not in action.says}
    says = {name: values[name] for name in action.says}
    return Example(action.name, db, arguments, says, " ".join([known, ask, *said]))
