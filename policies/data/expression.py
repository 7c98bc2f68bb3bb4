"""A piece of a pack's SQL, checked and ready to run on any database."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from operator import itemgetter
from typing import Any

from clausewalk.policies.core.database import Database
from clausewalk.policies.data.place import Place
from clausewalk.policies.data.rewriting import SEPARATOR, for_sqlite
from clausewalk.policies.data.sandbox import Read, Result, SqlError
from clausewalk.policies.data.scope import Path, Scope
from clausewalk.policies.data.slips import check_comparisons
from clausewalk.policies.data.tokens import Token, at, outermost, tokenize
from clausewalk.policies.data.values import Value

# The values of the :names: a call's arguments with what the customer says, or a row.
Values = Mapping[str, Any]
Cell = tuple[str, str, str]
# A name that holds an id, and the table in which to find it.
Hop = tuple[str, str]
Reader = Callable[[Values], Any]

# The search, the author and the gate ask the same many times over. So each expression keeps this many
# answers, under all that it read, unless it scans a table of more rows than a task has.
REMEMBERED_ANSWERS, REMEMBERED_ROWS = 500, 40


@dataclass(frozen=True, slots=True)
class Expression:
    """`reads` has each (table, column) that it reads, `names` its :names but for `terms` and :today."""

    place: Place
    text: str
    reads: frozenset[Read]
    names: frozenset[str]
    terms: frozenset[str]
    scope: Scope = field(repr=False)
    sql: str = field(repr=False)
    paths: tuple[Path, ...] = field(repr=False)
    scanned: Mapping[str, tuple[str, ...]] = field(repr=False)  # the columns that subqueries read, by table
    picked_by: Mapping[str, tuple[str, Path]] = field(repr=False)
    is_select: bool = field(repr=False)
    _row_readers: tuple[tuple[tuple[Hop, ...], Reader], ...] = field(repr=False, compare=False)
    _table_readers: tuple[tuple[str, Reader], ...] = field(repr=False, compare=False)
    _answers: dict[tuple[Any, ...], Result] = field(default_factory=dict, repr=False, compare=False)

    @property
    def key(self) -> str:
        return self.place.key

    def rows(self, db: Database, values: Values, paths_in: Database | None = None) -> Result:
        """The result as SQL has it. Raises `PackError`, or `KeyError` for an id that is not in `db`."""
        followed = paths_in or db
        question: tuple[Any, ...] = ()
        for steps, cells_of in self._row_readers:
            row = values
            for name, table in steps:
                row = followed[table][row[name]]
            question += (cells_of(row),)
        for table, cells_of in self._table_readers:
            rows = db.get(table, {})
            if len(rows) > REMEMBERED_ROWS:
                return self._run(db, values, followed)
            question += (tuple(map(cells_of, rows.values())),)
        result = self._answers.get(question)
        if result is None:
            if len(self._answers) >= REMEMBERED_ANSWERS:
                self._answers.clear()
            result = self._answers[question] = self._run(db, values, followed)
        return result

    def _run(self, db: Database, values: Values, followed: Database) -> Result:
        parameters = [_parameter(path, followed, values) for path in self.paths]
        try:
            rows = self.scope.sandbox.select(self.sql, parameters, db, self.scanned)
        except SqlError as error:
            raise self.place.error(f"{error}.") from None
        for row in rows:
            if None in row:
                raise self.place.error(
                    "it gives NULL, from a subquery that finds no row or a division by zero. "
                    "Use exists (…) or coalesce(…, VALUE)."
                )
        return rows

    def value(self, db: Database, values: Values) -> Any:
        return self.rows(db, values)[0][0]

    def holds(self, db: Database, values: Values) -> bool:
        verdict = self.rows(db, values)[0][0]
        if verdict not in (0, 1):
            raise self.place.error(f"it gives {verdict!r}, not true or false. Compare that with something.")
        return bool(verdict)

    def fitted(self, result: Any, target: Value) -> Any:
        """A result as `target` holds it."""
        try:
            return target.from_sql(result)
        except ValueError as wanted:
            raise self.place.error(
                f"it gives {result!r}, but {target.name} is {wanted}. Correct it."
            ) from None

    def cells(self, db: Database, values: Values) -> list[Cell]:
        """The (table, id, column) of each cell on a path, then of those that subqueries may look at."""
        found: list[Cell] = []
        for path in self.paths:
            key = values[path.head]
            for table, column in path.steps:
                found.append((table, key, column))
                key = db[table][key][column]
        for table, columns in self.scanned.items():
            found += [(table, key, column) for key in self._in_reach(db, values, table) for column in columns]
        return list(dict.fromkeys(found))

    def _in_reach(self, db: Database, values: Values, table: str) -> list[str]:
        """The rows that a key picks, or the customer's whom the names concern, or those listed, or all."""
        owners = self.scope.owners
        if table in self.picked_by:
            column, path = self.picked_by[table]
            wanted = follow(db, values[path.head], path.steps)
            return [key for key, row in db[table].items() if row[column] == wanted]
        if table not in owners:
            lists = [path for path in self.paths if path.value.kind == "list" and path.value.table == table]
            return [key for path in lists for key in values[path.head]] or list(db[table])
        customers = set()
        for name in self.names:
            value = self.scope.names[name]
            if value.table and value.table in owners:
                keys = values[name] if value.kind == "list" else [values[name]]
                customers |= {follow(db, key, owners[value.table]) for key in keys}
        return [key for key in db[table] if follow(db, key, owners[table]) in customers]

    def rewritten(self, text: str) -> "Expression":
        """Other SQL in this one's place. Raises `PackError`."""
        return (selection if self.is_select else expression)(text, self.scope, self.place)


def _row_readers(paths: Iterable[Path]) -> tuple[tuple[tuple[Hop, ...], Reader], ...]:
    """For the values, and each row at which a path ends: the way there, and what reads its cells."""
    names: dict[tuple[Hop, ...], list[str]] = {}
    lists: list[tuple[tuple[Hop, ...], Reader]] = []
    for path in paths:
        *refs, last = [path.head, *(column for _, column in path.steps)]
        if path.value.kind == "list":
            lists.append(((), partial(_listed, last)))
        else:
            way = tuple(zip(refs, (table for table, _ in path.steps), strict=True))
            names.setdefault(way, []).append(last)
    return (*lists, *((way, itemgetter(*each)) for way, each in names.items()))


def _listed(name: str, values: Values) -> tuple[str, ...]:
    return tuple(values[name])


def _parameter(path: Path, db: Database, values: Values) -> Any:
    value = follow(db, values[path.head], path.steps) if path.steps else values[path.head]
    if path.value.kind == "list":
        return SEPARATOR.join(("", *value, ""))
    return to_sql(value) if (to_sql := path.value.to_sql) else value


def follow(db: Database, key: Any, steps: Sequence[Read]) -> Any:
    for table, column in steps:
        key = db[table][key][column]
    return key


def expression(text: str, scope: Scope, place: Place) -> Expression:
    """A condition or a value."""
    tokens = tokenize(text, place)
    for index in outermost(tokens):
        if tokens[index].word in ("select", "from", "where", "insert", "update", "delete", ","):
            raise place.error(
                f'"{tokens[index].text}" cannot stand here. Give one value, with any select in brackets.'
            )
    return _compiled(text, tokens, scope, place, is_select=False)


def selection(text: str, scope: Scope, place: Place) -> Expression:
    """A whole select."""
    tokens = tokenize(text, place)
    if at(tokens, 0).word != "select":
        raise place.error("it must be a select. Begin it with that word.")
    return _compiled(text, tokens, scope, place, is_select=True)


def _compiled(text: str, tokens: list[Token], scope: Scope, place: Place, *, is_select: bool) -> Expression:
    written = list(dict.fromkeys(token.text for token in tokens if token.kind == "path"))
    paths = {each: scope.path(each, place) for each in written if scope.constant(each) is None}
    body = for_sqlite(tokens, paths, scope, place)
    sql = body if is_select else f"select ({body})"
    try:
        scanned = scope.sandbox.inspect(sql, len(paths))
    except SqlError as error:
        raise place.error(f"{error}.") from None
    tables = sorted({table for table, _ in scanned})
    check_comparisons(tokens, tables, scope, place)
    for table in tables:
        _check_narrowed(table, scanned, scope, place)
    scanned = {(table, column or "id") for table, column in scanned}
    columns = {table: tuple(c for c in scope.columns[table] if (table, c) in scanned) for table in tables}
    return Expression(
        place=place,
        text=text,
        reads=frozenset(scanned.union(*(path.steps for path in paths.values()))),
        names=frozenset(path.head for path in paths.values()),
        terms=frozenset(each[1:] for each in written if each[1:] in scope.terms),
        scope=scope,
        sql=sql,
        paths=tuple(paths.values()),
        scanned=columns,
        picked_by=dict(_picks(tokens, paths, scope)),
        is_select=is_select,
        _row_readers=_row_readers(paths.values()),
        _table_readers=tuple((table, itemgetter("id", *names)) for table, names in columns.items()),
    )


def _picks(
    tokens: list[Token], paths: Mapping[str, Path], scope: Scope
) -> Iterator[tuple[str, tuple[str, Path]]]:
    """Each table of nobody's that is only read as `from TABLE where KEY = :path`, with that key and path."""
    words = [token.word for token in tokens]
    for index, token in enumerate(tokens):
        table, column, path = token.text, at(tokens, index + 2).text, at(tokens, index + 4).text
        if (
            table not in scope.columns
            or table in scope.owners
            or words.count(token.word) > 1
            or "or" in words
        ):
            continue
        is_picked = words[index + 1 : index + 4 : 2] == ["where", "="] and path in paths
        if is_picked and column in scope.columns[table] and paths[path].value.kind == "ref":
            yield table, (column, paths[path])


def _check_narrowed(table: str, scanned: set[Read], scope: Scope, place: Place) -> None:
    """With one customer in the rows, a subquery that forgets whose rows it wants still looks right."""
    columns = scope.columns[table]
    keys = [name for name, value in columns.items() if value.kind in ("ref", "text")]
    if table in scope.owners and not any((table, name) in scanned for name in keys):
        column = scope.owners[table][0][1] if scope.owners[table] else "id"
        raise place.error(f"it reads the {table} of every customer. Add `where {column} = …`.")
