"""Where a pack's SQL runs: in memory, on a copy of the rows, able only to select, and under caps."""

import sqlite3
import threading
import time
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from clausewalk.plumbing.errors import suggestion
from clausewalk.policies.core.database import Database, Row
from clausewalk.policies.data import functions
from clausewalk.policies.data.values import Value

# A rule of the built-in packs takes under a thousand steps.
MAX_STEPS = 200_000
STEPS_PER_CHECK = 1_000
# For the few steps that are slow, such as searching one long text for another.
MAX_CPU_SECONDS = 1.0
# For a text or a row that SQL builds. A step stores at most one, so this and the steps cap the memory.
MAX_BYTES = 4_000
MAX_RESULT_ROWS = 100
_NO_LIMIT = 10**9
_TOO_MUCH = (
    f"it takes more than {MAX_STEPS:,} steps or {MAX_CPU_SECONDS:g} s. Join fewer tables, by their ids"
)

Columns = Mapping[str, Mapping[str, Value]]
Read = tuple[str, str]
Result = tuple[tuple[Any, ...], ...]


class SqlError(Exception):
    """A statement was refused or failed. The message has the cause and the fix, with no full stop."""


class Sandbox:
    """Runs selects on databases whose tables have these columns. Each thread has its own connection."""

    def __init__(self, columns: Columns) -> None:
        self._columns = columns
        self._local = threading.local()

    def inspect(self, sql: str, parameters: int = 0) -> set[Read]:
        """The columns that a select reads, without running it. Rows that are only counted give ""."""
        if not hasattr(self._local, "inspector"):
            # SQLite asks the authorizer only when it compiles a statement, so none may be cached.
            self._local.inspector = _Connection(self._columns, cached_statements=0)
        connection: _Connection = self._local.inspector
        connection.reads = set()
        connection.execute(f"explain {sql}", [None] * parameters)
        return connection.reads

    def select(self, sql: str, parameters: Sequence[Any], db: Database, tables: Iterable[str]) -> Result:
        """The rows that a select gives, which must read only `tables`. Raises `SqlError`."""
        try:
            connection: _Connection = self._local.runner
        except AttributeError:
            connection = self._local.runner = _Connection(self._columns, cached_statements=1000)
        for table in tables:
            connection.mirror(table, db.get(table, {}))
        return connection.execute(sql, parameters)


def is_plain_name(name: str) -> bool:
    """Whether SQL can use the name of a table or a column without quotes, and mean it."""
    probe = sqlite3.connect(":memory:")
    try:
        query = f'select {name} from (select 7 as "{name}") as {name} where {name} = 7'
        return probe.execute(query).fetchall() == [(7,)] and not name.lower().startswith("sqlite_")
    except sqlite3.Error:
        return False
    finally:
        probe.close()


class _Connection:
    def __init__(self, columns: Columns, cached_statements: int) -> None:
        self.reads: set[Read] = set()
        self._columns = columns
        self._mirrored: dict[str, dict[str, Row]] = {table: {} for table in columns}
        self._refusal = ""
        self._checks, self._started = 0, 0.0
        self._ours = False
        self._sqlite = sqlite3.connect(
            ":memory:", isolation_level=None, cached_statements=cached_statements, check_same_thread=False
        )
        self._sqlite.execute("pragma temp_store = memory")
        for table in columns:
            self._create(table)
        self._sqlite.execute("begin")  # never committed, which halves the cost of a write
        for (name, arity), function in functions.ADDED.items():
            self._sqlite.create_function(name, arity, function, deterministic=True)
        self._sqlite.create_aggregate(functions.OnlyValue.NAME, 1, functions.OnlyValue)
        self._sqlite.setlimit(sqlite3.SQLITE_LIMIT_ATTACHED, 0)
        self._sqlite.setlimit(sqlite3.SQLITE_LIMIT_LIKE_PATTERN_LENGTH, 50)
        self._sqlite.setlimit(sqlite3.SQLITE_LIMIT_COLUMN, 200)
        self._sqlite.set_authorizer(self._authorize)
        self._sqlite.set_progress_handler(self._is_over_budget, STEPS_PER_CHECK)
        self._sqlite.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, MAX_BYTES)

    def __del__(self) -> None:
        self._sqlite.close()

    def _create(self, table: str) -> None:
        # Without a rowid, rows come in the order of their ids, whatever was mirrored before.
        names = ", ".join(self._columns[table])
        self._sqlite.execute(f"create table {table} ({names}, primary key (id)) without rowid")
        for name, value in self._columns[table].items():
            if value.kind == "ref" and name != "id":
                self._sqlite.execute(f'create index "{table}.{name}" on {table} ({name})')

    def execute(self, sql: str, parameters: Sequence[Any]) -> Result:
        self._checks, self._refusal = 0, ""
        try:
            rows = self._sqlite.execute(sql, parameters).fetchmany(MAX_RESULT_ROWS + 1)
        except (sqlite3.Error, MemoryError) as error:
            raise SqlError(self._refusal or _explained(str(error))) from None
        if len(rows) > MAX_RESULT_ROWS and not sql.startswith("explain "):
            raise SqlError(f"it gives more than {MAX_RESULT_ROWS} rows. Narrow it with `where`")
        return tuple(rows)

    def mirror(self, table: str, rows: Mapping[str, Row]) -> None:
        """Make the table hold these rows, writing only those that differ."""
        mirrored = self._mirrored[table]
        if mirrored == rows:
            return
        self._ours = True
        self._sqlite.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, _NO_LIMIT)
        try:
            if mirrored and mirrored.keys().isdisjoint(rows):
                self._sqlite.execute(f"delete from {table}")
                mirrored.clear()
            for key in mirrored.keys() - rows.keys():
                self._sqlite.execute(f"delete from {table} where id = ?", (key,))
                del mirrored[key]
            columns = self._columns[table]
            statement = f"replace into {table} values (?{', ?' * (len(columns) - 1)})"
            for key, row in rows.items():
                if mirrored.get(key) != row:
                    self._sqlite.execute(statement, _record(row | {"id": key}, columns))
                    mirrored[key] = dict(row)
        finally:
            self._ours = False
            self._sqlite.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, MAX_BYTES)

    def _authorize(self, action: int, first: str | None, second: str | None, *_: str | None) -> int:
        if self._ours or action == sqlite3.SQLITE_SELECT:
            return sqlite3.SQLITE_OK
        if action == sqlite3.SQLITE_READ and first and first in self._columns:
            self.reads.add((first, second or ""))
            return sqlite3.SQLITE_OK
        if action == sqlite3.SQLITE_FUNCTION and second:
            if second in (*functions.ALLOWED, functions.OnlyValue.NAME):
                return sqlite3.SQLITE_OK
            self._refusal = _no_function(second)
        else:
            self._refusal = "it does more than read the pack's own tables. Use a plain select on those"
        return sqlite3.SQLITE_DENY

    def _is_over_budget(self) -> bool:
        if self._ours:
            return False
        self._checks += 1
        if self._checks == 1:
            self._started = time.thread_time()
        elif (
            self._checks * STEPS_PER_CHECK > MAX_STEPS or time.thread_time() - self._started > MAX_CPU_SECONDS
        ):
            self._refusal = _TOO_MUCH
        return bool(self._refusal)


def _record(row: Row, columns: Mapping[str, Value]) -> list[Any]:
    return [to_sql(row[name]) if (to_sql := value.to_sql) else row[name] for name, value in columns.items()]


def _no_function(name: str) -> str:
    hint = suggestion(name, functions.ALLOWED)
    return f"the function {name} is not allowed.{hint} Use only {', '.join(functions.ALLOWED)}"


def _explained(message: str) -> str:
    cause, _, name = message.partition(": ")
    if cause == "no such function":
        return _no_function(name)
    if cause == "no such column":
        return f"{message}. A bare name is a column of a table after `from`; write :{name} for anything else"
    if "user-defined aggregate" in message:
        return "a subquery finds several values where one is wanted. Narrow it, or use min, max or sum"
    if "user-defined function" in message:
        return "a function was given the wrong kind of value. Give dates to the date functions, then numbers"
    if "too big" in message:
        return f"it builds a text or a row of more than {MAX_BYTES:,} bytes. Keep it shorter"
    return f"{message}. Correct the SQL"
