"""Pairs cut down to the rows that they need, so that several fit into one task."""

from dataclasses import replace

from clausewalk.policies.data.tasks.moves import named_rows
from clausewalk.policies.data.tasks.pairs import Pair, Point
from clausewalk.policies.data.tasks.rows import RowKey, Rows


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
    return replace(pair, point=point)
