"""Believable rows: drawing, changing and dropping them. No database is changed in place."""

import random
from collections.abc import Callable, Iterable, Iterator

from clausewalk.policies.core.database import Database, Row
from clausewalk.policies.data.pack import DataPack
from clausewalk.policies.data.tables import Table
from clausewalk.policies.data.tasks.invent import invent
from clausewalk.policies.data.templates import slots

NewId = Callable[[str], str]
RowKey = tuple[str, str]

# How often a row is drawn again before its table's conditions are taken to rule it out.
ROW_TRIES = 10
# The first tries avoid a row that a customer would call the same as another.
DISTINCT_TRIES = 3
ID_DIGITS = 6


def put(db: Database, table: str, row: Row) -> Database:
    return {**db, table: {**db[table], row["id"]: row}}


def random_ids(rng: random.Random) -> NewId:
    return lambda prefix: f"{prefix}{rng.randrange(10 ** (ID_DIGITS - 1), 10**ID_DIGITS)}"


class Rows:
    """Makes the rows of one customer, and those that belong to nobody."""

    def __init__(self, data: DataPack) -> None:
        self.data = data
        self.customers = data.customer.name
        self.tables = {name: table for name, table in data.tables.items() if table.rows is None}
        self.empty = data.catalogues()
        self.parent = {name: None if name == self.customers else t.parent for name, t in self.tables.items()}
        self.children = {
            name: [child for child in self.tables if self.parent_table(child) == name] for name in self.tables
        }
        # The columns that are drawn freely: all but the parent and those with an `initial`.
        self.free = {
            name: [column for column in table.columns if column not in (*table.initial, self.parent[name])]
            for name, table in self.tables.items()
        }
        self.called = {name: slots("".join(table.spec.called[:1])) for name, table in self.tables.items()}
        self._followers = {name: self._followers_of(name) for name in self.tables}
        self._watched = {
            name: {cell for each in (*table.plausible, *table.invariants) for cell in each.reads}
            for name, table in self.tables.items()
        }

    def _followers_of(self, name: str) -> list[Table]:
        """The tables with an `initial` that reads this one, directly or through another."""
        found: dict[str, Table] = {}
        for table in self.tables.values():
            read = {each for expression in table.initial.values() for each, _ in expression.reads}
            if name in read or not read.isdisjoint(found):
                found[table.name] = table
        return list(found.values())

    def parent_table(self, table: str) -> str | None:
        column = self.parent[table]
        return self.tables[table].columns[column].table if column else None

    def parent_id(self, table: str, row: Row) -> str | None:
        column = self.parent[table]
        return str(row[column]) if column else None

    def count(self, table: str) -> tuple[int, int]:
        """The fewest and most rows under one parent."""
        return (1, 1) if table == self.customers else self.tables[table].spec.count or (1, 1)

    def most(self, table: str) -> int:
        """The most rows in all."""
        above = self.parent_table(table)
        return self.count(table)[1] * (self.most(above) if above else 1)

    def under(self, db: Database, table: str, parent: str | None) -> list[Row]:
        column = self.parent[table]
        return [row for row in db[table].values() if column is None or row[column] == parent]

    def parents(self, db: Database, table: str) -> list[str | None]:
        above = self.parent_table(table)
        return list(db[above]) if above else [None]

    def referred(self, table: str, row: Row) -> Iterator[RowKey]:
        """The drawn rows to which this one refers."""
        for name, column in self.tables[table].columns.items():
            if column.table in self.tables:
                yield column.table, row[name]

    def drawn(self, db: Database, table: str, columns: Iterable[str], rng: random.Random) -> Row | None:
        """New values for these columns, or None if one refers to an empty table."""
        cells: Row = {}
        name = None
        for key in columns:
            column = self.tables[table].columns[key]
            if column.kind == "text" and not column.options:
                cells[key] = invent(column.spec.like or "####", rng, name)
                name = cells[key] if column.spec.like == "name" else name
                continue
            options = list(db[column.table]) if column.table else column.options
            if not options:
                return None
            cells[key] = rng.choice(options)
        return cells

    def changed(self, db: Database, table: str, key: str, cells: Row | None) -> Database | None:
        """The rows with these cells set, or for None without the row. None if that is not believable."""
        if cells is None:
            return self._dropped(db, table, key)
        old = db[table].get(key, {})
        db = self.placed(db, table, old | cells)
        row = db[table][key]
        if not self.tables[table].believable(db, row):
            return None
        return self._if_believable(db, {(table, name) for name in row if row[name] != old.get(name)}, key)

    def placed(self, db: Database, table: str, row: Row) -> Database:
        """The rows with this new one, believable or not, and every `initial` brought up to date."""
        db = put(db, table, row)
        self.tables[table].complete(db, row)
        return self._followed(db, table)

    def _followed(self, db: Database, table: str) -> Database:
        for follower in self._followers[table]:
            for old in list(db[follower.name].values()):
                row = dict(old)
                follower.complete(db, row)
                if row != old:
                    db = put(db, follower.name, row)
        return db

    def _if_believable(self, db: Database, columns: set[tuple[str, str]], checked: str) -> Database | None:
        """Checks the rows whose conditions read any of these columns, but for the row `checked`."""
        following = [each for name, _ in columns for each in self._followers[name]]
        columns = columns | {(each.name, column) for each in following for column in each.initial}
        for name, table in self.tables.items():
            if self._watched[name].isdisjoint(columns) and not any(each is table for each in following):
                continue
            if not all(key == checked or table.believable(db, row) for key, row in db[name].items()):
                return None
        return db

    def _dropped(self, db: Database, table: str, key: str) -> Database | None:
        """The row goes with those under it. It stays if it is the last of a kind that its parent needs."""
        siblings = self.under(db, table, self.parent_id(table, db[table][key]))
        if len(siblings) == 1 and self.count(table)[0]:
            return None
        gone, thinned = {(table, key)}, []
        for name in self.tables:
            kept = {}
            for each, row in db[name].items():
                if (name, each) in gone or (self.parent_table(name), self.parent_id(name, row)) in gone:
                    gone.add((name, each))
                elif not gone.isdisjoint(self.referred(name, row)):
                    return None
                else:
                    kept[each] = row
            if len(kept) < len(db[name]):
                db = {**db, name: kept}
                thinned.append(name)
        for name in thinned:
            db = self._followed(db, name)
        columns = {(name, column) for name in thinned for column in ("id", *self.tables[name].columns)}
        return self._if_believable(db, columns, key)

    def has_namesake(self, db: Database, table: str, cells: Row) -> bool:
        """Whether the table's first description would fit another row as well."""
        names = self.called[table]
        others = (row for row in db[table].values() if row["id"] != cells["id"])
        return bool(names) and any(all(row[name] == cells.get(name) for name in names) for row in others)

    def believable(self, db: Database) -> bool:
        tables = self.tables.items()
        return all(table.believable(db, row) for name, table in tables for row in db[name].values())

    def added(
        self, db: Database, table: str, parent: str | None, rng: random.Random, ids: NewId, given: Row
    ) -> tuple[Database, str] | None:
        """The rows with one more, which has the `given` cells and whatever rows it must have under it."""
        key = ids(self.tables[table].prefix)
        if key in db[table]:
            return None
        fixed = {"id": key} | given
        if column := self.parent[table]:
            fixed[column] = parent
        wanted = [name for name in self.free[table] if name not in fixed]
        names = ("id", *self.tables[table].columns)
        for attempt in range(ROW_TRIES if wanted else 1):
            if (cells := self.drawn(db, table, wanted, rng)) is None:
                return None
            cells |= fixed
            if attempt < DISTINCT_TRIES and wanted and self.has_namesake(db, table, cells):
                continue
            row = {name: cells.get(name) for name in names}
            grown = self.furnished(self.placed(db, table, row), table, key, rng, ids)
            if grown is None or not self.tables[table].believable(grown, grown[table][key]):
                continue
            if self._if_believable(grown, {(table, name) for name in names}, key):
                return grown, key
        return None

    def furnished(
        self, db: Database, table: str, key: str, rng: random.Random, ids: NewId
    ) -> Database | None:
        """The rows with one under this row in each table whose `count` demands any."""
        for child in self.children[table]:
            if self.count(child)[0] and not self.under(db, child, key):
                if (grown := self.added(db, child, key, rng, ids, {})) is None:
                    return None
                db = grown[0]
        return db

    def founded(self, db: Database, rng: random.Random, ids: NewId) -> Database | None:
        """The rows with a customer, and a row in each table without a parent that must have one."""
        for table in self.tables:
            if self.parent[table] is None and self.count(table)[0] and not db[table]:
                if (grown := self.added(db, table, None, rng, ids, {})) is None:
                    return None
                db = grown[0]
        return db

    def grown(
        self, db: Database, table: str, rng: random.Random, ids: NewId, like: Row | None = None
    ) -> tuple[Database, str] | None:
        """The rows with one more under any parent with room, or with the cells and the parent of `like`."""
        above = self.parent_table(table)
        parents = [self.parent_id(table, like)] if like else self.parents(db, table)
        roomy = [each for each in parents if len(self.under(db, table, each)) < self.count(table)[1]]
        if not roomy and above and not like and (made := self.grown(db, above, rng, ids)):
            db, roomy = made[0], [made[1]]
            if sole := self.under(db, table, made[1]):
                return db, sole[0]["id"]
        if not roomy:
            return None
        return self.added(db, table, rng.choice(roomy), rng, ids, like or {})
