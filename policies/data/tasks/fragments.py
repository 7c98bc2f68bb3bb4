"""Pairs cut down to the rows that they need, so that several fit into one task, and what tells them apart."""

from clausewalk.policies.data.tasks.moves import Moves, named_rows
from clausewalk.policies.data.tasks.pairs import Knob, Pair, Point, Values
from clausewalk.policies.data.tasks.rows import RowKey, Rows
from clausewalk.policies.data.values import Value

# A catalogue of no more rows than this is a choice, like a cabin. A larger one is a stock of names.
FEW_CHOICES = 8


def rows_at_issue(rows: Rows, pair: Pair) -> list[RowKey]:
    """The drawn rows that the pair's calls, fallbacks and turns name."""
    others = [*pair.fallbacks, *(turn.values for turn in (*pair.lawful, *pair.refused))]
    found = [key for action, values in pair.calls for key in named_rows(action, values)]
    found += [key for values in others for key in named_rows(pair.action, values)]
    return [key for key in dict.fromkeys(found) if key[0] in rows.tables]


def lean(rows: Rows, pair: Pair) -> Pair:
    """The pair without the rows that neither of its sides depends on."""
    kept = {*rows_at_issue(rows, pair), (pair.knob.table, pair.knob.key)}
    for turn in (*pair.lawful, *pair.refused):
        columns = rows.tables[pair.knob.table].columns if turn.cells else {}
        kept |= {(columns[name].table or "", v) for name, v in (turn.cells or {}).items() if name in columns}
    kept = {(table, key) for table, key in kept if key in pair.point.db.get(table, ())}
    point = pair.point
    for table in reversed(rows.tables):
        for key in list(point.db[table]):
            db = None if (table, key) in kept else rows.changed(point.db, table, key, None)
            if (
                db
                and all(each in db[name] for name, each in kept)
                and pair.holds(rows, Point(db, point.values))
            ):
                point = Point(db, point.values)
    return pair._replace(point=point)


def shape(moves: Moves, pair: Pair) -> str:
    """What makes one case of a rule another: what is turned, what is asked, and the kinds of row read."""
    rows, knob, db = moves.rows, pair.knob, pair.point.db
    parts = [knob.label] if knob.table or knob.name else []
    parts += asked_shape(moves, knob, pair.point.values)
    for table in rows.tables:
        columns = rows.tables[table].columns
        read = [name for name in rows.plain[table] if (table, name) in moves.columns]
        names = [
            name
            for name in read
            if _is_choice(rows, columns[name]) and (table, name) != (knob.table, knob.name)
        ]
        if table in moves.scanned:
            parts.append(f"{len(db[table])} {table}")
        elif len(db[table]) == 1:
            parts += [f"{name} {row[name]}" for row in db[table].values() for name in names]
    return ", ".join(parts)


def asked_shape(moves: Moves, knob: Knob, values: Values) -> list[str]:
    """The choices that the customer makes, and the length of each list."""
    parts = []
    for name, value in moves.values.items():
        if not knob.table and name == knob.name:
            continue
        if value.kind == "list":
            parts.append(f"{len(values[name])} {name}")
        elif _is_choice(moves.rows, value):
            parts.append(f"{name} {values[name]}")
    return parts


def _is_choice(rows: Rows, value: Value) -> bool:
    catalogue = rows.empty[value.table] if value.table else {}
    return value.is_state or 0 < len(catalogue) <= FEW_CHOICES
