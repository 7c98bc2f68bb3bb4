"""Choosing a few small examples from many cases."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from clausewalk.plumbing.errors import PackError
from clausewalk.policies.core.database import Database, leaves
from clausewalk.policies.core.examples import Example
from clausewalk.policies.core.pack import Pack
from clausewalk.policies.data.pack import DataPack
from clausewalk.quality.pack_check.mutants import Mutant
from clausewalk.quality.pack_check.rulings import Misfit, ruling_of, whole_rows

# For each side of each rule. One would do for the rules, but only a reader can see a missing exception.
FOR_A_READER = 3
# A reader may need a row that the rules ignore, since that is how a missing rule shows.
ROWS_FOR_A_READER = 10
_THIRDS = 3


def choose(
    pack: Pack, cases: Sequence[Example], mutants: Sequence[Mutant], *, for_a_reader: bool
) -> list[Example]:
    """Those that fail the most mutants, and then the most unlike on each side of each rule."""
    rows = [whole_rows(pack.data, case) for case in cases] if mutants else []
    failed = [
        frozenset(n for n, mutant in enumerate(mutants) if mutant.fails(case, rows[at]))
        for at, case in enumerate(cases)
    ]
    chosen = list(_covering(dict(enumerate(failed)), len(cases)))
    sides: dict[tuple[Any, ...], dict[int, frozenset[Any]]] = {}
    for at, case in enumerate(cases):
        side = case.action, case.about, tuple(case.ruling.breaks), bool(case.ruling.duties)
        if len(case.ruling.breaks) <= 1:
            sides.setdefault(side, {})[at] = frozenset(_traits(pack, case))
    for traits in sides.values():
        if for_a_reader:
            chosen += _covering(traits, FOR_A_READER)
        elif traits.keys().isdisjoint(chosen):
            chosen += _covering(traits, 1)
    fewest = ROWS_FOR_A_READER if for_a_reader else 0
    small = [_shrunk(pack, cases[at], [mutants[n] for n in failed[at]], fewest) for at in sorted(set(chosen))]
    return list({each.question: each for each in small}.values())


def _covering(sets: dict[int, frozenset[Any]], most: int) -> Iterator[int]:
    """Greedily, the keys of the sets that add the most."""
    covered: frozenset[Any] = frozenset()
    for _ in range(most):
        best = max(sets, key=lambda at: len(sets[at] - covered), default=None)
        if best is None or sets[best] <= covered:
            return
        covered |= sets[best]
        yield best


def _traits(pack: Pack, case: Example) -> Iterator[Any]:
    """What the customer says, and the kinds of value in the call, the rows it leads to and those counted."""
    yield case.action
    yield from leaves(case.says)
    if pack.data is None:
        return
    action = pack.data.actions[case.action]
    rules = [rule for rule in action.rules if rule.clause == case.about]
    for table in case.rows.keys() & {name for rule in rules for name in rule.expression.scanned}:
        for name, each in pack.data.tables[table].columns.items():
            if each.is_state:
                yield from ((table, name, row[name]) for row in case.rows[table].values())
    waiting = [(action.arguments[name], value) for name, value in case.arguments.items()]
    while waiting:
        column, value = waiting.pop()
        if column.kind == "ref" and column.table in case.rows:
            row = case.rows[column.table][value]
            waiting += [(each, row[name]) for name, each in pack.data.tables[column.table].columns.items()]
        elif column.kind in ("ref", "choice", "bool"):
            yield column.name, value
        elif column.options:
            yield column.name, _THIRDS * sum(each < value for each in column.options) // len(column.options)


def _shrunk(pack: Pack, example: Example, mutants: Sequence[Mutant], fewest: int) -> Example:
    """Without the rows that make no difference to the ruling or to a mutant, down to the `fewest`."""

    def holds(smaller: Example) -> bool:
        if pack.data is None:
            return ruling_of(pack, smaller) == example.ruling and not _named(smaller, example)
        rows = whole_rows(pack.data, smaller)
        sound = _is_believable(pack.data, rows) and ruling_of(pack, smaller) == example.ruling
        return sound and all(mutant.fails(smaller, rows) for mutant in mutants)

    def without(table: str, key: str) -> Example:
        smaller = example.model_copy(update={"rows": _without(pack.data, example.rows, table, key)})
        return smaller if _safely(holds, smaller) else example

    if pack.data:  # the caller is the last of the customers, and the others only lengthen the case
        for key in list(example.rows[pack.data.customer.name])[:-1]:
            example = without(pack.data.customer.name, key)
    for table, key in reversed([(table, key) for table, rows in example.rows.items() for key in rows]):
        if key in example.rows[table] and sum(map(len, example.rows.values())) > fewest:
            example = without(table, key)
    return example


def _without(data: DataPack | None, db: Database, table: str, key: str) -> Database:
    """In a data pack, the rows under that one go with it."""
    db = db | {table: {other: row for other, row in db[table].items() if other != key}}
    for name, child in data.tables.items() if data else ():
        if child.parent and child.columns[child.parent].table == table:
            for under in [other for other, row in db[name].items() if row[child.parent] == key]:
                db = _without(data, db, name, under)
    return db


def _is_believable(data: DataPack, db: Database) -> bool:
    """An order keeps its lines, so that a reader or a person is not puzzled by rows that could not be."""
    if any(data.problems(db)):
        return False
    for name, table in data.tables.items():
        rows = db[name].values()
        if table.parent and (table.spec.count or (1, 1))[0]:
            parents = db[table.columns[table.parent].table or ""]
            if parents.keys() - {row[table.parent] for row in rows}:
                return False
        if table.rows is None and not all(table.believable(db, row) for row in rows):
            return False
    return True


def _named(smaller: Example, example: Example) -> bool:
    """Whether the row that went is one that the call, or a row that stays, refers to."""
    gone = {key for table, rows in example.rows.items() for key in rows.keys() - smaller.rows[table].keys()}
    return any(value in gone for _, value in leaves([smaller.arguments, smaller.rows]))


def _safely(holds: Callable[[Example], bool], example: Example) -> bool:
    try:
        return holds(example)
    except (Misfit, PackError, LookupError):
        return False
