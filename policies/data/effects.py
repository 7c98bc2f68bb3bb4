"""What an action does to the rows.

Each statement is turned into a select of what it would write, and the writing is done here. So SQL never
writes anything, and every cell is checked against its column.
"""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from clausewalk.policies.core.database import Database, Row
from clausewalk.policies.core.tool import ToolError
from clausewalk.policies.data.expression import Expression, Values, selection
from clausewalk.policies.data.place import Place
from clausewalk.policies.data.sandbox import Read
from clausewalk.policies.data.scope import Scope
from clausewalk.policies.data.slips import check_assignment
from clausewalk.policies.data.tables import Table
from clausewalk.policies.data.tokens import Token, at, closing, joined, outermost, split, tokenize

# One more than a drawn id has, so that the two never meet.
NEW_ID_DIGITS = 8
_FORMS = (
    "Write `insert into TABLE (COLUMNS) values (…)` or `… select …`, "
    "`update TABLE set COLUMN = … where …`, or `delete from TABLE where …`."
)


@dataclass(frozen=True)
class Effect:
    """`select` gives the `columns` of each row, after its id unless the row is new."""

    verb: Literal["insert", "update", "delete"]
    table: Table
    columns: tuple[str, ...]
    select: Expression

    @property
    def writes(self) -> frozenset[Read]:
        columns = self.columns if self.verb == "update" else ("id", *self.table.columns)
        return frozenset((self.table.name, column) for column in columns)

    def rows_after(self, before: Database, db: Database, values: Values, salt: str) -> dict[str, Row]:
        """The table once the statement has run on `db`. Its paths are followed in `before`."""
        rows = dict(db.get(self.table.name, {}))
        for result in self.select.rows(db, values, paths_in=before):
            if self.verb == "delete":
                self._check_unused(result[0], db)
                del rows[result[0]]
            elif self.verb == "update":
                rows[result[0]] = rows[result[0]] | self._cells(result[1:], db)
            else:
                cells = self._cells(result, db)
                row = {name: cells[name] for name in self.table.columns}
                key = self._new_id(row, rows, salt)
                rows[key] = {"id": key, **row}
        return rows

    def _check_unused(self, key: str, db: Database) -> None:
        for table, columns in self.select.scope.columns.items():
            refs = [name for name, each in columns.items() if each.table == self.table.name and name != "id"]
            if any(row[name] == key for name in refs for row in db.get(table, {}).values()):
                raise ToolError(f"{key} cannot be deleted while {table} refer to it")

    def _cells(self, results: Sequence[Any], db: Database) -> Row:
        cells = {}
        for name, result in zip(self.columns, results, strict=True):
            column = self.table.columns[name]
            try:
                cells[name] = column.from_sql(result)
            except ValueError as wanted:
                raise ToolError(f"{self.table.name}.{name} must be {wanted}, not {result!r}") from None
            if column.table and result not in db[column.table]:
                raise ToolError(f"{result} is not among the {column.table}")
        return cells

    def _new_id(self, row: Row, rows: Mapping[str, Row], salt: str) -> str:
        """From the row's content and not from a counter, so that the order of calls does not matter."""
        attempt = 0
        while True:
            digest = hashlib.sha256(ascii((row, salt, attempt)).encode()).digest()
            key = f"{self.table.prefix}{int.from_bytes(digest) % 10**NEW_ID_DIGITS:0{NEW_ID_DIGITS}}"
            if key not in rows:
                return key
            attempt += 1


def effect(text: str, tables: Mapping[str, Table], scope: Scope, place: Place) -> Effect:
    tokens = tokenize(text, place)
    words = [token.word for token in tokens[:3]]
    if words[:2] == ["insert", "into"] and at(tokens, 3).text == "(":
        return _insert(_written(tokens[2], tables, place), tokens[3:], scope, place)
    if words[::2] == ["update", "set"]:
        return _update(_written(tokens[1], tables, place), tokens[3:], scope, place)
    if words[:2] == ["delete", "from"] and at(tokens, 3).word in ("where", "") and len(tokens) > 2:
        table = _written(tokens[2], tables, place)
        _, condition = _cut_at_where(table, tokens[3:], place)
        return Effect(
            "delete", table, (), selection(f"select id from {table.name} where {condition}", scope, place)
        )
    raise place.error(f"this is not a statement that an action can make. {_FORMS}")


def _written(name: Token, tables: Mapping[str, Table], place: Place) -> Table:
    if name.text not in tables:
        raise place.unknown("table", name.text, tables)
    if tables[name.text].rows is not None:
        raise place.error(
            f"{name.text} is a catalogue, which no action may change. Give it `count`, not `rows`."
        )
    return tables[name.text]


def _columns(table: Table, names: Sequence[Sequence[Token]], place: Place) -> tuple[str, ...]:
    columns = tuple(joined(name) for name in names)
    for column in columns:
        if column == "id":
            raise place.error("ids are given, and never change. Leave out the column id.")
        if column not in table.columns:
            raise place.unknown(f"column of {table.name} named", column, table.columns)
        if columns.count(column) > 1:
            raise place.error(f"{column} is written twice. Remove one.")
    return columns


def _insert(table: Table, tokens: Sequence[Token], scope: Scope, place: Place) -> Effect:
    end = closing(tokens, 0)
    columns = _columns(table, split(tokens[1:end], ","), place)
    if missing := [name for name in table.columns if name not in columns]:
        raise place.error(f"the new row has no {', '.join(missing)}. Give every column but id.")
    source = tokens[end + 1 :]
    if at(source, 0).word == "values" and at(source, 1).text == "(" and closing(source, 1) == len(source) - 1:
        source = [Token("name", "select"), *source[2:-1]]
    if at(source, 0).word != "select":
        raise place.error(f"give one row of values, or a select. {_FORMS}")
    results = selected(source)
    if len(results) != len(columns):
        raise place.error(f"it has {len(columns)} columns but {len(results)} values. Give one for each.")
    for column, result in zip(columns, results, strict=True):
        check_assignment(table.columns[column], result, scope, place)
    return Effect("insert", table, columns, selection(joined(source), scope, place))


def selected(tokens: Sequence[Token]) -> list[list[Token]]:
    """The results that a select lists."""
    ends = [index for index in outermost(tokens) if tokens[index].word in ("from", "where", "union")]
    start = 2 if at(tokens, 1).word == "distinct" else 1
    return split(tokens[start : min(ends, default=len(tokens))], ",")


def _update(table: Table, tokens: Sequence[Token], scope: Scope, place: Place) -> Effect:
    settings, condition = _cut_at_where(table, tokens, place)
    assignments = split(settings, ",")
    if any(at(each, 1).text != "=" for each in assignments):
        raise place.error(f"each part after `set` must be COLUMN = VALUE. {_FORMS}")
    columns = _columns(table, [each[:1] for each in assignments], place)
    for column, assignment in zip(columns, assignments, strict=True):
        check_assignment(table.columns[column], assignment[2:], scope, place)
    results = ", ".join(f"({joined(each[2:])})" for each in assignments)
    select = selection(f"select id, {results} from {table.name} where {condition}", scope, place)
    return Effect("update", table, columns, select)


def _cut_at_where(table: Table, tokens: Sequence[Token], place: Place) -> tuple[list[Token], str]:
    before, *conditions = split(tokens, "where")
    condition = conditions[0] if len(conditions) == 1 else []
    keys = {"id", *(name for name, column in table.columns.items() if column.kind in ("ref", "text"))}
    if not any(token.text in keys for token in condition) or all(each.kind != "path" for each in condition):
        raise place.error(f"it would change the {table.name} of every customer. Add `where id = :ARGUMENT`.")
    return before, f"({joined(condition)})"
