"""Making rows believable again, by drawing anew the cells that a failed condition ties together."""

import random
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from typing import Any

from clausewalk.policies.core.database import Database
from clausewalk.policies.data.expression import Cell, Expression
from clausewalk.policies.data.tasks.rows import RowKey, Rows

# So many conditions are mended in turn, with so many draws for each.
ROUNDS, DRAWS = 5, 6

# How much a cell is needed as it is: FREE ones are drawn first, and HELD ones never.
FREE, READ, HELD = range(3)
Need = Callable[[Cell], int]


def mended(
    rows: Rows, db: Database, suspects: Sequence[RowKey], need: Need, rng: random.Random
) -> Database | None:
    """The rows, believable, or None. Only the `suspects` can be at fault to begin with."""
    for _ in range(ROUNDS):
        fault = next(rows.faults(db, suspects), None)
        if fault is None:
            return db
        (table, key), condition = fault
        found = _satisfying(rows, db, (table, key), condition, need, rng)
        if found is None:
            return None
        db, drawn = found
        suspects = [*suspects[suspects.index((table, key)) :], *rows.affected(db, drawn)]
    return None


def _satisfying(
    rows: Rows, db: Database, at: RowKey, condition: Expression, need: Need, rng: random.Random
) -> tuple[Database, list[Cell]] | None:
    table, key = at
    own = [(table, key, name) for name in rows.tables[table].columns if name in condition.names]
    cells = [cell for cell in (*own, *condition.cells(db, db[table][key])) if cell[0] in rows.tables]
    needs = {cell: need(cell) for cell in cells if cell[2] in rows.plain[cell[0]]}
    for attempt in range(DRAWS):
        loose = [cell for cell in needs if needs[cell] == FREE]
        if not loose or attempt >= DRAWS - 2:
            loose = [cell for cell in needs if needs[cell] != HELD]
        if not loose:
            return None
        pivots = [cell for cell in cells if cell not in loose and cell[2] in rows.ordered[cell[0]]]
        values = _beside(rows, db, rng.choice(pivots), loose, rng) if pivots else {}
        if not values:
            name, row, column = cell = rng.choice(loose)
            values = {cell: (rows.drawn(db, name, [column], rng) or db[name][row])[column]}
        trial = db
        for (name, row, column), value in values.items():
            trial = rows.placed(trial, name, trial[name][row] | {column: value})
        if condition.holds(trial, trial[table][key]):
            return trial, list(values)
    return None


def _beside(
    rows: Rows, db: Database, pivot: Cell, loose: Sequence[Cell], rng: random.Random
) -> dict[Cell, Any]:
    """Values that put the cells of the pivot's kind all above it, or all below: most conditions compare."""
    kind, mark = rows.tables[pivot[0]].columns[pivot[2]].kind, db[pivot[0]][pivot[1]][pivot[2]]
    below: dict[Cell, Any] = {}
    above: dict[Cell, Any] = {}
    for table, key, name in loose:
        column = rows.tables[table].columns[name]
        if column.kind != kind:
            continue
        options, now = column.options, db[table][key][name]
        if now > mark and (end := bisect_right(options, mark)):
            below[table, key, name] = options[rng.randrange(end)]
        if now < mark and (start := bisect_left(options, mark)) < len(options):
            above[table, key, name] = options[rng.randrange(start, len(options))]
    return rng.choice((below, above)) if below and above else below or above
