"""Believable rows: drawing, changing and dropping them. No database is changed in place."""

import random
from collections import Counter
from collections.abc import Callable, Iterable, Iterator

from clausewalk.policies.core.database import Database, Row
from clausewalk.policies.data.expression import Cell, Expression
from clausewalk.policies.data.pack import DataPack
from clausewalk.policies.data.tables import Table
from clausewalk.policies.data.tasks.invent import invent
from clausewalk.policies.data.templates import slots
from clausewalk.policies.data.values import ORDERED, Value

NewId = Callable[[str], str]
RowKey = tuple[str, str]

# How often a row is drawn again before its table's conditions are taken to rule it out.
ROW_TRIES = 10
# The first tries avoid a row that a customer would call the same as another.
DISTINCT_TRIES = 3
# The tries multiply down the tables, so a row whose own rows cannot be drawn gets fewer.
CHILD_TRIES = 3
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
        self.unmet: Counter[str] = Counter()  # by key, the conditions that no draw of a row could meet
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
        # The columns that refer to drawn rows, the invented texts, and the other free ones.
        self.links = self._columns(lambda table, column: column.table in self.tables)
        self.invented = self._columns(lambda table, column: bool(column.spec.like))
        self.plain = self._columns(self._is_plain)
        self.ordered = self._columns(lambda table, column: column.kind in ORDERED)
        self.conditions = {name: (*table.plausible, *table.invariants) for name, table in self.tables.items()}
        self._followers = {name: self._followers_of(name) for name in self.tables}
        self._watchers = self._watchers_by_column()
        # The plain columns that may take any of their values, whatever the others hold.
        self.untied = self._columns(self._is_untied)

    def _columns(self, fits: Callable[[Table, Value], bool]) -> dict[str, list[str]]:
        return {
            name: [key for key, column in table.columns.items() if fits(table, column)]
            for name, table in self.tables.items()
        }

    def _is_plain(self, table: Table, column: Value) -> bool:
        return column.name in self.free[table.name] and not (column.spec.like or column.table in self.tables)

    def _is_untied(self, table: Table, column: Value) -> bool:
        own = (*self.conditions[table.name], *table.initial.values())
        is_tied = (table.name, column.name) in self._watchers or any(
            column.name in each.names for each in own
        )
        return self._is_plain(table, column) and not is_tied

    def _watchers_by_column(self) -> dict[tuple[str, str], list[str]]:
        """The tables whose conditions read a column of another row. Under "id", those that count rows."""
        watchers: dict[tuple[str, str], list[str]] = {}
        for name, table in self.tables.items():
            expressions = (*self.conditions[name], *table.initial.values())
            read = self.with_sources({column for each in expressions for column in each.reads})
            read |= {(counted, "id") for each in expressions for counted in each.scanned}
            for column in sorted(read) if self.conditions[name] else ():
                watchers.setdefault(column, []).append(name)
        return watchers

    def with_sources(self, columns: set[tuple[str, str]]) -> set[tuple[str, str]]:
        """These columns, and those from which an `initial` works out any of them."""
        for name, table in reversed(self.tables.items()):
            for column, initial in reversed(list(table.initial.items())):
                if (name, column) in columns:
                    columns = columns | initial.reads | {(name, each) for each in initial.names}
        return columns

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

    def under(self, db: Database, table: str, parent: str | None) -> list[Row]:
        column = self.parent[table]
        return [row for row in db[table].values() if column is None or row[column] == parent]

    def parents(self, db: Database, table: str) -> list[str | None]:
        above = self.parent_table(table)
        return list(db[above]) if above else [None]

    def short(self, db: Database, table: str) -> list[str | None]:
        """The parents that have fewer rows in this table than its `count` demands."""
        fewest = self.count(table)[0]
        parents = self.parents(db, table) if fewest > 1 else []
        return [parent for parent in parents if len(self.under(db, table, parent)) < fewest]

    def referred(self, table: str, row: Row) -> Iterator[RowKey]:
        """The drawn rows to which this one refers."""
        columns = self.tables[table].columns
        return ((columns[name].table or "", row[name]) for name in self.links[table] if name in row)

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
        if cells is None and not self._can_go(db, table, key):
            return None
        if cells and not all(each in db[name] for name, each in self.referred(table, cells)):
            return None
        after = self.forced(db, table, key, cells)
        if cells is None:
            touched = [(name, key, "id") for name in self.tables if len(after[name]) < len(db[name])]
        else:
            touched = [(table, key, name) for name in cells]
        return None if any(self.faults(after, self.affected(after, touched))) else after

    def forced(self, db: Database, table: str, key: str, cells: Row | None) -> Database:
        """As `changed`, believable or not. A row goes with all that refer to it."""
        if cells is not None:
            return self.placed(db, table, db[table].get(key, {}) | cells)
        gone, thinned = {(table, key)}, []
        for name in self.tables:
            rows = db[name].items()
            gone |= {(name, each) for each, row in rows if not gone.isdisjoint(self.referred(name, row))}
            if any(each == name for each, _ in gone):
                db = {**db, name: {each: row for each, row in rows if (name, each) not in gone}}
                thinned.append(name)
        for name in thinned:
            db = self._followed(db, name)
        return db

    def _can_go(self, db: Database, table: str, key: str) -> bool:
        """Not if it is the last of a kind that its parent must have."""
        siblings = self.under(db, table, self.parent_id(table, db[table][key]))
        return len(siblings) > 1 or not self.count(table)[0]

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

    def affected(self, db: Database, cells: Iterable[Cell]) -> list[RowKey]:
        """The rows that a change of these cells could make unbelievable. "id" stands for a whole row."""
        own: dict[RowKey, None] = {}
        tables: dict[str, None] = {}
        for table, key, name in cells:
            if key in db[table]:
                own[table, key] = None
            tables |= dict.fromkeys(self._watchers.get((table, name), ()))
        return list(own | {(table, key): None for table in tables for key in db[table]})

    def is_watched(self, cells: Iterable[Cell]) -> bool:
        """Whether the conditions of other rows read any of these."""
        return any((table, name) in self._watchers for table, _, name in cells)

    def faults(self, db: Database, suspects: Iterable[RowKey]) -> Iterator[tuple[RowKey, Expression]]:
        """Each condition of `plausible` or `invariants` that one of these rows fails."""
        for table, key in suspects:
            for condition in self.conditions[table]:
                if not condition.holds(db, db[table][key]):
                    yield (table, key), condition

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
        free = [name for name in self.free[table] if name not in fixed]
        cells = dict.fromkeys(("id", *self.tables[table].columns)) | fixed
        again, fault, childless = free, None, 0
        for attempt in range(ROW_TRIES if free else 1):
            if childless == CHILD_TRIES or (drawn := self.drawn(db, table, again, rng)) is None:
                return None
            cells, again = cells | drawn, free
            if attempt < DISTINCT_TRIES and free and self.has_namesake(db, table, cells):
                continue
            grown = self.furnished(self.placed(db, table, cells), table, key, rng, ids)
            if grown is None:
                childless += 1
                continue
            fault = next(self.faults(grown, self.affected(grown, [(table, key, "id")])), None)
            if fault is None:
                return grown, key
            again = self._to_blame(table, key, fault, free) or free
        if fault:
            self.unmet[fault[1].key] += 1
        return None

    def _to_blame(self, table: str, key: str, fault: tuple[RowKey, Expression], free: list[str]) -> list[str]:
        """The columns to draw again, if the row fails a condition of its own on drawn cells alone."""
        at, condition = fault
        if at != (table, key) or not condition.names.isdisjoint(self.tables[table].initial):
            return []
        return [name for name in free if name in condition.names]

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
        """The rows with a customer, and those that a table with no drawn parent must have."""
        for table in self.tables:
            if self.parent_table(table) in self.tables or not self.count(table)[0] or db[table]:
                continue
            for parent in self.parents(db, table):
                if (grown := self.added(db, table, parent, rng, ids, {})) is None:
                    return None
                db = grown[0]
        return db

    def grown(
        self, db: Database, table: str, rng: random.Random, ids: NewId, like: Row | None = None
    ) -> tuple[Database, str] | None:
        """The rows with one more under a parent with room. It has the cells of `like`, parent included."""
        above = self.parent_table(table)
        fixed = self.parent[table] in (like or {})
        parents = [self.parent_id(table, like)] if like and fixed else self.parents(db, table)
        roomy = [each for each in parents if len(self.under(db, table, each)) < self.count(table)[1]]
        if not roomy and above in self.tables and not fixed and (made := self.grown(db, above, rng, ids)):
            db, roomy = made[0], [made[1]]
            if sole := self.under(db, table, made[1]):
                return db, sole[0]["id"]
        if not roomy:
            return None
        return self.added(db, table, rng.choice(roomy), rng, ids, like or {})
