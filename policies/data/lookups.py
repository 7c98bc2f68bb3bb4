"""Look-ups: the tools through which an agent sees the rows."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from clausewalk.plumbing.errors import PackError
from clausewalk.policies.core.database import Database, Row
from clausewalk.policies.core.tool import ToolError
from clausewalk.policies.data.compiling import check_argument_name, compile_arguments
from clausewalk.policies.data.expression import Expression, Values, follow, selection
from clausewalk.policies.data.layout import Layout
from clausewalk.policies.data.place import Place
from clausewalk.policies.data.sandbox import Read
from clausewalk.policies.data.scope import Path, Scope
from clausewalk.policies.data.spec import LookupSpec, Spec, ValueSpec
from clausewalk.policies.data.tables import Table
from clausewalk.policies.data.tokens import joined, tokenize
from clausewalk.policies.data.values import Value

_ANY_ID = Path("id", (), Value("id", "text", ValueSpec()))


@dataclass(frozen=True)
class View:
    """How a row is shown. `included` are the rows inside it, each with its column that refers to the row."""

    table: Table
    columns: tuple[str, ...]
    included: tuple[tuple["View", str], ...]

    @property
    def shows(self) -> frozenset[Read]:
        own = frozenset((self.table.name, column) for column in self.columns)
        return own.union(*(view.shows for view, _ in self.included))

    def of(self, db: Database, row: Row) -> Row:
        shown = {column: row[column] for column in self.columns}
        for view, column in self.included:
            rows = db.get(view.table.name, {})
            inside = (rows[key] for key in sorted(rows) if rows[key][column] == row["id"])
            shown[view.table.name] = [view.of(db, each) for each in inside]
        return shown


@dataclass(frozen=True)
class Lookup:
    """Each argument in `by` must equal that path from a row. `where` selects ids by the other arguments."""

    name: str
    doc: str
    views: tuple[View, ...]
    arguments: Mapping[str, Value]
    by: Mapping[str, Path]
    where: Expression | None

    @property
    def shows(self) -> frozenset[Read]:
        return frozenset(cell for view in self.views for cell in view.shows)

    @property
    def is_by_id(self) -> bool:
        return any(path.head == "id" and not path.steps for path in self.by.values())

    def answer(self, db: Database, arguments: Values) -> Row | list[Row]:
        """The rows that match, by id; the row itself if it is looked up by its id. Raises `ToolError`."""
        known = {name: _checked(db, name, value, arguments[name]) for name, value in self.arguments.items()}
        found = [view.of(db, row) for view in self.views for row in self._matching(db, view.table, known)]
        if not self.is_by_id:
            return found
        if not found:
            raise ToolError(f"no {' or '.join(view.table.spec.noun for view in self.views)} matches")
        return found[0]

    def _matching(self, db: Database, table: Table, arguments: Values) -> list[Row]:
        rows = db.get(table.name, {})
        try:
            keys = sorted(key for (key,) in self.where.rows(db, arguments)) if self.where else sorted(rows)
        except PackError:
            raise ToolError("the search is too wide or too long") from None
        for name, path in self.by.items():
            cells = ((key, follow(db, rows[key][path.head], path.steps)) for key in keys)
            keys = [key for key, cell in cells if _same(cell, arguments[name])]
        return [rows[key] for key in keys]


def _checked(db: Database, name: str, argument: Value, given: Any) -> Any:
    if argument.kind == "ref" and argument.table and given not in db.get(argument.table, ()):
        raise ToolError(f"{given} is not among the {argument.table}")
    try:
        return argument.from_json(given)
    except ValueError as wanted:
        raise ToolError(f"{name} must be {wanted}") from None


def _same(cell: Any, wanted: Any) -> bool:
    """An agent types a name or an email as it heard it."""
    if isinstance(cell, str) and isinstance(wanted, str):
        return cell.casefold() == wanted.strip().casefold()
    return bool(cell == wanted)


def compile_lookups(
    spec: Spec, layouts: Mapping[str, Layout], tables: Mapping[str, Table], scope: Scope, source: Place
) -> dict[str, Lookup]:
    specs = spec.lookups or dict(_one_for_each_table(spec, tables, scope))
    lookups = {}
    for name, each in specs.items():
        place = source.at("lookups", name)
        further = compile_arguments(each.args, spec, layouts, place.at("args"))
        views = _views(each, tables, place)
        by = _keys(each, scope, place)
        arguments = {key: path.value for key, path in by.items()} | further
        where = _condition(each, scope.naming(further, place.at("args")), place.at("where"))
        lookups[name] = Lookup(name, each.doc, views, arguments, by, where)
    return lookups


def _one_for_each_table(
    spec: Spec, tables: Mapping[str, Table], scope: Scope
) -> Iterator[tuple[str, LookupSpec]]:
    noun = tables[spec.customer.table].spec.noun
    customer = noun.replace(" ", "_") if re.fullmatch(r"[a-z][a-z ]{0,30}", noun) else "customer"
    for name, table in tables.items():
        notes = "".join(f" {key}: {each.spec.doc}" for key, each in table.columns.items() if each.spec.doc)
        if name == spec.customer.table:
            doc = f"The record of one {noun}.{notes}"
            yield (
                f"get_{customer}",
                LookupSpec.model_construct(doc=doc, table=[name], by={f"{customer}_id": "id"}),
            )
        elif name in scope.owners:
            by = {f"{customer}_id": ".".join(column for _, column in scope.owners[name])}
            doc = f"Every {table.spec.noun} of one {noun}.{notes}"
            yield f"list_{name}", LookupSpec.model_construct(doc=doc, table=[name], by=by)
        else:
            yield (
                f"list_{name}",
                LookupSpec.model_construct(doc=f"Every {table.spec.noun}.{notes}", table=[name]),
            )


def _views(spec: LookupSpec, tables: Mapping[str, Table], place: Place) -> tuple[View, ...]:
    for name in (*spec.table, *spec.including):
        if name not in tables:
            raise place.unknown("table", name, tables)
    if len(spec.table) > 1 and (list(spec.by.values()) != ["id"] or spec.columns or spec.where):
        raise place.error('several tables are looked up by id alone. Give only by = { ARGUMENT = "id" }.')
    including = [tables[name] for name in spec.including]
    views = tuple(_view(tables[name], spec.columns, including) for name in spec.table)
    for column in spec.columns or ():
        if column not in ("id", *views[0].table.columns):
            raise place.unknown(f"column of {spec.table[0]} named", column, views[0].table.columns)
    for name in spec.including:
        if not any((name, "id") in view.shows for view in views):
            raise place.at("including").error(
                f"no column of {name} refers to {' or '.join(spec.table)}, or to a table that is included. "
                "Give it a look-up of its own."
            )
    return views


def _view(table: Table, columns: Sequence[str] | None, including: Sequence[Table]) -> View:
    """It ends, since tables refer to each other in no ring."""
    included = []
    for other in including:
        references = [name for name, column in other.columns.items() if column.table == table.name]
        if references:
            included.append((_view(other, None, including), references[0]))
    shown = dict.fromkeys(["id", *(table.columns if columns is None else columns)])
    return View(table, tuple(shown), tuple(included))


def _keys(spec: LookupSpec, scope: Scope, place: Place) -> dict[str, Path]:
    columns = scope.columns[spec.table[0]]
    for argument, path in spec.by.items():
        check_argument_name(argument, place.at("by", argument))
        if argument in spec.args:
            raise place.at("args", argument).error("`by` has this argument too. Remove one.")
        if (head := path.partition(".")[0]) not in columns:
            raise place.unknown(f"column of {spec.table[0]} named", head, columns)
    if len(spec.table) > 1:
        return dict.fromkeys(spec.by, _ANY_ID)
    scope = scope.naming(columns, place)
    return {argument: scope.path(f":{path}", place.at("by", argument)) for argument, path in spec.by.items()}


def _condition(spec: LookupSpec, scope: Scope, place: Place) -> Expression | None:
    if spec.where is None:
        return None
    condition = joined(tokenize(spec.where, place))
    return selection(f"select id from {spec.table[0]} where ({condition})", scope, place)
